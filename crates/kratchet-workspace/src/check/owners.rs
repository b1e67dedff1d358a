//! A snapshot does not say who wrote which field, and so not what an apply removes.

use kratchet_core::{Outcome, Verdict};
use kratchet_engine::{Request, UNCLEAR_OWNER, Way};

use crate::pairing::{Origin, Partners};

/// The engine weighs each owner only where the kind of apply is open, so it is asked that way before a denial stands.
pub fn despite_unsaved_owners<'a>(
    request: Request<'a>,
    partners: &Partners<'_>,
    mut judge: impl FnMut(Request<'a>) -> Outcome,
) -> Outcome {
    let is_from_snapshot = partners.old.iter().any(|old| old.sender.origin == Origin::Snapshot);
    if !is_from_snapshot || !matches!(request.way, Way::ClientSide | Way::ServerSide) {
        return judge(request);
    }
    let exact = judge(request.clone());
    let open = (exact.verdict() == Verdict::Denied).then(|| judge(Request { way: Way::AnyApply, ..request }));
    open.filter(|it| it.warnings.iter().any(|warning| warning.is_of(&UNCLEAR_OWNER))).unwrap_or(exact)
}
