//! Limits on one object and on what is said about it.

use kratchet_core::{Finding, Outcome, Reason, Run, meta};
use kratchet_syntax::{Escapes, Path, Value};

kratchet_core::rules! {
    /// A request has at most 3 MiB of JSON, which is all that the server reads.
    REQUEST_SIZE = "request-size";
    /// An object past 1.5 MiB is more than etcd takes with its usual flags.
    STORAGE_SIZE = "storage-size".warning();
    /// kratchet tells at most 1,000 findings of one kind about an object.
    TOO_MANY = "too-many-findings";
}

const LARGEST_REQUEST: usize = 3 << 20;
const LARGEST_STORED: usize = LARGEST_REQUEST / 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Size {
    /// Far below every limit, that of the annotation of client-side apply too.
    Small,
    Any,
}

impl Size {
    pub fn of(object: &Value) -> Self {
        // A byte takes at most six in JSON, and an annotation counts twice.
        if 8 * object.rough_size() < meta::ANNOTATIONS_LIMIT { Self::Small } else { Self::Any }
    }
}

/// A denial of an object that the server would not read, or else perhaps a warning about its size.
pub(crate) fn size(object: &Value, rough: Size) -> Result<Option<Finding>, Box<Finding>> {
    let size = if rough == Size::Small { 0 } else { object.json_size(Escapes::Needed) };
    let finding = |rule, limit: &str| {
        let message = format!("takes {size} bytes as JSON, and {limit}");
        Finding::new(rule, Reason::TooLong, Path::default(), object.position, message)
    };
    if size > LARGEST_REQUEST {
        return Err(Box::new(finding(&REQUEST_SIZE, "the server's limit for a request is 3 MiB")));
    }
    Ok((size > LARGEST_STORED).then(|| finding(&STORAGE_SIZE, "etcd's usual limit is 1.5 MiB")))
}

pub(crate) fn cut_short(outcome: &mut Outcome) {
    for findings in outcome.lists_mut() {
        if let Some(next) = findings.get(Run::MOST_FINDINGS) {
            let message = format!("has more findings than the limit of {}; the rest are left out", Run::MOST_FINDINGS);
            let notice = Finding::new(&TOO_MANY, Reason::TooMany, Path::default(), next.position, message);
            findings.truncate(Run::MOST_FINDINGS);
            findings.push(notice);
        }
    }
}
