//! What an expression may use: variables, and the libraries of a release.

use std::fmt::Display;

use kratchet_core::Release;
use kratchet_syntax::Text;

use crate::error::CompileError;
use crate::types::Schema;

/// The libraries that only some kinds of expression have, or that hang on a feature gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    /// What device selectors add: `cel.bind`, and semantic versions before other expressions have them.
    Bindings,
    /// `Object{…}`, `JSONPatch{…}` and `jsonpatch.escapeKey`, in mutations.
    Mutation,
    /// `fieldSelector` and `labelSelector` of the authorizer. From 1.32 they are there without asking.
    AuthorizerSelectors,
}

/// When a function or a piece of syntax is there. Numbers are minor releases.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Feature {
    /// Stored expressions have it from this release, and new ones from the next.
    Since(u8),
    /// It came with an upgrade of the server's CEL, so new expressions had it at once.
    OnServer(u8),
    In(Library),
    /// Like `Since`, but earlier servers forget to hide it in the bodies of macros.
    InMacrosOrSince(u8),
    /// The last release that has it.
    Until(u8),
    SinceOrIn(u8, Library),
    /// See [`Library::AuthorizerSelectors`].
    Selectors,
}

impl Feature {
    pub const ALWAYS: Self = Self::Since(0);
    pub const OPTIONALS: Self = Self::Since(28);
    pub const ADDRESSES: Self = Self::Since(30);
    pub const MORE_LISTS: Self = Self::Since(34);
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: Text,
    pub schema: Schema,
    pub is_optional: bool,
}

/// Cheap to make and to clone.
#[derive(Clone, Debug)]
pub struct Environment {
    /// The minor release of the server, which decides how expressions behave and what they cost.
    pub(crate) server: u8,
    /// The minor release whose libraries are there.
    pub(crate) level: u8,
    pub(crate) libraries: Vec<Library>,
    pub(crate) variables: Vec<Variable>,
}

impl Environment {
    /// For an expression that a write adds or changes. So that the cluster can be rolled back, it only has the
    /// libraries of the release before.
    pub fn for_new(release: Release) -> Self {
        Self { level: release.minor() - 1, ..Self::for_stored(release) }
    }

    /// For an expression that the cluster already holds, and for running any.
    pub fn for_stored(release: Release) -> Self {
        Self { server: release.minor(), level: release.minor(), libraries: Vec::new(), variables: Vec::new() }
    }

    pub fn with(mut self, library: Library) -> Self {
        self.libraries.push(library);
        self
    }

    /// Declares a variable, or replaces the one of that name. The name may hold dots.
    pub fn variable(self, name: &str, schema: Schema) -> Self {
        self.declare(Variable { name: name.into(), schema, is_optional: false })
    }

    /// Declares a variable of type `optional(…)`, as `optionalOldSelf` does. Left unbound, it is `optional.none()`.
    pub fn optional_variable(self, name: &str, schema: Schema) -> Self {
        self.declare(Variable { name: name.into(), schema, is_optional: true })
    }

    fn declare(mut self, variable: Variable) -> Self {
        self.variables.retain(|other| other.name != variable.name);
        self.variables.push(variable);
        self
    }

    pub(crate) fn has(&self, feature: Feature) -> bool {
        match feature {
            Feature::Since(release) | Feature::InMacrosOrSince(release) => self.level >= release,
            Feature::Until(release) => self.server <= release,
            Feature::OnServer(release) => self.server >= release,
            Feature::In(library) => self.libraries.contains(&library),
            Feature::SinceOrIn(release, library) => self.level >= release || self.libraries.contains(&library),
            Feature::Selectors => {
                self.server >= 32 || self.level >= 31 && self.has(Feature::In(Library::AuthorizerSelectors))
            }
        }
    }

    /// Unless the feature is there, says when or where `what` can be used.
    pub(crate) fn require(&self, feature: Feature, what: impl Display, offset: usize) -> Result<(), CompileError> {
        let message = match feature {
            _ if self.has(feature) => return Ok(()),
            Feature::Until(release) => format!("{what} is gone after Kubernetes 1.{release}"),
            Feature::Since(release) | Feature::InMacrosOrSince(release) | Feature::SinceOrIn(release, _) => {
                format!("{what} needs Kubernetes 1.{}, or 1.{release} if the expression is already stored", release + 1)
            }
            Feature::OnServer(release) => format!("{what} needs Kubernetes 1.{release}"),
            Feature::Selectors => format!("{what} needs Kubernetes 1.32"),
            Feature::In(Library::Bindings) => format!("{what} is only for device selectors"),
            Feature::In(_) => format!("{what} is only for mutations"),
        };
        Err(CompileError::new(offset, message))
    }
}
