//! The Common Expression Language as the Kubernetes API server runs it.
//!
//! Each module uses only those before it: `error`, `escape`, `budget`, `types`, `environment`, `value`, `library`,
//! `syntax`, `cost`, `eval`, `check`, `program`, `session`.
//!
//! Describe the variables with a [`Schema`], put them in an [`Environment`], compile a [`Program`], and evaluate it.
//! The expressions of an admission policy are evaluated together, in a [`Session`].
//!
//! ```
//! use kratchet_cel::{Budget, Environment, Field, Output, Schema, Type};
//! use kratchet_core::Release;
//! use kratchet_syntax::Value;
//!
//! let schema = Schema::object([Field::new("max-replicas", Schema::of(Type::Int))]);
//! let environment = Environment::for_stored(Release::NEWEST).variable("self", schema);
//! let program = environment.compile("self.max__dash__replicas <= 10")?;
//! assert_eq!(program.result_type(), &Type::Bool);
//! assert_eq!(program.estimate().cost, 3);
//!
//! let mut object = Value::empty_map();
//! object.set("max-replicas", 11);
//! assert_eq!(program.evaluate(&[("self", &object)], &mut Budget::for_object())?, Output::Bool(false));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod budget;
mod check;
mod cost;
mod environment;
mod error;
mod escape;
mod eval;
mod library;
mod plain;
mod program;
mod session;
mod syntax;
mod types;
mod value;

pub use budget::Budget;
pub use cost::{Estimate, MissingBound};
pub use environment::{Environment, Library};
pub use error::{CompileError, EvalError};
pub use escape::escape;
pub use eval::{Arena, Output};
pub use plain::{NeedsSchema, is_identifier, quote};
pub use program::term::{Form, Quantifier, Sort, Term};
pub use program::{Comparison, Program};
pub use session::{Inputs, Session, TypedSession, Variables};
pub use types::{Field, ListType, Object, Opaque, Schema, Type};
pub use value::{Knowledge, Unknown};
