//! Volumes of CSI drivers, and the names of the drivers.

use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN};
use kratchet_core::{Cursor, Format};

kratchet_core::rules! {
    /// An empty CSI driver name is reported as malformed as well as missing.
    EMPTY_DRIVER_NAME = "csi-driver-name-empty".until(34).restates();
    /// The secrets of a CSI persistent volume are named like DNS labels: no dots, and at most 63 characters.
    SHORT_SECRET_NAMES = "csi-secret-name-label".until(26).forgive(OldViolates);
}

pub(crate) static DRIVER_NAME: Format = Format {
    description: "a DNS name in any case, such as csi.example.com",
    test: |name| DNS_SUBDOMAIN.accepts(name) || DNS_SUBDOMAIN.accepts(&name.to_lowercase()),
};

pub(crate) fn driver_name(name: Cursor) {
    if name.required() {
        name.max_length(63);
        name.check(&DRIVER_NAME);
    } else {
        name.rule(&EMPTY_DRIVER_NAME, |it| _ = it.check(&DRIVER_NAME));
    }
}

/// In a pod.
pub(super) fn inline(source: Cursor) {
    driver_name(source.field("driver"));
    if let Some(reference) = source.optional("nodePublishSecretRef")
        && reference.field("name").required()
    {
        reference.unspelled().field("name").check(&DNS_SUBDOMAIN);
    }
}

pub(crate) fn persistent(source: Cursor) {
    // The server does not look at nodeStageSecretRef.
    const SECRETS: [&str; 4] =
        ["controllerPublishSecretRef", "controllerExpandSecretRef", "nodePublishSecretRef", "nodeExpandSecretRef"];
    driver_name(source.field("driver"));
    source.field("volumeHandle").required();
    for (_, reference) in source.set_fields(&SECRETS) {
        let name = reference.field("name");
        if name.required_as(&DNS_SUBDOMAIN) {
            name.rule(&SHORT_SECRET_NAMES, |it| _ = it.check(&DNS_LABEL));
        }
        reference.field("namespace").required_as(&DNS_LABEL);
    }
}
