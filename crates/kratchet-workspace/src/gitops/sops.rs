//! Manifests that SOPS has encrypted.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kratchet_syntax::Value;

pub const CIPHERTEXT: &str = "ENC[AES256_GCM,";

/// Whether SOPS has signed a file. Its signature is encrypted too, and covers every value of every document.
pub fn is_encrypted(text: &str) -> bool {
    text.contains(CIPHERTEXT) && text.contains("sops")
}

/// Removes the `sops` block, and gives a Secret values that every type of Secret takes, and that change with the
/// ciphertext. Tells whether the object was encrypted.
pub fn stand_in_for_decryption(object: &mut Value) -> bool {
    let block = object.get("sops");
    if !block.has("mac") && !block.has("version") {
        return false;
    }
    object.remove("sops");
    if object.get("kind").str() == "Secret" {
        for field in ["data", "stringData"] {
            let values = object.get_mut(field).and_then(Value::as_map_mut).into_iter().flat_map(|map| map.iter_mut());
            for (_, value) in values.filter(|(_, value)| value.str().starts_with(CIPHERTEXT)) {
                let json = format!("{{\"sops\":{}}}", fingerprint(value.str()));
                value.assign(if field == "data" { STANDARD.encode(json) } else { json });
            }
        }
    }
    true
}

/// Short, since the ciphertext is longer than the value and could pass the limit on size where that does not.
fn fingerprint(ciphertext: &str) -> u64 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, ciphertext)
}
