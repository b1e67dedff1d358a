//! ValidatingAdmissionPolicy.

use kratchet_core::formats::QUALIFIED_NAME;
use kratchet_core::{Cursor, Unique};

use super::environment::{Role, Scope};
use super::policy::{defaults, is_written, shared_spec};
use super::{HUB, json_path, metadata};
use crate::Kind;
use crate::shared::conditions::conditions;
use crate::shared::metadata::keep_on_status_write;

kratchet_core::rules! {
    /// A ValidatingAdmissionPolicy matches some resources, and has a validation or an audit annotation.
    POLICY = "validating-policy";
    /// A validation has a CEL expression that gives a bool. Its message is one line, or an expression for a string.
    VALIDATIONS = "policy-validations";
    /// There are at most 20 audit annotations, each with a key of its own and CEL of up to 5 KiB for a string or null.
    AUDIT_ANNOTATIONS = "policy-audit-annotations".since(27).new_field();
}

pub(super) static KIND: Kind = Kind::new(HUB, "ValidatingAdmissionPolicy", &POLICY, validate)
    .defaults(defaults)
    .counts_generations()
    .prepare(keep_on_status_write)
    .status(validate_status);

fn validate(policy: Cursor) {
    metadata(policy);
    let spec = policy.field("spec");
    let scope = shared_spec(spec);
    let (validations, annotations) = (spec.field("validations"), spec.field("auditAnnotations"));
    if validations.is_empty() && annotations.is_empty() {
        validations.missing("needs an entry, unless there is an audit annotation");
        annotations.rule(&AUDIT_ANNOTATIONS, |it| it.missing("needs an entry, unless there is a validation"));
    }
    validations.rule(&VALIDATIONS, |list| list.items().for_each(|it| validation(it, &scope)));
    annotations.rule(&AUDIT_ANNOTATIONS, |list| audit_annotations(list, &scope));
}

fn validation(validation: Cursor, scope: &Scope) {
    scope.check(validation.field("expression"), Role::Validation);
    if let Some(expression) = validation.optional("messageExpression") {
        if expression.str().trim().is_empty() {
            expression.invalid("must not be blank; leave it out");
        } else {
            scope.check(expression, Role::Message);
        }
    }
    if let Some(message) = validation.optional("message") {
        let text = message.str().trim();
        if text.is_empty() || text.contains(['\n', '\r']) {
            message.invalid("must be one line of text");
        }
    }
    validation.field("reason").one_of_if_set(&["Forbidden", "Invalid", "RequestEntityTooLarge"]);
}

fn audit_annotations(annotations: Cursor, scope: &Scope) {
    const LONGEST_EXPRESSION: usize = 5 * 1024;
    if annotations.len() > 20 {
        annotations.invalid("must have at most 20 entries");
    }
    let policy_name = annotations.object().field("metadata").field("name").str();
    let mut keys = Unique::new();
    for annotation in annotations.items() {
        let (key, expression) = (annotation.field("key"), annotation.field("valueExpression"));
        key.check_text(&format!("{policy_name}/{}", key.str()), &QUALIFIED_NAME);
        keys.check(key, key.str());
        if expression.str().trim().len() > LONGEST_EXPRESSION {
            expression.missing(format_args!("must be at most {LONGEST_EXPRESSION} bytes long"));
        } else {
            scope.check(expression, Role::AuditAnnotation);
        }
    }
}

fn validate_status(policy: Cursor) {
    let status = policy.field("status");
    conditions(status.field("conditions"));
    for warning in status.field("typeChecking").field("expressionWarnings").items() {
        warning.field("warning").required();
        let reference = warning.field("fieldRef");
        if is_written(reference) && !json_path::is_valid(reference.str().trim()) {
            reference.invalid("must be a JSONPath, like spec.validations[0].expression");
        }
    }
}
