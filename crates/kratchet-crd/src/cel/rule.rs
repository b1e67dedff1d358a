//! One entry of `x-kubernetes-validations`.

use std::sync::OnceLock;

use kratchet_cel::{CompileError, Environment, Program, Type};
use kratchet_core::{Reason, Release};
use kratchet_syntax::Value;

use crate::Schema;

const RELEASES: usize = (Release::NEWEST.minor() - Release::OLDEST.minor() + 1) as usize;

type Compiled = OnceLock<Box<Result<Program, CompileError>>>;

/// A missing text is empty.
#[derive(Debug)]
pub struct CelRule {
    pub rule: String,
    pub message: String,
    pub message_expression: String,
    pub field_path: String,
    pub reason: Reason,
    pub has_optional_old_self: bool,
    /// By release and [`Expression`].
    programs: OnceLock<Box<[[Compiled; 2]; RELEASES]>>,
}

/// The two expressions that a rule can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expression {
    Rule,
    Message,
}

impl Expression {
    /// Its field in the CRD.
    pub fn key(self) -> &'static str {
        match self {
            Self::Rule => "rule",
            Self::Message => "messageExpression",
        }
    }
}

impl CelRule {
    /// The values that `reason` can have.
    pub const REASONS: [Reason; 4] = [Reason::Duplicate, Reason::Forbidden, Reason::Invalid, Reason::Required];

    pub(crate) fn parse(source: &Value) -> Self {
        let text = |key| source.get(key).str().to_owned();
        let reason = Self::REASONS.into_iter().find(|reason| reason.as_str() == source.get("reason").str());
        Self {
            rule: text("rule"),
            message: text("message"),
            message_expression: text("messageExpression"),
            field_path: text("fieldPath"),
            reason: reason.unwrap_or(Reason::Invalid),
            has_optional_old_self: source.get("optionalOldSelf").bool(),
            programs: OnceLock::new(),
        }
    }

    /// The expression as the release runs it, compiled once. `node` is the one that has this rule.
    pub fn program(&self, expression: Expression, node: &Schema, release: Release) -> Result<&Program, &CompileError> {
        let programs = &self.programs.get_or_init(Box::default)[usize::from(release.minor() - Release::OLDEST.minor())];
        let compile = || Box::new(self.compile(expression, Environment::for_stored(release), node.cel(release)));
        Result::as_ref(programs[expression as usize].get_or_init(compile))
    }

    /// Compiles the expression with `self` and `oldSelf` of this type, and checks the type of its result.
    pub fn compile(
        &self,
        expression: Expression,
        environment: Environment,
        self_type: &kratchet_cel::Schema,
    ) -> Result<Program, CompileError> {
        let declare_old =
            if self.has_optional_old_self { Environment::optional_variable } else { Environment::variable };
        let environment = declare_old(environment.variable("self", self_type.clone()), "oldSelf", self_type.clone());
        let (source, expected) = match expression {
            Expression::Rule => (&self.rule, Type::Bool),
            Expression::Message => (&self.message_expression, Type::String),
        };
        let program = environment.compile(source)?;
        match program.result_type() {
            found if *found == expected => Ok(program),
            found => Err(CompileError { message: format!("it yields {found}, not {expected}"), offset: 0 }),
        }
    }
}
