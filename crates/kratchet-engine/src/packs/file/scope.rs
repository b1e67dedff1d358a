//! What the expressions of one kind can name, and the kind's `variables`.

use std::collections::BTreeSet;

use kratchet_cel::{Environment, Field, Program, Schema, Type, Variables, is_identifier};
use kratchet_core::Release;
use kratchet_syntax::Value;

use super::path::Shape;
use super::source::{PackFormat, Source};
use super::types::{self, WholeTypes};

/// There only while a kind is loaded.
pub(super) struct Scope<'a> {
    pub root: Shape<'a>,
    format: PackFormat,
    types: WholeTypes,
    variables: KindVariables,
    /// For each variable, in their order: its field in `variables`, and what it reads.
    declared: Vec<(Field, Reads)>,
}

#[derive(Default)]
pub(super) struct KindVariables {
    /// In the order of the file. Each reads only those before it.
    pub names: Vec<String>,
    pub programs: Variables,
}

pub(super) struct Expression {
    pub program: Program,
    pub source: String,
    pub reads: Reads,
}

/// What an expression reads besides its own place, also through variables.
#[derive(Clone, Default)]
pub(super) struct Reads {
    pub object: bool,
    pub old_object: bool,
    /// By their places among the kind's.
    pub variables: BTreeSet<usize>,
}

impl<'a> Scope<'a> {
    pub fn load(kind: &Value, root: Shape<'a>, source: &mut Source<'_>) -> Self {
        let (types, variables, declared) = Default::default();
        let mut scope = Self { root, format: source.format, types, variables, declared };
        if scope.format == PackFormat::Second {
            source.optional_list(kind, "variables").iter().for_each(|entry| _ = scope.define(entry, source));
        }
        scope
    }

    pub fn into_variables(self) -> KindVariables {
        self.variables
    }

    fn define(&mut self, entry: &Value, source: &mut Source<'_>) -> Option<()> {
        source.fields(entry, &["name", "cel"], &[]).then_some(())?;
        let (name, text) = (source.required_text(entry, "name"), source.required_text(entry, "cel"));
        let (name, position) = (name?, entry.get("name").position);
        if !is_identifier(name) || name.contains("__") {
            source.fault(position, "`name` must be letters, digits and single underscores, and no word of CEL")?;
        }
        if self.variables.names.iter().any(|earlier| earlier == name) {
            source.fault(position, format_args!("an earlier variable is named {name:?} too"))?;
        }
        let environment = self.environment();
        let expression = text.and_then(|_| self.compile(entry.get("cel"), environment, source));
        // One that does not compile is declared all the same, so that its fault is told only once.
        let result = expression.as_ref().map_or(Type::Dyn, |it| it.program.result_type().clone());
        let reads = expression.as_ref().map(|it| it.reads.clone()).unwrap_or_default();
        self.declared.push((Field::new(name, Schema::of(result)), reads));
        self.variables.names.push(name.into());
        self.variables.programs.define(name, expression?.program);
        Some(())
    }

    pub fn type_of(&mut self, shape: Shape<'_>) -> Schema {
        match self.format {
            PackFormat::First => types::as_in_crd(shape),
            PackFormat::Second => self.types.of(shape),
        }
    }

    /// What every expression of the kind has. It runs in kratchet, so it has every library whatever the cluster's
    /// release.
    pub fn environment(&mut self) -> Environment {
        let libraries = Environment::for_stored(Release::NEWEST);
        if self.format == PackFormat::First {
            return libraries;
        }
        let object = self.type_of(self.root);
        let variables = Schema::object(self.declared.iter().map(|(field, _)| field.clone()));
        libraries.variable("object", object.clone()).variable("oldObject", object).variable("variables", variables)
    }

    /// `text` is a string of the file.
    pub fn compile(&self, text: &Value, environment: Environment, source: &mut Source<'_>) -> Option<Expression> {
        let program = match environment.compile(text.str()) {
            Ok(program) => program,
            Err(error) => {
                let is_later = |name: &&str| text.str().get(error.offset..).is_some_and(|rest| rest.starts_with(name));
                let later = ["object", "oldObject", "variables"].into_iter().find(is_later);
                let hint = later.filter(|_| self.format == PackFormat::First);
                let hint = hint.map(|name| format!("; `packFormat: 2` has `{name}`")).unwrap_or_default();
                return source.fault(source.position_in(text, error.offset), format_args!("{error}{hint}")).and(None);
            }
        };
        let Some(names) = program.composed_names() else {
            return source.fault(text.position, "`variables` can only be read as `variables.NAME`").and(None);
        };
        let (object, old_object) = (program.uses("object"), program.uses("oldObject"));
        let mut reads = Reads { object, old_object, variables: BTreeSet::new() };
        for (index, _) in self.variables.names.iter().enumerate().filter(|(_, name)| names.contains(&name.as_str())) {
            let (_, further) = &self.declared[index];
            reads.object |= further.object;
            reads.old_object |= further.old_object;
            reads.variables.extend(further.variables.iter().copied().chain([index]));
        }
        Some(Expression { program, source: text.str().into(), reads })
    }

    /// Compiles the expression under this key, which must give this type.
    pub fn compile_to(
        &self,
        (entry, key): (&Value, &str),
        wanted: &Type,
        environment: Environment,
        source: &mut Source<'_>,
    ) -> Option<Expression> {
        source.text(entry, key)?;
        let expression = self.compile(entry.get(key), environment, source)?;
        let found = expression.program.result_type();
        if found != wanted && *found != Type::Dyn {
            source.fault(entry.get(key).position, format_args!("the expression yields {found}, not {wanted}"))?;
        }
        Some(expression)
    }
}
