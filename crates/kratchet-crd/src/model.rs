//! The stages of a write to a custom resource.

use kratchet_catalog::gates;
use kratchet_cel::Budget;
use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::server_text::Said;
use kratchet_core::{Cluster, Cursor, Finding, Layout, Model, Reason, Run, Subresource, Write, meta};
use kratchet_syntax::{Trail, Value};

use crate::decode::{Unknown, decode};
use crate::openapi::{self, Subject};
use crate::releases::{ENUM_BLOCKS_CEL, STATUS_ALONE, STATUS_LISTS, STATUS_RATCHETS};
use crate::{Schema, Version, cel, defaults, embedded, lists, named, scale};

kratchet_core::rules! {
    /// The server runs no CEL rule on an object with a missing field, a wrong type, a value outside an `enum`, or
    /// too many characters or items.
    pub CEL_SKIPPED = "cel-skipped";
    /// A finalizer of a custom resource should have a domain and a '/'.
    FINALIZER_DOMAIN = "custom-finalizer-domain".since(29).warning();
}

impl Model for Version {
    fn is_namespaced(&self) -> bool {
        self.is_namespaced
    }

    fn has_status(&self, _: &Cluster) -> bool {
        self.has_status
    }

    fn layout(&self) -> &dyn Layout {
        self.schema()
    }

    fn decode(&self, object: &mut Value, _: Option<&Value>, run: &Run<'_>) {
        let unknown = if self.prunes { Unknown::Refused } else { Unknown::KeptEverywhere };
        let schema = self.schema();
        if !(run.is_applied && self.has_status && schema.holds.embedded) {
            return decode(schema, object, unknown, &Trail::ROOT, run);
        }
        let faults =
            run.cursor(Value::absent(), None, None).try_out(|_| decode(schema, object, unknown, &Trail::ROOT, run));
        let is_told = |fault: &Finding| !embedded::is_overlooked_by_apply(schema, fault, run.subresource);
        faults.into_iter().filter(is_told).for_each(|fault| run.deny(fault));
    }

    fn default(&self, object: &mut Value, _: &Cluster) {
        defaults::fill(self.schema(), object);
    }

    fn prepare(&self, object: &mut Value, write: Write<'_>) {
        match (write.old, write.subresource) {
            (Some(old), Subresource::Status) => {
                let sent = std::mem::replace(object, old.clone());
                object.position = sent.position;
                object.copy_field("status", &sent);
            }
            (Some(old), _) => {
                // A rule at the root may compare whole objects, and an update that names no managers keeps the old.
                if !self.schema().rules.is_empty() && object.get("metadata").get("managedFields").is_empty() {
                    object.child("metadata").copy_field("managedFields", old.get("metadata"));
                }
                if self.has_status {
                    object.copy_field("status", old);
                }
            }
            (None, _) => {
                object.child("metadata").set("generation", 1);
                if self.has_status {
                    object.remove("status");
                }
            }
        }
    }

    fn validate(&self, object: Cursor<'_>) {
        let (schema, release) = (self.schema(), object.cluster().release);
        if !defaults::fit(schema, object) {
            return;
        }
        let is_status_write = object.is_status_write();
        let ratchets = object.is_update()
            && object.is_on(&gates::CRDValidationRatcheting)
            && (!is_status_write || STATUS_RATCHETS.contains(release));
        let subject = if ratchets { Subject::RatchetedObject } else { Subject::Object };

        metadata(object.field("metadata"));
        if is_status_write && STATUS_ALONE.contains(release) {
            status(schema, object.member("status"), subject);
        } else {
            openapi::check(schema, object, subject);
        }
        if self.has_scale {
            scale::check(self.source().get("subresources").get("scale"), object);
        }
        if !is_status_write {
            embedded::check(schema, object);
        }
        if !is_status_write || STATUS_LISTS.contains(release) {
            lists::check(schema, object);
        }
        rules(schema, object, subject);
    }
}

fn metadata(metadata: Cursor<'_>) {
    if metadata.is_create() {
        meta::metadata(metadata, &DNS_SUBDOMAIN);
    } else {
        // The pipeline checks these too, but too late to keep the CEL rules from running.
        metadata.field("annotations").rule(&meta::ANNOTATIONS, meta::annotations);
    }
    let Some(finalizers) = metadata.optional("finalizers") else { return };
    for finalizer in finalizers.items() {
        let is_standard = matches!(finalizer.str(), "kubernetes" | "orphan" | "foregroundDeletion");
        if !is_standard && !finalizer.str().contains('/') && !finalizers.old_value().items().contains(finalizer.value())
        {
            finalizer.rule(&FINALIZER_DOMAIN, |it| it.warn("should start with a domain, like example.com/cleanup"));
        }
    }
}

fn status(root: &Schema, status: Cursor<'_>, subject: Subject) {
    if let Some(schema) = root.properties.get("status").filter(|_| status.is_set()) {
        openapi::check(schema, if subject == Subject::RatchetedObject { status } else { status.unspelled() }, subject);
    }
}

fn rules(schema: &Schema, object: Cursor<'_>, subject: Subject) {
    if !schema.holds.rules || !object.is_on(&gates::CustomResourceValidationExpressions) {
        return;
    }
    let is_blocking = |cause: &Finding| match cause.reason {
        Reason::Required | Reason::TooLong | Reason::TooMany | Reason::TypeInvalid => true,
        Reason::NotSupported => ENUM_BLOCKS_CEL.contains(object.cluster().release),
        _ => false,
    };
    if object.run().has_cause(is_blocking) {
        let message = "has CEL rules that run only once its other faults are fixed";
        named(object).rule(&CEL_SKIPPED, |it| it.saying(|| Said::RulesSkipped, |it| it.invalid(message)));
    } else {
        cel::check(schema, object, subject, &mut Budget::for_object());
    }
}
