//! The Kubernetes API server's validation, without the API server.
//!
//! ```
//! use kratchet::{Object, Request, Validator, Verdict};
//!
//! let validator = Validator::builder().release("1.34").build()?;
//! let with = |colour: &str| {
//!     Object::parse(format!(
//!         "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: theme}}, immutable: true, data: {{colour: {colour}}}}}"
//!     ))
//! };
//! let (red, blue) = (with("red")?, with("blue")?);
//! assert!(validator.judge(Request::create(&blue)).is_allowed());
//!
//! let judgement = validator.judge(Request::update(&red, &blue));
//! assert_eq!(judgement.verdict(), Verdict::Denied);
//! assert_eq!(judgement.causes()[0].field(), "data");
//! # Ok::<(), kratchet::Error>(())
//! ```
//!
//! An [`Object`] comes from YAML or JSON, from a [`serde_json::Value`], or from any type that serializes as one. The
//! module [`pack`] is for rules of your own.
//!
//! # Stability
//!
//! Code that uses what is documented here compiles with every later release. Verdicts follow the real server, so they
//! change where kratchet was wrong, and messages may be reworded. The default release is the newest known, which moves.
#![deny(missing_docs)]

mod api;
pub mod pack;

pub use api::{Builder, Error, ErrorKind, Finding, Judgement, Object, Request, Subresource, Validator, Verdict, Way};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
