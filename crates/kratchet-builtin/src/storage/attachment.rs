//! VolumeAttachment.

use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cluster, Cursor};
use kratchet_syntax::Value;

use super::{HUB, bounded_map};
use crate::Kind;
use crate::core::persistent_volume;
use crate::core::volume::csi::driver_name;
use crate::shared::metadata::{keep_on_status_write, metadata};

kratchet_core::rules! {
    /// A VolumeAttachment names a driver, a node and one volume, none of which changes, and its status is bounded.
    ATTACHMENT = "volume-attachment";
    /// The names of the driver and the volume in a VolumeAttachment are checked on updates too.
    NAMES_ON_UPDATE = "volume-attachment-update".since(36);
}

pub(super) static KIND: Kind = Kind::new(HUB, "VolumeAttachment", &ATTACHMENT, validate)
    .defaults(defaults)
    .prepare(keep_on_status_write)
    .status(validate);

fn defaults(attachment: &mut Value, _: &Cluster) {
    let source = attachment.get_mut("spec").and_then(|spec| spec.get_mut("source"));
    source.and_then(|it| it.get_mut("inlineVolumeSpec")).into_iter().for_each(persistent_volume::default_spec);
}

fn validate(attachment: Cursor) {
    metadata(attachment, &DNS_SUBDOMAIN);
    let spec = attachment.field("spec");
    source(spec.field("source"));
    spec.field("nodeName").check(&DNS_SUBDOMAIN);
    if spec.is_create() || spec.holds(&NAMES_ON_UPDATE) {
        driver_name(spec.field("attacher"));
        spec.field("source").field("persistentVolumeName").check_if_set(&DNS_SUBDOMAIN);
    } else {
        spec.field("attacher").required();
    }
    spec.immutable();
    status(attachment.field("status"));
}

fn source(source: Cursor) {
    match (source.optional("persistentVolumeName"), source.optional("inlineVolumeSpec")) {
        (None, None) => source.missing("needs persistentVolumeName or inlineVolumeSpec"),
        (Some(_), Some(_)) => source.forbidden("takes only one of persistentVolumeName and inlineVolumeSpec"),
        (Some(name), None) => _ = name.required(),
        (None, Some(spec)) => persistent_volume::inline_spec(spec),
    }
}

fn status(status: Cursor) {
    bounded_map(status.field("attachmentMetadata"));
    for (_, error) in status.set_fields(&["attachError", "detachError"]) {
        error.field("message").max_length(1024);
        error.field("errorCode").non_negative();
    }
}
