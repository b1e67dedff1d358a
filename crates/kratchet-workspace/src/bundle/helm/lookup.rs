//! What a template's `lookup` finds of a release.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kratchet_syntax::Value;

use super::Release;
use super::output::{Object, Objects};

/// Each as JSON, with what Helm and the server add that a template commonly reads.
pub fn as_stored(objects: &Objects, release: &Release) -> Vec<String> {
    let stored = |object: &Object| {
        let mut value = object.value.clone();
        if object.is_managed() {
            let metadata = value.child("metadata");
            metadata.child("labels").set("app.kubernetes.io/managed-by", "Helm");
            metadata.child("annotations").set("meta.helm.sh/release-name", release.name.as_str());
            metadata.child("annotations").set("meta.helm.sh/release-namespace", release.namespace());
        }
        if value.get("kind").str() == "Secret" {
            for (key, text) in value.remove("stringData").unwrap_or(Value::null()).entries() {
                value.child("data").set(key, STANDARD.encode(text.str()).as_str());
            }
        }
        value.to_string()
    };
    objects.values().map(stored).collect()
}
