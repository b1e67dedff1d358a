use kratchet_core::Cursor;

use crate::Kind;
use crate::shared::event::Event;

kratchet_core::rules! {
    /// An Event is in the namespace of its object. With an `eventTime`, it says who reported which action and why.
    EVENT = "event";
}

pub(super) static KIND: Kind = Kind::new("v1", "Event", &EVENT, validate);

fn validate(event: Cursor) {
    let [subject, controller, text] = ["involvedObject", "reportingComponent", "message"].map(|name| event.field(name));
    Event { subject, controller, text }.check(event);
}
