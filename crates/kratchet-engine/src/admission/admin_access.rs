//! A request for admin access to devices needs a label on its namespace. The server checks that in validation.

use kratchet_catalog::gates::DRAAdminAccess;
use kratchet_core::Outcome;
use kratchet_syntax::Value;

use super::Attributes;
use crate::context::NAMESPACE;

kratchet_core::rules! {
    /// A new claim for devices, or a template of one, has `adminAccess` only in a namespace whose label grants it.
    GRANTED = "dra-admin-access-granted".since(33).with_gate(&DRAAdminAccess);
}

pub(super) fn validate(object: &Value, request: &Attributes<'_>, outcome: &mut Outcome) {
    let is_template = request.creates("resource.k8s.io", "ResourceClaimTemplate");
    if !is_template && !request.creates("resource.k8s.io", "ResourceClaim") {
        return;
    }
    let Some(namespace) = request.context().get(NAMESPACE, "", request.namespace).found() else { return };
    // Validation, which sees no namespace, has warned.
    outcome.warnings.retain(|warning| !warning.is_of(&kratchet_builtin::ADMIN_ACCESS));
    let domain = if request.cluster().release.minor() == 33 { "k8s.io" } else { "kubernetes.io" };
    let label = format!("resource.{domain}/admin-access");
    if namespace.object.get("metadata").get("labels").get(&label).str() == "true" {
        return;
    }
    request.inspect(object, outcome, &GRANTED, |object| {
        let spec = if is_template { object.field("spec").field("spec") } else { object.field("spec") };
        let requests = spec.field("devices").field("requests").items();
        let flags = requests.map(|it| it.optional("exactly").unwrap_or(it).field("adminAccess"));
        for flag in flags.filter(|flag| flag.bool()) {
            flag.forbidden(format_args!("needs the label {label}: \"true\" on {}", namespace.identity));
        }
    });
}
