//! What the Events of the core group and of events.k8s.io share. The server names their fields as the core group does.

use kratchet_core::formats::{DNS_SUBDOMAIN, QUALIFIED_NAME};
use kratchet_core::{Cursor, Expected};

/// The fields that the two groups name differently.
pub(crate) struct Event<'a> {
    pub subject: Cursor<'a>,
    pub controller: Cursor<'a>,
    pub text: Cursor<'a>,
}

impl Event<'_> {
    pub(crate) fn check(&self, event: Cursor) {
        let namespace = event.field("metadata").field("namespace");
        namespace.spelled_from_root("namespace").check(&DNS_SUBDOMAIN);
        let is_modern = event.has("eventTime");
        let subject_namespace = self.subject.field("namespace");
        match (subject_namespace.str(), namespace.str()) {
            ("", "default") => {}
            ("", "kube-system") if is_modern => {}
            ("", _) => subject_namespace.invalid("is required, unless the Event is in the namespace \"default\""),
            (its, own) if its == own || is_modern => {}
            _ => subject_namespace.invalid("must be the namespace of the Event"),
        }
        if is_modern {
            self.report(event);
        }
    }

    fn report(&self, event: Cursor) {
        self.controller.required();
        self.controller.check(&QUALIFIED_NAME);
        for name in ["reportingInstance", "action", "reason"] {
            event.field(name).required();
            at_most(event.field(name), 128);
        }
        at_most(self.text, 1024);
    }
}

fn at_most(text: Cursor, bytes: usize) {
    if text.len() > bytes {
        text.expecting(
            || Expected::Length { least: None, most: Some(bytes) },
            |it| it.invalid(format_args!("must be at most {bytes} bytes long")),
        );
    }
}
