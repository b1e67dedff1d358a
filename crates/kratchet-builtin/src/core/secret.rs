//! Secret. No message here shows a value of its data.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cluster, Cursor, Reason};
use kratchet_syntax::Value;
use serde::de::IgnoredAny;

use super::config_map::{decoded_size, keys, size, stays_immutable};
use crate::Kind;
use crate::shared::empty_map;
use crate::shared::metadata::metadata;

kratchet_core::rules! {
    /// A Secret is named like a DNS subdomain, and keeps its type.
    SECRET = "secret";
    /// A Secret of a built-in type has the keys or the annotation of that type.
    CONTENTS = "secret-contents";
    /// The certificate or the key in a TLS Secret is not in PEM form.
    TLS_FORM = "secret-tls-form".since(27).warning();
}

pub(super) static KIND: Kind = Kind::new("v1", "Secret", &SECRET, validate)
    .defaults(defaults)
    .allocate(|stored, _| empty_map::forget(stored, "data"))
    .hides_values();

fn defaults(secret: &mut Value, _: &Cluster) {
    secret.default("type", "Opaque");
    let Some(strings) = secret.remove("stringData").filter(|it| it.as_map().is_some() && !it.is_empty()) else {
        return;
    };
    let data = secret.child("data");
    data.position = data.position.or(strings.position);
    let encoded = strings.into_entries().map(|(key, mut value)| {
        value.assign(BASE64_STANDARD.encode(value.str()));
        (key, value)
    });
    if let Some(map) = data.as_map_mut() {
        *map = std::mem::take(map).into_entries().chain(encoded).collect();
    }
}

fn validate(secret: Cursor) {
    metadata(secret, &DNS_SUBDOMAIN);
    let (data, kind) = (secret.field("data"), secret.field("type"));
    keys(data);
    size(data, decoded_size(data));
    secret.rule(&CONTENTS, contents);
    if kind.is_changed() {
        let (old, new) = (kind.old().str(), kind.str());
        kind.fail_change(
            Reason::Invalid,
            format_args!("cannot be changed after creation: it was {old:?} and is now {new:?}"),
        );
    }
    stays_immutable(secret, data, None);
}

fn contents(secret: Cursor) {
    let (data, kind) = (secret.field("data"), secret.field("type").str());
    let missing = |entry: Cursor| entry.missing(format_args!("is required in a Secret of the type {kind}"));
    let entry = |key| {
        let entry = data.key(key);
        if !entry.is_set() {
            missing(entry);
        }
        entry.if_set()
    };
    match kind {
        "kubernetes.io/service-account-token" => {
            secret.field("metadata").field("annotations").key("kubernetes.io/service-account.name").required();
        }
        "kubernetes.io/dockercfg" => entry(".dockercfg").into_iter().for_each(json_object),
        "kubernetes.io/dockerconfigjson" => entry(".dockerconfigjson").into_iter().for_each(json_object),
        "kubernetes.io/basic-auth" if !data.key("username").is_set() && !data.key("password").is_set() => {
            data.key("username").missing("is required, unless there is a password");
            data.key("password").missing("is required, unless there is a username");
        }
        "kubernetes.io/ssh-auth" => _ = data.key("ssh-privatekey").required(),
        "kubernetes.io/tls" => {
            for (key, label) in [("tls.crt", "CERTIFICATE"), ("tls.key", "PRIVATE KEY")] {
                entry(key).into_iter().for_each(|it| it.rule(&TLS_FORM, |it| pem_block(it, label)));
            }
        }
        _ => {}
    }
}

fn decoded(entry: Cursor) -> Vec<u8> {
    BASE64_STANDARD.decode(entry.str()).unwrap_or_default()
}

fn json_object(entry: Cursor) {
    let bytes = decoded(entry);
    // Go also reads `null` into a map.
    let is_object = matches!(bytes.trim_ascii_start(), [b'{' | b'n', ..]);
    if !is_object || serde_json::from_slice::<IgnoredAny>(&bytes).is_err() {
        entry.fail(Reason::Invalid, "must hold a JSON object");
    }
}

fn pem_block(entry: Cursor, label: &str) {
    let bytes = decoded(entry);
    let text = String::from_utf8_lossy(&bytes);
    let has_line = |start: &str| {
        let mut labels = text.lines().filter_map(|line| line.strip_prefix(start)?.trim_end().strip_suffix("-----"));
        labels.any(|found| found.ends_with(label))
    };
    if !has_line("-----BEGIN ") || !has_line("-----END ") {
        entry.warn(format_args!("holds no {label} in PEM form"));
    }
}
