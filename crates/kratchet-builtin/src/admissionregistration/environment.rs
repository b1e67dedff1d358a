//! What the CEL expressions of admission can name, and what each must give.

use std::sync::LazyLock;

use kratchet_catalog::gates::AuthorizeWithSelectors;
use kratchet_cel::{CompileError, Environment, Field, Library, ListType, Opaque, Program, Schema, Type};
use kratchet_core::{Cluster, Cursor, Reason, Releases, Rule};
use rustc_hash::FxHashMap;

use crate::shared::expression::{NEW_EXPRESSION, compile};

kratchet_core::rules! {
    /// A CEL expression of a webhook or a policy uses only the libraries that the release before had.
    pub LIBRARIES = "admission-expression-libraries".forgive(InOldList);
    /// A variable of a policy has the type of its expression, and so cannot be used as any other.
    TYPED_VARIABLES = "policy-variable-types".since(29);
}

const WITH_AUTHORIZER: Releases = Releases::since(27);
const WITH_NAMESPACE: Releases = Releases::since(28);

/// What an expression is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    MatchCondition,
    Variable,
    Validation,
    Message,
    AuditAnnotation,
    ApplyConfiguration,
    JsonPatch,
}

impl Role {
    /// What the expression should have given, if it is not this.
    fn expects_other_than(self, result: &Type) -> Option<&'static str> {
        let (is_right, expectation) = match self {
            Self::Variable => return None,
            Self::MatchCondition | Self::Validation => (*result == Type::Bool, "a bool"),
            Self::Message => (*result == Type::String, "a string"),
            Self::AuditAnnotation => (matches!(result, Type::String | Type::Null), "a string or null"),
            Self::ApplyConfiguration => (*result == Type::apply_configuration(), "an Object{…}"),
            Self::JsonPatch => (*result == Type::list(Type::json_patch()), "a list of JSONPatch{…}"),
        };
        (!is_right).then_some(expectation)
    }

    /// What the server compiles. Trimming also removes the white space that CEL does not know.
    fn source(self, text: &str) -> &str {
        if matches!(self, Self::Variable | Self::Validation | Self::Message) { text } else { text.trim() }
    }

    /// The server looks for some expressions in the wrong list, or only once trimmed, and so never finds them stored.
    fn libraries_rule(self, source: &str) -> &'static Rule {
        match self {
            Self::Variable | Self::JsonPatch => &NEW_EXPRESSION,
            Self::MatchCondition if source.trim() != source => &NEW_EXPRESSION,
            _ => &LIBRARIES,
        }
    }
}

/// What an object declares for its own expressions.
#[derive(Default)]
pub struct Scope<'a> {
    pub(super) has_params: bool,
    /// `None` where there is no `variables` at all.
    pub(super) variables: Option<FxHashMap<&'a str, Schema>>,
    /// The types of `object` and `params`, which are `dyn` except in type checking.
    pub(super) types: [Option<Schema>; 2],
}

impl<'a> Scope<'a> {
    /// For a policy that a server holds.
    pub fn of_policy(has_params: bool) -> Self {
        Self { has_params, variables: Some(FxHashMap::default()), ..Self::default() }
    }

    pub fn typed(self, object: Schema, params: Option<Schema>) -> Self {
        Self { types: [Some(object), params], ..self }
    }

    /// Compiles a stored expression.
    pub fn compile(&self, source: &str, role: Role, cluster: &Cluster) -> Result<Program, CompileError> {
        self.declare(Environment::for_stored(cluster.release), source, role, cluster).compile(role.source(source))
    }

    /// Lets later expressions use a variable.
    pub fn add_variable(&mut self, name: &'a str, result: &Type, cluster: &Cluster) {
        let result = if TYPED_VARIABLES.holds(cluster) { result } else { &Type::Dyn };
        self.variables.get_or_insert_default().insert(name, variable_schema(result));
    }

    /// Checks a required expression, and returns its type if it compiles.
    pub(super) fn check(&self, expression: Cursor, role: Role) -> Option<Type> {
        let source = expression.str();
        if source.trim().is_empty() {
            expression.missing("is required and must be a CEL expression");
            return None;
        }
        let declare = |base| self.declare(base, source, role, expression.cluster());
        let result =
            compile(expression, role.source(source), role.libraries_rule(source), declare)?.result_type().clone();
        if let Some(expectation) = role.expects_other_than(&result) {
            let hint = if result == Type::Dyn { "; a field of an object has no known type, so convert it" } else { "" };
            expression.fail(Reason::Invalid, format_args!("must give {expectation}, but gives {result}{hint}"));
        }
        Some(result)
    }

    /// Checks the expression of a variable, and lets later expressions use it.
    pub(super) fn define(&mut self, name: &'a str, expression: Cursor) {
        let result = self.check(expression, Role::Variable);
        if !expression.str().trim().is_empty() {
            self.add_variable(name, &result.unwrap_or(Type::Dyn), expression.cluster());
        }
    }

    fn declare(&self, base: Environment, source: &str, role: Role, cluster: &Cluster) -> Environment {
        let [object, params] = self.types.clone().map(|schema| schema.unwrap_or_else(|| Schema::of(Type::Dyn)));
        let mut environment =
            base.variable("object", object.clone()).variable("oldObject", object).variable("request", REQUEST.clone());
        if WITH_NAMESPACE.contains(cluster.release) {
            environment = environment.variable("namespaceObject", NAMESPACE.clone());
        }
        if self.has_params {
            environment = environment.variable("params", params);
        }
        if role != Role::Message && WITH_AUTHORIZER.contains(cluster.release) {
            environment = environment
                .variable("authorizer", Schema::of(Type::Opaque(Opaque::Authorizer)))
                .variable("authorizer.requestResource", Schema::of(Type::Opaque(Opaque::ResourceCheck)));
        }
        if cluster.is_on(&AuthorizeWithSelectors) {
            environment = environment.with(Library::AuthorizerSelectors);
        }
        if matches!(role, Role::ApplyConfiguration | Role::JsonPatch) {
            environment = environment.with(Library::Mutation);
        }
        let Some(variables) = &self.variables else { return environment };
        // Only those that the expression mentions, or the work would grow with the square of their number.
        let words = source.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        let mentioned = words.filter_map(|word| Some(Field::new(word, variables.get(word)?.clone())));
        environment.variable("variables", Schema::object(mentioned).unescaped())
    }
}

/// A variable keeps scalars, lists and maps of its expression's type. All else becomes `dyn`.
fn variable_schema(result: &Type) -> Schema {
    match result {
        Type::List(item) => list(variable_schema(item)),
        Type::Map(key, value) => Schema::map_with_keys(variable_schema(key), variable_schema(value), None),
        Type::Optional(_) | Type::Meta(_) | Type::Object(_) | Type::Opaque(_) => Schema::of(Type::Dyn),
        scalar => Schema::of(scalar.clone()),
    }
}

static REQUEST: LazyLock<Schema> = LazyLock::new(|| {
    let kind = object(&["group", "version", "kind"], []);
    let resource = object(&["group", "version", "resource"], []);
    let user = object(&["username", "uid"], [("groups", list(text())), ("extra", Schema::map(list(text()), None))]);
    object(
        &["subResource", "requestSubResource", "name", "namespace", "operation"],
        [
            ("kind", kind.clone()),
            ("requestKind", kind),
            ("resource", resource.clone()),
            ("requestResource", resource),
            ("userInfo", user),
            ("dryRun", Schema::of(Type::Bool)),
            ("options", Schema::of(Type::Dyn)),
        ],
    )
});

static NAMESPACE: LazyLock<Schema> = LazyLock::new(|| {
    let metadata = object(
        &["name", "generateName", "namespace", "UID", "resourceVersion"],
        [
            ("labels", Schema::map(text(), None)),
            ("annotations", Schema::map(text(), None)),
            ("creationTimestamp", Schema::of(Type::Timestamp)),
            ("deletionTimestamp", Schema::of(Type::Timestamp)),
            ("deletionGracePeriodSeconds", Schema::of(Type::Int)),
            ("generation", Schema::of(Type::Int)),
            ("finalizers", list(text())),
        ],
    );
    let condition =
        object(&["status", "type", "message", "reason"], [("lastTransitionTime", Schema::of(Type::Timestamp))]);
    let spec = object(&[], [("finalizers", list(text()))]);
    let status = object(&["phase"], [("conditions", list(condition))]);
    object(&[], [("metadata", metadata), ("spec", spec), ("status", status)])
});

fn object<const N: usize>(texts: &[&str], others: [(&str, Schema); N]) -> Schema {
    let texts = texts.iter().map(|name| Field::new(name, text()));
    Schema::object(texts.chain(others.map(|(name, schema)| Field::new(name, schema)))).unescaped()
}

fn text() -> Schema {
    Schema::of(Type::String)
}

fn list(items: Schema) -> Schema {
    Schema::list(items, None, ListType::Atomic)
}
