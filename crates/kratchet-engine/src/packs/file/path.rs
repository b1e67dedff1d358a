//! The path of a rule, such as `spec.peers[*].ip` or `metadata.labels['example.com/tier']`.

use kratchet_catalog::{Node, shapes};
use kratchet_core::{Cursor, Layout, Merge, Scalar, did_you_mean};
use kratchet_crd::{Additional, Schema};
use kratchet_syntax::{Step, Text, Value};
use rustc_hash::FxHashMap;

use super::source::Source;

/// What a CRD or a descriptor says of a place.
#[derive(Clone, Copy)]
pub(super) enum Shape<'a> {
    Custom(&'a Schema),
    BuiltIn(&'static Node),
    Unknown,
}

/// The kinds of value that checks tell apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Text,
    Number,
    Flag,
    List,
    Object,
}

#[derive(Clone)]
pub(super) enum Move {
    Field(Text),
    Key(Text),
    /// Every item or entry of what has this sort. Old items are matched by these keys, or else by index.
    Each(Vec<Text>, Option<Sort>),
}

pub(super) struct RulePath {
    pub text: String,
    pub moves: Vec<Move>,
    /// It leads through a list whose items are known to have no identity.
    pub crosses_plain_list: bool,
}

/// What is wrong with a path, and at which byte.
type Fault = (usize, String);

impl RulePath {
    /// Reads the path under this key, which may be missing. Also gives the shape that it leads to.
    pub fn load<'a>(entry: &Value, key: &str, from: Shape<'a>, source: &mut Source<'_>) -> Option<(Self, Shape<'a>)> {
        Self::parse(source.text(entry, key).unwrap_or_default(), from)
            .map_err(|(offset, why)| source.fault(source.position_in(entry.get(key), offset), why))
            .ok()
    }

    fn parse<'a>(text: &str, mut shape: Shape<'a>) -> Result<(Self, Shape<'a>), Fault> {
        let mut path = Self { text: text.into(), moves: Vec::new(), crosses_plain_list: false };
        let mut rest = if text == "." { "" } else { text };
        while !rest.is_empty() {
            let offset = text.len() - rest.len();
            let place = if offset == 0 { "the object" } else { &text[..offset] };
            let syntax = || (offset, "a path is written like spec.peers[*].ip or metadata.labels['a/b']".to_owned());
            let step = next_move(&mut rest, offset == 0).ok_or_else(syntax)?;
            let (step, below) = shape.follow(step).map_err(|why| (offset, format!("{place} {why}")))?;
            path.crosses_plain_list |= matches!(&step, Move::Each(keys, Some(Sort::List)) if keys.is_empty());
            path.moves.push(step);
            shape = below;
        }
        Ok((path, shape))
    }

    pub fn starts_with(&self, field: &str) -> bool {
        self.moves.first().and_then(Move::name) == Some(field)
    }

    /// Where a path without `[*]` leads, whether or not there is a value.
    pub fn follow<'a>(&'a self, start: Cursor<'a>) -> Cursor<'a> {
        self.moves.iter().fold(start, |place, step| match step {
            Move::Field(name) => place.member(name),
            Move::Key(name) => place.key(name),
            Move::Each(..) => place,
        })
    }

    /// The shape of what holds the last step.
    pub fn holder<'a>(&self, root: Shape<'a>) -> Shape<'a> {
        let way = self.moves.split_last().map_or(&[][..], |(_, way)| way);
        way.iter().fold(root, |shape, step| shape.follow(step.clone()).map_or(Shape::Unknown, |(_, below)| below))
    }

    /// Visits each value at this path that is there and not null.
    pub fn visit<'a>(&'a self, object: Cursor<'a>, visit: &mut dyn FnMut(Cursor<'a>)) {
        walk(&self.moves, object, visit);
    }
}

impl Move {
    pub fn name(&self) -> Option<&str> {
        if let Self::Field(name) | Self::Key(name) = self { Some(name) } else { None }
    }
}

fn next_move(rest: &mut &str, is_first: bool) -> Option<Move> {
    if let Some(after) = rest.strip_prefix("[*]") {
        *rest = after;
        return Some(Move::Each(Vec::new(), None));
    }
    if let Some(quoted) = rest.strip_prefix("['") {
        let key;
        (key, *rest) = quoted.split_once("']")?;
        return Some(Move::Key(key.into()));
    }
    let start = rest.strip_prefix('.').or(is_first.then_some(*rest))?;
    let name;
    (name, *rest) = start.split_at(start.find(['.', '[']).unwrap_or(start.len()));
    (!name.is_empty() && !name.contains([' ', '*', ']'])).then(|| Move::Field(name.into()))
}

fn walk<'a>(moves: &'a [Move], place: Cursor<'a>, visit: &mut dyn FnMut(Cursor<'a>)) {
    if !place.is_set() || place.value().is_null() {
        return;
    }
    match moves.split_first() {
        None => visit(place),
        Some((Move::Field(name), rest)) => walk(rest, place.member(name), visit),
        Some((Move::Key(name), rest)) => walk(rest, place.key(name), visit),
        Some((Move::Each(keys, _), rest)) if keys.is_empty() || place.is_create() => {
            place.items().chain(place.entries().map(|(_, entry)| entry)).for_each(|it| walk(rest, it, visit));
        }
        Some((Move::Each(keys, _), rest)) => {
            let identity = |item: &'a Value| keys.iter().map(|key| item.get(key)).collect::<Vec<_>>();
            let old: FxHashMap<_, _> = place.old_value().items().iter().map(|item| (identity(item), item)).collect();
            for (index, item) in place.value().items().iter().enumerate() {
                let old = old.get(&identity(item)).copied().unwrap_or(Value::absent());
                walk(rest, place.child(Step::Index(index), item, Some(old)), visit);
            }
        }
    }
}

impl<'a> Shape<'a> {
    fn merge(self) -> Merge<'a> {
        match self {
            Self::Custom(schema) => schema.merge(),
            Self::BuiltIn(node) => node.merge(),
            Self::Unknown => Merge::Untyped,
        }
    }

    /// `None` where several are possible.
    pub fn sort(self) -> Option<Sort> {
        match self.merge() {
            Merge::Scalar(Scalar::String) => Some(Sort::Text),
            Merge::Scalar(Scalar::Number) => Some(Sort::Number),
            Merge::Scalar(Scalar::Boolean) => Some(Sort::Flag),
            Merge::Scalar(Scalar::Any) | Merge::Untyped | Merge::Opaque => None,
            Merge::Fields | Merge::AtomicMap => Some(Sort::Object),
            Merge::AtomicList | Merge::Set | Merge::Keyed(_) => Some(Sort::List),
        }
    }

    /// The items of a list, or the values of a map.
    fn contents(self) -> Option<Self> {
        match self {
            Self::Custom(schema) => schema.items.as_deref().or(schema.values()).map(Self::Custom),
            Self::BuiltIn(Node {
                shape: kratchet_catalog::Shape::List(node) | kratchet_catalog::Shape::Map(node),
                ..
            }) => Some(Self::BuiltIn(node)),
            _ => None,
        }
    }

    fn takes_anything(self) -> bool {
        let is_open =
            |schema: &Schema| schema.preserves_unknown_fields || matches!(schema.additional, Additional::Flag(true));
        matches!(self.merge(), Merge::Untyped | Merge::Opaque)
            || matches!(self, Self::Custom(schema) if is_open(schema))
    }

    fn fields(self) -> Vec<(&'a str, Self)> {
        static METADATA: Node = Node::of(kratchet_catalog::Shape::Struct(&shapes::meta_v1_ObjectMeta));
        static TEXT: Node = Node::of(kratchet_catalog::Shape::String);
        match self {
            Self::Custom(schema) => {
                let implicit = [("metadata", &METADATA), ("apiVersion", &TEXT), ("kind", &TEXT)].into_iter();
                let implicit = implicit.filter(|_| schema.is_resource).map(|(name, node)| (name, Self::BuiltIn(node)));
                implicit.chain(schema.properties.iter().map(|(name, it)| (name.as_str(), Self::Custom(it)))).collect()
            }
            Self::BuiltIn(Node { shape: kratchet_catalog::Shape::Struct(shape), .. }) => {
                shape.fields.iter().rev().map(|field| (field.name, Self::BuiltIn(&field.node))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The error continues the name of this place.
    fn follow(self, step: Move) -> Result<(Move, Self), String> {
        let anything = self.takes_anything().then_some(Self::Unknown);
        let (Move::Field(name) | Move::Key(name)) = &step else {
            let keys = if let Merge::Keyed(keys) = self.merge() { keys } else { Vec::new() };
            let below = self.contents().or(anything).ok_or("is no list or map, so [*] does not apply")?;
            return Ok((Move::Each(keys.iter().map(|key| key.name.into()).collect(), self.sort()), below));
        };
        if self.sort() == Some(Sort::List) {
            return Err("is a list; write [*] after it".into());
        }
        let fields = self.fields();
        match (fields.iter().find(|field| field.0 == name.as_str()), self.contents(), anything) {
            (Some((_, below)), ..) => Ok((Move::Field(name.clone()), *below)),
            (None, Some(values), _) => Ok((Move::Key(name.clone()), values)),
            (None, None, Some(unknown)) => Ok((step, unknown)),
            _ => Err(format!("has no field {name:?}{}", did_you_mean(name, fields.iter().map(|field| field.0)))),
        }
    }
}

impl Sort {
    pub fn of(value: &Value) -> Self {
        match value.view() {
            kratchet_syntax::View::Str(_) => Self::Text,
            kratchet_syntax::View::Int(_) | kratchet_syntax::View::Float(_) => Self::Number,
            kratchet_syntax::View::Bool(_) => Self::Flag,
            kratchet_syntax::View::List(_) => Self::List,
            kratchet_syntax::View::Map(_) | kratchet_syntax::View::Null => Self::Object,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "a string",
            Self::Number => "a number",
            Self::Flag => "a boolean",
            Self::List => "a list",
            Self::Object => "an object",
        }
    }
}
