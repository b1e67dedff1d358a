//! One entry of `defaults`: a value for a field that has none.
//!
//! A mutating webhook of a pack never denies. What keeps a default from being set is told with the rules.

use kratchet_cel::{Arena, Budget, EvalError, Output, Schema, Type, TypedSession, Variables};
use kratchet_core::{Cluster, Cursor, Release, Subresource, Write, pipeline};
use kratchet_crd::DefaultChecker;
use kratchet_syntax::{Segment, Step, Value};

use super::operations::Operations;
use super::path::{Move, RulePath, Shape, Sort};
use super::rule::is_limit;
use super::scope::{Expression, Scope};
use super::source::Source;

kratchet_core::rules! {
    /// The expressions of a pack's default yield a value, within the limits on cost and size.
    DEFAULT = "pack-default";
    /// A default that a pack computes is missing when its rules run, as when no mutating webhook was called.
    UNSET_DEFAULT = "pack-default-unset".warning();
}

/// No request can be larger, so one default adds no more to an object.
const MOST_BYTES: usize = 3 << 20;

/// A write is about the object that these name.
const IDENTITY: [&[&str]; 5] =
    [&["apiVersion"], &["kind"], &["metadata"], &["metadata", "name"], &["metadata", "namespace"]];

pub(super) struct PathDefault {
    pub path: RulePath,
    operations: Operations,
    content: Content,
    when: Option<Expression>,
    overwrites: bool,
}

enum Content {
    Fixed(Value),
    Computed(Box<Expression>),
}

/// An object that the default's field belongs in.
struct Holder<'a> {
    value: &'a Value,
    way: Vec<Step<'a>>,
    /// In the innermost list on the way.
    index: Value,
}

/// The value for a holder, or why there is none.
type Due<'a> = (Vec<Step<'a>>, Result<Value, EvalError>);

impl PathDefault {
    pub fn load(
        entry: &Value,
        has_status: Option<bool>,
        scope: &mut Scope<'_>,
        source: &mut Source<'_>,
    ) -> Option<Self> {
        source.fields(entry, &["path", "value", "cel", "when", "overwrite", "operations"], &[]).then_some(())?;
        let (operations, overwrites) = (Operations::load(entry, source), source.flag(entry, "overwrite"));
        source.required_text(entry, "path")?;
        let (path, shape) = RulePath::load(entry, "path", scope.root, source)?;
        if let Some(why) = unfit(&path, has_status) {
            source.fault(entry.get("path").position, why)?;
        }
        let holder_type = scope.type_of(path.holder(scope.root));
        let mut environment = scope.environment().variable("self", holder_type);
        if path.moves.iter().any(|step| matches!(step, Move::Each(_, None | Some(Sort::List)))) {
            environment = environment.variable("index", Schema::of(Type::Int));
        }
        let when = scope.compile_to((entry, "when"), &Type::Bool, environment.clone(), source);
        let (content, sort) = match (entry.get("value"), source.text(entry, "cel")) {
            (value, None) if !value.is_null() && !entry.has("cel") => {
                (fixed(value, shape, source)?, Some(Sort::of(value)))
            }
            (_, Some(_)) if !entry.has("value") => {
                let expression = scope.compile(entry.get("cel"), environment, source)?;
                let sort = sort_of(expression.program.result_type());
                (Content::Computed(Box::new(expression)), sort)
            }
            _ => return source.fault(entry.position, "a default has exactly one of `value` and `cel`").and(None),
        };
        if let Some((found, wanted)) = sort.zip(shape.sort()).filter(|(found, wanted)| found != wanted) {
            let position = entry.get("value").position.or(entry.get("cel").position);
            source
                .fault(position, format_args!("this is {}, but the path leads to {}", found.name(), wanted.name()))?;
        }
        Some(Self { path, operations, content, when, overwrites })
    }

    pub fn fill(&self, object: &mut Value, old: Option<&Value>, variables: &Variables) {
        let owned = |way: Vec<Step<'_>>| way.into_iter().map(Into::into).collect::<Vec<Segment>>();
        let due = self.due(object, old, variables).into_iter();
        let values: Vec<_> = due.filter_map(|(way, value)| Some((owned(way), value.ok()?))).collect();
        for (way, value) in values {
            if let Some(holder) = object.follow_mut(&way) {
                holder.set(self.field(), value);
            }
        }
    }

    /// Tells where the default is missing from an object that should have got it.
    pub fn report(&self, object: Cursor<'_>, variables: &Variables) {
        let old = object.is_update().then(|| object.old_value());
        for (way, result) in self.due(object.value(), old, variables) {
            let holder = way.iter().fold(object, |place, step| match *step {
                Step::Field(name) => place.member(name),
                Step::Key(name) => place.key(name),
                Step::Index(index) => place.item(index),
            });
            let is_key = matches!(self.path.moves.last(), Some(Move::Key(_)));
            let place = if is_key { holder.key(self.field()) } else { holder.member(self.field()) };
            match result {
                // Decoding a built-in kind unsets a zero value.
                Ok(value) if self.overwrites || self.is_fixed() || is_zero(&value) => {}
                Ok(_) => place.rule(&UNSET_DEFAULT, |it| it.warn("has not got the default that the pack computes")),
                Err(error) => place.rule(&DEFAULT, |place| match error {
                    _ if is_limit(&error) => place.doubt(format_args!("cannot be given its default: {error}")),
                    _ if holder.hides_value() || place.hides_value() => {
                        place.missing("cannot be given its default, which ends in an error");
                    }
                    _ => place.missing(format_args!("cannot be given its default, which ends in an error: {error}")),
                }),
            }
        }
    }

    fn field(&self) -> &str {
        self.path.moves.last().and_then(Move::name).unwrap_or_default()
    }

    fn is_fixed(&self) -> bool {
        matches!(self.content, Content::Fixed(_)) && self.when.is_none()
    }

    /// Past a limit, that is all it gives: the default is set everywhere or nowhere.
    fn due<'a>(&'a self, object: &'a Value, old: Option<&'a Value>, variables: &'a Variables) -> Vec<Due<'a>> {
        let mut holders = Vec::new();
        if let Some((_, way)) = self.path.moves.split_last().filter(|_| self.operations.include(old.is_some())) {
            self.find_holders(way, object, &mut Vec::new(), &mut holders);
        }
        if holders.is_empty() {
            return Vec::new();
        }
        let arena = Arena::default();
        let (mut session, mut budget) = (TypedSession::new(variables, &arena), Budget::for_object());
        let (mut due, mut bytes) = (Vec::new(), 0);
        for Holder { value, way, index } in &holders {
            let bindings =
                [("self", *value), ("index", index), ("object", object), ("oldObject", old.unwrap_or(Value::absent()))];
            let Some(result) = self.compute(&bindings, &mut session, &mut budget).transpose() else { continue };
            bytes += result.as_ref().map_or(0, |value| value.rough_size() + self.field().len());
            match result {
                _ if bytes > MOST_BYTES => return vec![(way.clone(), Err(EvalError::TooLarge))],
                Err(error) if is_limit(&error) => return vec![(way.clone(), Err(error))],
                _ => due.push((way.clone(), result)),
            }
        }
        due
    }

    /// `None` where there is nothing to set.
    fn compute<'a>(
        &'a self,
        bindings: &[(&str, &'a Value)],
        session: &mut TypedSession<'a>,
        budget: &mut Budget,
    ) -> Result<Option<Value>, EvalError> {
        match self.when.as_ref().map(|when| session.evaluate(&when.program, bindings, budget)).transpose()? {
            None | Some(Output::Bool(true)) => {}
            Some(Output::Bool(false)) => return Ok(None),
            Some(_) => return Err(EvalError::Failed("`when` yields neither true nor false".into())),
        }
        let value = match &self.content {
            Content::Fixed(value) => value.clone(),
            Content::Computed(expression) => session.evaluate_to_json(&expression.program, bindings, budget)?,
        };
        Ok(Some(value).filter(|value| !value.is_null()))
    }

    fn find_holders<'a>(
        &self,
        moves: &'a [Move],
        value: &'a Value,
        way: &mut Vec<Step<'a>>,
        found: &mut Vec<Holder<'a>>,
    ) {
        let Some((step, rest)) = moves.split_first() else {
            if value.is_set() && value.as_map().is_some() && (self.overwrites || is_missing(value.get(self.field()))) {
                let index = way.iter().rev().find_map(|step| if let Step::Index(it) = step { Some(*it) } else { None });
                let index = index.and_then(|it| i64::try_from(it).ok()).map_or_else(Value::null, Value::from);
                found.push(Holder { value, way: way.clone(), index });
            }
            return;
        };
        let mut enter = |step, below| {
            way.push(step);
            self.find_holders(rest, below, way, found);
            way.pop();
        };
        match step {
            Move::Field(name) => enter(Step::Field(name), value.get(name)),
            Move::Key(name) => enter(Step::Key(name), value.get(name)),
            Move::Each(..) => {
                value.items().iter().enumerate().for_each(|(index, item)| enter(Step::Index(index), item));
                value.entries().for_each(|(key, entry)| enter(Step::Key(key), entry));
            }
        }
    }
}

fn is_missing(value: &Value) -> bool {
    !value.is_set() || value.is_null()
}

fn is_zero(value: &Value) -> bool {
    value.is_empty() && value.int() == 0 && !value.bool()
}

fn unfit(path: &RulePath, has_status: Option<bool>) -> Option<&'static str> {
    let leads_to = |names: &&[&str]| path.moves.iter().map(Move::name).eq(names.iter().copied().map(Some));
    if path.moves.last().and_then(Move::name).is_none() {
        Some("the path of a default ends in a field or a key")
    } else if IDENTITY.iter().any(leads_to) {
        Some("a default cannot change which object is written")
    } else if path.starts_with("status") && has_status == Some(true) {
        Some("defaults are set on writes to the object itself, which cannot change this kind's status")
    } else {
        None
    }
}

fn fixed(value: &Value, shape: Shape<'_>, source: &mut Source<'_>) -> Option<Content> {
    if let Shape::Custom(schema) = shape {
        let write = Write { cluster: &Cluster::new(Release::NEWEST), old: None, subresource: Subresource::None };
        let outcome = pipeline::review(value, write, false, &|it| DefaultChecker::check_fields(schema, it));
        if let Some(cause) = outcome.causes.first() {
            source.fault(value.position, format_args!("`value` {}", cause.message))?;
        }
    }
    let mut value = value.clone();
    value.detach();
    Some(Content::Fixed(value))
}

/// What a value of this type is as JSON, if that is known.
fn sort_of(result: &Type) -> Option<Sort> {
    match result {
        Type::String | Type::Bytes | Type::Duration | Type::Timestamp => Some(Sort::Text),
        Type::Int | Type::Uint | Type::Double => Some(Sort::Number),
        Type::Bool => Some(Sort::Flag),
        Type::List(_) => Some(Sort::List),
        Type::Map(..) | Type::Object(_) => Some(Sort::Object),
        _ => None,
    }
}
