//! An object on which overlays disagree may or may not be in the cluster, so a request is judged both ways.

use std::mem::take;

use kratchet_core::{Finding, Outcome};

use super::Context;
use crate::{Request, World};

/// The context in which disputed objects count.
struct Credulous(Context);

impl World {
    /// What fails only with the disputed objects, or only without them, is a warning.
    pub(crate) fn despite_disputes(&self, request: Request<'_>, judge: fn(&Self, Request<'_>) -> Outcome) -> Outcome {
        let namespace = Some(request.new.get("metadata").get("namespace").str()).filter(|it| !it.is_empty());
        let layers = &self.context.layers;
        if !layers.iter().any(|layer| layer.has_dispute_in(namespace.unwrap_or("default"))) {
            return judge(self, request);
        }
        let credulous = || Credulous(Context { layers: layers.clone(), believes_disputed: true, ..Context::default() });
        let Credulous(context) = self.context.memo.get_or_make(credulous);
        let mut with = judge(&self.clone().with_context(context.clone()), request.clone());
        let mut without = judge(self, request);

        let mut unsure = Vec::new();
        for (one, other) in [(&mut without.causes, &mut with.causes), (&mut without.stalls, &mut with.stalls)] {
            if one.is_empty() != other.is_empty() {
                unsure.extend(take(one).into_iter().chain(take(other)));
            }
        }
        if !unsure.is_empty() {
            // The ledger would find again what has just been made a warning.
            without.claims.clear();
        }
        without.warnings.extend(unsure.into_iter().map(|finding| {
            let message = format!("{}; this hangs on an object on which the inputs disagree", finding.message);
            Finding { message, ..finding }
        }));
        without
    }
}
