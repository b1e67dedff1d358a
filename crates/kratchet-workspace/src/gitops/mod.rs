//! What Helm, Argo CD, Flux and SOPS do to a manifest on its way to the server.

mod annotations;
mod forced;
mod placeholders;
mod sops;
mod variables;

pub use annotations::requested_write;
pub use forced::ForcedPaths;
pub use placeholders::Placeholders;
pub use sops::stand_in_for_decryption;
pub use variables::Variables;
