//! What Helm, Argo CD, Flux and SOPS do to a manifest on its way to the server.

mod annotations;
mod placeholders;
mod sops;
mod variables;

pub use annotations::requested_write;
pub use placeholders::Placeholders;
pub use sops::{CIPHERTEXT, is_encrypted, stand_in_for_decryption};
pub use variables::Variables;
