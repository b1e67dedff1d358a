//! The Common Expression Language as the Kubernetes API server runs it.
//!
//! Describe the variables with a [`Schema`], put them in an [`Environment`], compile a [`Program`], and evaluate it.
//!
//! ```
//! use kratchet_cel::{Budget, Environment, Field, Output, Schema, Type};
//! use kratchet_core::{Release, Value};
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

mod check;
mod cost;
mod environment;
mod error;
mod escape;
mod eval;
mod library;
mod program;
mod schema;
mod syntax;
mod types;

pub use environment::{Environment, Library};
pub use error::{CompileError, EvalError};
pub use escape::escape;
pub use program::{Budget, Comparison, Estimate, MissingBound, Output, Program};
pub use schema::{Field, ListType, Schema};
pub use types::{Object, Opaque, Type};
