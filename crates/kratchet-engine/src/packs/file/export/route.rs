//! The CEL that visits each value at a rule's path in a policy's plain JSON, with the old value that matches it.

use kratchet_cel::{is_identifier, quote};
use kratchet_syntax::Text;

use crate::packs::file::path::{Move, Sort};

/// A place that may hold nothing.
#[derive(Clone)]
pub(super) struct Place {
    /// An error if it is missing.
    pub value: String,
    /// `None` if `value` cannot be missing, but at most null.
    optional: Option<String>,
}

/// What stands around the test of one value.
enum Layer {
    /// Where this holds, there is nothing to test.
    Unless(String),
    /// Each of a range, under these names.
    Each { range: String, names: String },
}

pub(super) struct Route {
    /// From the outermost.
    layers: Vec<Layer>,
    pub new: Place,
    pub old: Place,
}

impl Place {
    pub fn at(value: impl Into<String>) -> Self {
        Self { value: value.into(), optional: None }
    }

    pub fn or_null(&self) -> String {
        self.optional.as_ref().map_or_else(|| self.value.clone(), |optional| format!("{optional}.orValue(null)"))
    }

    fn field(&self, name: &str) -> Self {
        if is_identifier(name) { self.below(".", name, "") } else { self.index(&quote(name)) }
    }

    fn index(&self, key: &str) -> Self {
        self.below("[", key, "]")
    }

    fn below(&self, open: &str, step: &str, close: &str) -> Self {
        let optional = format!("{}{open}?{step}{close}", self.as_optional());
        Self { value: format!("{}{open}{step}{close}", self.value), optional: Some(optional) }
    }

    fn as_optional(&self) -> &str {
        self.optional.as_ref().unwrap_or(&self.value)
    }

    fn is_absent(&self) -> String {
        format!("{} == null", self.or_null())
    }

    fn is_scalar(&self) -> String {
        format!("type({0}) != list && type({0}) != map", self.or_null())
    }

    fn items(&self) -> String {
        format!("({} ? [] : {})", self.is_absent(), self.value)
    }

    /// The last of its items that has the same keys as this one.
    fn namesake(&self, item: &Self, keys: &[Text]) -> Self {
        let other = Self::at("other");
        let is_same = |key: &Text| format!("{} == {}", other.field(key).as_optional(), item.field(key).as_optional());
        let matches =
            format!("{}.filter(other, {})", self.items(), keys.iter().map(is_same).collect::<Vec<_>>().join(" && "));
        Self::at(format!("[{matches}].map(same, same[?size(same) - 1].orValue(null))[0]"))
    }
}

impl Route {
    /// Only a route that `needs_old` asks for the index in a list, which older releases cannot.
    pub fn new(root: &str, moves: &[Move], needs_old: bool) -> Self {
        let mut route = Self { layers: Vec::new(), new: Place::at(root), old: Place::at("oldObject") };
        let mut depth = 0;
        for step in moves {
            (route.new, route.old) = match step {
                Move::Field(name) | Move::Key(name) => (route.new.field(name), route.old.field(name)),
                Move::Each(keys, sort) => {
                    depth += 1;
                    route.enter(keys, *sort, depth, needs_old)
                }
            };
        }
        if !moves.is_empty() {
            route.skip_if(route.new.is_absent());
        }
        route
    }

    /// Gives the new and the old item or entry.
    fn enter(&mut self, keys: &[Text], sort: Option<Sort>, depth: usize, needs_old: bool) -> (Place, Place) {
        let (key, item) = (format!("key{depth}"), Place::at(format!("item{depth}")));
        let range = self.new.value.clone();
        let (names, new, old) = match sort {
            Some(Sort::List) if !keys.is_empty() => (item.value.clone(), item.clone(), self.old.namesake(&item, keys)),
            Some(Sort::List) if !needs_old => (item.value.clone(), item, Place::at("null")),
            Some(Sort::Object) => (key.clone(), Place::at(format!("{range}[{key}]")), self.old.index(&key)),
            _ => (format!("{key}, {}", item.value), item, self.old.index(&key)),
        };
        self.skip_if(if sort.is_some() { self.new.is_absent() } else { self.new.is_scalar() });
        self.each(range, &names);
        (new, old)
    }

    pub fn skip_if(&mut self, condition: String) {
        self.layers.push(Layer::Unless(condition));
    }

    pub fn each(&mut self, range: String, names: &str) {
        self.layers.push(Layer::Each { range, names: names.into() });
    }

    /// Whether the test holds for each value. The result can stand beside `||`.
    pub fn all(&self, test: String) -> String {
        // A policy takes only what is sure to be a bool.
        let test = if self.layers.is_empty() { format!("false || {test}") } else { test };
        self.layers.iter().rev().fold(test, |inner, layer| match layer {
            Layer::Unless(condition) => format!("{condition} || {inner}"),
            Layer::Each { range, names } => format!("{range}.all({names}, {inner})"),
        })
    }

    /// The text for the first value that has one, or else an empty one.
    pub fn first(&self, text: String) -> String {
        self.layers.iter().rev().fold(text, |inner, layer| match layer {
            Layer::Unless(condition) => format!("{condition} ? \"\" : {inner}"),
            Layer::Each { range, names } => {
                let each = if names.contains(',') { "transformList" } else { "map" };
                format!("{range}.{each}({names}, {inner}).filter(text, text != \"\")[?0].orValue(\"\")")
            }
        })
    }

    /// Whether the old object has the value at its path, under any index. `moves` are those of this route.
    pub fn is_in_old_list(&self, moves: &[Move]) -> String {
        let (mut old, mut depth, mut open) = (Place::at("oldObject"), 0, Vec::new());
        for step in moves {
            depth += usize::from(step.name().is_none());
            let (key, item) = (format!("key{depth}"), format!("old{depth}"));
            old = match step {
                Move::Field(name) | Move::Key(name) => old.field(name),
                Move::Each(_, Some(Sort::Object)) => old.index(&key),
                Move::Each(_, Some(_)) => {
                    open.push(format!("{}.exists({item}, ", old.items()));
                    Place::at(item)
                }
                Move::Each(_, None) => {
                    let is_same_place = format!("(type({key}) == int ? type(place) == int : dyn(place) == {key})");
                    open.push(format!(
                        "!({}) && {}.exists(place, {item}, {is_same_place} && ",
                        old.is_scalar(),
                        old.value
                    ));
                    Place::at(item)
                }
            };
        }
        format!("{}{} == {}{}", open.concat(), old.or_null(), self.new.value, ")".repeat(open.len()))
    }
}
