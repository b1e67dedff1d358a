//! The stable API. Its types wrap the engine's, so that the engine stays free to change.

mod admission;
mod builder;
mod error;
mod judgement;
mod object;
mod request;
mod validator;

pub use builder::Builder;
pub use error::{Error, ErrorKind};
pub use judgement::{Finding, Judgement, Verdict};
pub use object::Object;
pub use request::{Request, Subresource, Way};
pub use validator::Validator;
