use kratchet_core::Cursor;
use kratchet_core::formats::DNS_SUBDOMAIN;

use crate::Kind;
use crate::shared::event::Event;
use crate::shared::metadata::{finalizer_domains, metadata};

kratchet_core::rules! {
    /// An Event of events.k8s.io has a time, a type and a reporter, and no deprecated field. Only its series changes.
    EVENT = "event-v1";
    /// A series of events has a count of at least 2, and the time of the last one.
    SERIES = "event-series".forgive(Unchanged);
}

pub(super) static KIND: Kind = Kind::new("events.k8s.io/v1", "Event", &EVENT, validate);

/// Each with the name that the server reports.
const DEPRECATED: [(&str, &str); 4] = [
    ("deprecatedCount", "count"),
    ("deprecatedFirstTimestamp", "firstTimestamp"),
    ("deprecatedLastTimestamp", "lastTimestamp"),
    ("deprecatedSource", "source"),
];

fn validate(event: Cursor) {
    let (subject, text) = (event.field("regarding").spelled("involvedObject"), event.field("note").spelled("message"));
    let controller = event.field("reportingController");
    Event { subject, controller, text }.check(event);
    if let Some(series) = event.optional("series") {
        series.rule(&SERIES, |series| {
            series.field("count").in_range(2..=i32::MAX.into());
            series.field("lastObservedTime").required();
        });
    }
    let deprecated = DEPRECATED.map(|(name, reported)| event.field(name).spelled(reported));
    if event.is_create() {
        metadata(event, &DNS_SUBDOMAIN);
        event.field("eventTime").required();
        event.field("type").invalid_unless_one_of(&["Normal", "Warning"]);
        deprecated.into_iter().filter(|it| it.is_set()).for_each(|it| it.invalid("must not be set on a new Event"));
    } else {
        finalizer_domains(event);
        let others =
            ["action", "eventTime", "reason", "related", "reportingInstance", "type"].map(|it| event.field(it));
        [subject, controller, text].into_iter().chain(others).chain(deprecated).for_each(|it| _ = it.immutable());
    }
}
