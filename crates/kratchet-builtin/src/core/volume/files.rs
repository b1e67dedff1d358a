//! Volumes whose files the kubelet writes: from a Secret, a ConfigMap or the downward API.

use kratchet_core::{Cursor, Expected, Fix};

use super::downward;
use super::paths::FILE_PATH;

kratchet_core::rules! {
    /// A file mode is from 0 to 0777 in octal, which is 511 in decimal.
    FILE_MODE = "volume-file-mode";
}

pub(super) fn secret(source: Cursor) {
    keyed_files(source, "secretName");
    permissions(source, "defaultMode", "defaultUser");
}

pub(super) fn config_map(source: Cursor) {
    keyed_files(source, "name");
    permissions(source, "defaultMode", "defaultUser");
}

pub(super) fn downward_api(source: Cursor) {
    downward_files(source);
    permissions(source, "defaultMode", "defaultUser");
}

/// The keys of the object that is named in this field.
pub(super) fn keyed_files(source: Cursor, name: &str) {
    source.field(name).required();
    for item in source.field("items").items() {
        item.field("key").required();
        file(item);
    }
}

pub(super) fn downward_files(source: Cursor) {
    for item in source.field("items").items().map(|item| item.spelled_like(source)) {
        file(item);
        match (item.optional("fieldRef"), item.optional("resourceFieldRef")) {
            (Some(selector), other) => {
                downward::file_field_ref(selector);
                if other.is_some() {
                    item.invalid("takes only one of fieldRef and resourceFieldRef");
                }
            }
            (None, Some(selector)) => downward::file_resource_field_ref(selector),
            (None, None) => item.missing("needs fieldRef or resourceFieldRef"),
        }
    }
}

fn file(item: Cursor) {
    item.field("path").required_as(&FILE_PATH);
    permissions(item, "mode", "user");
}

pub(super) fn permissions(holder: Cursor, mode: &str, user: &str) {
    if let Some(mode) = holder.optional(mode).filter(|it| !(0..=0o777).contains(&it.int())) {
        let as_octal = i64::from_str_radix(&mode.int().to_string(), 8).ok().filter(|it| (0..=0o777).contains(it));
        let report = |it: Cursor| it.invalid("must be from 0 to 0777 (511); octal needs its leading 0, as in 0644");
        let expecting = |it: Cursor| it.expecting(|| Expected::between(0, 0o777), report);
        mode.rule(&FILE_MODE, |it| it.fixed_by(as_octal.map(Fix::Octal), expecting));
    }
    holder.optional(user).into_iter().for_each(owner);
}

pub(super) fn owner(user: Cursor) {
    if user.is_set() {
        user.in_range(0..=i32::MAX.into());
    }
}
