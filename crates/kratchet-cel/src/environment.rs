//! What an expression may use: variables, and the libraries of a release.

use kratchet_core::{Release, Text};

use crate::error::CompileError;
use crate::program::Program;
use crate::schema::Schema;

/// The libraries that only some kinds of expression have, or that hang on a feature gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    /// `cel.bind`, in device selectors.
    Bindings,
    /// `Object{…}`, `JSONPatch{…}` and `jsonpatch.escapeKey`, in mutations.
    Mutation,
    /// `fieldSelector` and `labelSelector` of the authorizer. From 1.32 they are there without asking.
    AuthorizerSelectors,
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

    /// Parses and checks an expression. The caller judges its [`Program::result_type`].
    pub fn compile(&self, source: &str) -> Result<Program, CompileError> {
        Program::compile(self, source)
    }
}
