use kratchet_core::Cursor;
use kratchet_core::formats::DNS_SUBDOMAIN;

use crate::Kind;
use crate::shared::metadata::metadata;

kratchet_core::rules! {
    /// A ServiceAccount is named like a DNS subdomain.
    SERVICE_ACCOUNT = "service-account";
    /// The annotation `kubernetes.io/enforce-mountable-secrets` is deprecated.
    MOUNTABLE_SECRETS = "service-account-mountable-secrets".since(32).warning();
}

pub(super) static KIND: Kind = Kind::new("v1", "ServiceAccount", &SERVICE_ACCOUNT, validate);

fn validate(account: Cursor) {
    metadata(account, &DNS_SUBDOMAIN);
    let annotation = account.field("metadata").field("annotations").key("kubernetes.io/enforce-mountable-secrets");
    if annotation.is_set() && !annotation.old().is_set() {
        annotation.rule(&MOUNTABLE_SECRETS, |it| it.warn("is deprecated; isolate secrets with separate namespaces"));
    }
}
