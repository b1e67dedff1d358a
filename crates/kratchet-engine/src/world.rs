//! What one cluster holds, and the entry that judges a request in it.

use std::sync::Arc;

use kratchet_core::{Cluster, Finding, Outcome, Reason, Rule, Subresource};
use kratchet_syntax::{Path, Segment, Value};

use crate::limits::Size;
use crate::webhooks::Webhooks;
use crate::writing::Children;
use crate::{Admission, Context, Definitions, Way, limits};

/// One cluster on one release. A clone shares what it holds, and so do threads.
#[derive(Clone)]
pub struct World {
    pub cluster: Cluster,
    pub definitions: Arc<Definitions>,
    pub(crate) webhooks: Arc<Webhooks>,
    pub(crate) context: Context,
    pub(crate) admission: Arc<Admission>,
}

/// A write. It is a create unless there is an old object.
#[derive(Clone)]
pub struct Request<'a> {
    pub new: Value,
    /// A stored object if it has a `resourceVersion`, and otherwise the manifest that was applied before.
    pub old: Option<&'a Value>,
    pub way: Way,
    pub subresource: Subresource,
}

impl World {
    pub fn new(cluster: Cluster) -> Self {
        Self {
            cluster,
            definitions: Arc::default(),
            webhooks: Arc::default(),
            context: Context::default(),
            admission: Arc::default(),
        }
    }

    pub fn with_definitions(self, definitions: Arc<Definitions>) -> Self {
        Self { definitions, ..self }
    }

    /// Replaces what admission reads.
    pub fn with_context(self, context: Context) -> Self {
        Self { context, ..self }
    }

    pub fn with_admission(self, admission: Admission) -> Self {
        Self { admission: Arc::new(admission), ..self }
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    pub fn admission(&self) -> &Admission {
        &self.admission
    }

    /// The same world with these rules turned off.
    pub fn ignoring(&self, rules: &[String]) -> Self {
        Self { cluster: Cluster { ignored_rules: rules.to_vec(), ..self.cluster.clone() }, ..self.clone() }
    }

    /// The server's answer, and what becomes of the object's children.
    pub fn judge(&self, request: Request<'_>) -> Outcome {
        let mut outcome = self.despite_disputes(request, |world, request| {
            let mut outcome = world.answer(request, Children::Followed);
            world.assess_alone(&mut outcome);
            outcome
        });
        if !outcome.causes.is_empty() {
            (outcome.stalls, outcome.admitted) = Default::default();
        }
        outcome.tidy();
        limits::cut_short(&mut outcome);
        outcome
    }

    /// Without what follows from its claims.
    pub(crate) fn answer(&self, request: Request<'_>, children: Children) -> Outcome {
        let size = Size::of(&request.new);
        let size_warning = match limits::size(&request.new, size) {
            Ok(warning) => warning,
            Err(cause) => return Outcome::denied(*cause),
        };
        let gaps = self.gaps(&request.new);
        let mut outcome = match self.resolve(&request.new) {
            Ok((model, notice)) => {
                let is_scale = request.subresource == Subresource::Scale;
                let mut outcome =
                    if is_scale { self.scale(model, request) } else { self.write(model, request, children, size) };
                outcome.warnings.extend(notice.into_iter().chain(size_warning));
                // What is denied stays so whatever went unchecked.
                if outcome.causes.is_empty() { &mut outcome.doubts } else { &mut outcome.warnings }.extend(gaps);
                outcome
            }
            Err(outcome) => *outcome,
        };
        outcome.set_aside(&self.cluster.ignored_rules);
        outcome
    }
}

/// A finding at a field of the object, given by the names that lead to it.
pub(crate) fn finding_at(
    object: &Value,
    names: &[&str],
    rule: &'static Rule,
    reason: Reason,
    message: impl ToString,
) -> Finding {
    let (mut value, mut position) = (object, object.position);
    for name in names {
        value = value.get(name);
        position = value.position.or(position);
    }
    Finding::new(rule, reason, Path(names.iter().map(|name| Segment::member(name)).collect()), position, message)
}
