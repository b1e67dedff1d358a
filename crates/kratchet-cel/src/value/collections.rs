//! Lists and maps, whether they stand in the input or an expression has built them.

use kratchet_syntax::{Value, View};

use super::{Fault, Focus, Outcome, Run, Val};
use crate::escape::escape;
use crate::types::{ListType, Schema, Shape};

#[derive(Clone, Copy)]
pub(crate) enum List<'a> {
    Built(&'a [Val<'a>]),
    Input(&'a Value, &'a Schema),
    /// The sum of a set or map list and another list, which is again of that type.
    Merged(&'a (&'a [Val<'a>], &'a ListType)),
}

impl<'a> List<'a> {
    pub fn len(self) -> usize {
        match self {
            Self::Built(items) | Self::Merged(&(items, _)) => items.len(),
            Self::Input(list, _) => list.items().len(),
        }
    }

    #[inline]
    pub fn get(self, run: &Run<'a>, index: usize) -> Outcome<'a> {
        let item = match self {
            Self::Built(items) | Self::Merged(&(items, _)) => items.get(index).copied().map(Ok),
            Self::Input(list, schema) => list.items().get(index).map(|it| Val::of_input(run, it, schema.element())),
        };
        item.unwrap_or_else(|| Err(run.fail(format_args!("the list has no item {index}"))))
    }

    pub fn iter(self, run: &Run<'a>) -> impl DoubleEndedIterator<Item = Outcome<'a>> + ExactSizeIterator {
        (0..self.len()).map(move |index| self.get(run, index))
    }

    pub fn to_vec(self, run: &Run<'a>) -> Outcome<'a, Vec<Val<'a>>> {
        run.work(self.len()).and_then(|()| self.iter(run).collect())
    }

    /// Whether a schema wraps it, as in a CRD's rules. Such lists and maps are stricter about types.
    pub fn is_wrapped(self) -> bool {
        match self {
            Self::Built(_) => false,
            Self::Input(_, schema) => !schema.is_json(),
            Self::Merged(_) => true,
        }
    }

    pub fn list_type(self) -> &'a ListType {
        match self {
            Self::Merged((_, list_type)) => list_type,
            Self::Input(_, schema) if let Shape::List(_, list_type) = schema.shape() => list_type,
            _ => &ListType::Atomic,
        }
    }
}

/// A scalar in a form that can be sorted and hashed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Key<'a> {
    Null,
    Bool(bool),
    Integer(i128),
    Double(u64),
    Str(&'a str),
    Duration(i64),
    Timestamp(i128),
    TypeName(&'a str),
}

impl<'a> Key<'a> {
    /// Numbers of different types stay different.
    pub fn exact(value: Val<'a>) -> Option<Self> {
        Some(match value {
            Val::Null => Self::Null,
            Val::Bool(flag) => Self::Bool(flag),
            Val::Int(number) => Self::Integer(number.into()),
            Val::Uint(number) => Self::Integer(number.into()),
            Val::Double(number) => Self::Double((number + 0.0).to_bits()),
            Val::Str(text) => Self::Str(text),
            Val::Duration(nanos) => Self::Duration(nanos),
            Val::Timestamp(time) => Self::Timestamp(time.nanos()),
            Val::TypeName(name) => Self::TypeName(name),
            _ => return None,
        })
    }

    /// Equal numbers are one key.
    pub fn of(value: Val<'a>) -> Option<Self> {
        match value {
            Val::Double(number) if number.fract() == 0.0 && number.abs() < 1e20 => Some(Self::Integer(number as i128)),
            _ => Self::exact(value),
        }
    }

    pub fn of_json(value: &'a Value) -> Option<Self> {
        Self::exact(match value.view() {
            View::Null => Val::Null,
            View::Bool(flag) => Val::Bool(flag),
            View::Int(number) => Val::Int(number),
            View::Float(number) => Val::Double(number),
            View::Str(text) => Val::Str(text),
            View::List(_) | View::Map(_) => return None,
        })
    }
}

pub(crate) type Entry<'a> = (Val<'a>, Val<'a>);

#[derive(Clone, Copy)]
pub(crate) enum Map<'a> {
    /// Sorted by key.
    Built(&'a [Entry<'a>]),
    /// A map or an object.
    Input(&'a kratchet_syntax::Map, &'a Schema),
}

impl<'a> Map<'a> {
    /// Of entries with one key the last wins. A key that is no scalar equals no other, and is never found.
    pub fn build(run: &Run<'a>, mut entries: Vec<Entry<'a>>) -> Outcome<'a, Self> {
        if entries.iter().any(|(key, _)| matches!(key, Val::Bytes(_))) {
            return Err(Fault::Aborted("bytes cannot be the key of a map"));
        }
        entries.reverse();
        entries.sort_by_key(|(key, _)| Key::of(*key));
        entries.dedup_by(|left, right| Key::of(left.0).is_some_and(|key| Key::of(right.0) == Some(key)));
        run.keep_slice(&entries).map(Self::Built)
    }

    pub fn len(self) -> usize {
        match self {
            Self::Built(entries) => entries.len(),
            Self::Input(map, _) => map.len(),
        }
    }

    pub fn get(self, run: &Run<'a>, key: Val<'a>) -> Outcome<'a, Option<Val<'a>>> {
        match (self, key) {
            (Self::Built(entries), _) => {
                let index = entries.binary_search_by_key(&Key::of(key), |(key, _)| Key::of(*key));
                Ok(index.ok().filter(|_| Key::of(key).is_some()).map(|index| entries[index].1))
            }
            (Self::Input(map, schema), Val::Str(key)) => match schema.properties() {
                Some(properties) => properties.get(key).map_or(Ok(None), |it| property(run, map, it)),
                None => {
                    if matches!(schema.shape(), Shape::Json { is_followed: true }) {
                        run.focus.set(Some(Focus::Missing(map, key)));
                    }
                    map.get(key).map(|value| Val::of_input(run, value, schema.element())).transpose()
                }
            },
            (Self::Input(_, schema), _) if schema.is_json() => Ok(None),
            (Self::Input(..), _) => Err(Fault::NoOverload("the keys of this map are strings")),
        }
    }

    /// See [`List::is_wrapped`].
    pub fn is_wrapped(self) -> bool {
        matches!(self, Self::Input(_, schema) if !schema.is_json())
    }

    pub fn has(self, run: &Run<'a>, key: Val<'a>) -> Outcome<'a, bool> {
        match self.get(run, key) {
            Err(Fault::Unknown(unknown)) if unknown.is_present() => Ok(true),
            found => found.map(|found| found.is_some()),
        }
    }

    /// An object gives its declared properties, spelled as in expressions.
    pub fn entries(self, run: &Run<'a>) -> Outcome<'a, Vec<(Val<'a>, Outcome<'a>)>> {
        run.work(self.len())?;
        let (map, schema) = match self {
            Self::Built(entries) => return Ok(entries.iter().map(|(key, value)| (*key, Ok(*value))).collect()),
            Self::Input(map, schema) => (map, schema),
        };
        let (mut entries, focus) = (Vec::new(), run.focus.get());
        for (name, value) in map.iter() {
            match schema.properties().map(|properties| properties.by_name.get(name)) {
                None => entries.push((Val::Str(name), Val::of_input(run, value, schema.element()))),
                Some(None) => {}
                Some(Some(schema)) => {
                    let spelling = escape(name).map_or(Ok(Val::Str(name)), |it| run.string(&it))?;
                    entries.push((spelling, Val::of_input(run, value, schema)));
                }
            }
        }
        run.focus.set(focus);
        Ok(entries)
    }
}

/// A property that is null counts as missing.
#[inline]
pub(crate) fn property<'a>(
    run: &Run<'a>,
    object: &'a kratchet_syntax::Map,
    (name, schema): (&str, &'a Schema),
) -> Outcome<'a, Option<Val<'a>>> {
    let value = object.get(name).filter(|value| !matches!(value.view(), View::Null));
    value.map(|value| Val::of_input(run, value, schema)).transpose()
}
