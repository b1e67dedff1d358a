use kratchet_core::Cursor;
use kratchet_core::formats::DNS_SUBDOMAIN;

use crate::Kind;
use crate::shared::metadata::metadata;

kratchet_core::rules! {
    /// A ControllerRevision has `data` that never changes, and a revision that is not negative.
    CONTROLLER_REVISION = "controller-revision";
    /// The `data` of a new ControllerRevision is an object.
    DATA_IS_OBJECT = "controller-revision-data".since(31);
}

pub(super) static KIND: Kind = Kind::new("apps/v1", "ControllerRevision", &CONTROLLER_REVISION, validate);

fn validate(revision: Cursor) {
    metadata(revision, &DNS_SUBDOMAIN);
    revision.field("revision").non_negative();
    let data = revision.field("data");
    data.immutable();
    if !data.holds(&DATA_IS_OBJECT) && !data.is_set() {
        data.missing("is required");
    } else if data.is_create() && data.value().as_map().is_none() {
        data.rule(&DATA_IS_OBJECT, |data| data.missing("is required and must be an object"));
    }
}
