//! The JSON tree that every stage works on.

mod convert;
mod difference;
mod map;
mod position;
mod size;
mod spares;
mod tags;
mod view;

pub use difference::Difference;
pub use map::{Map, is_same_name};
pub(crate) use map::{MapBuilder, Room};
pub use position::Position;
pub use size::Escapes;
pub use tags::Tags;
pub use view::{View, ViewMut};

/// A string that is stored inline when it is short, as nearly all keys and values are.
pub type Text = compact_str::CompactString;

/// Fills an empty text where it lies. As a function of its own it writes whole words, and nothing is copied after it.
#[inline(never)]
fn write_text(empty: &mut Text, text: &str) {
    debug_assert!(!empty.is_heap_allocated());
    // The test tells the compiler that there is nothing to free.
    if !empty.is_heap_allocated() {
        *empty = Text::new(text);
    }
}

/// How a value is stored, which no other crate knows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Data {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(Text),
    List(Vec<Value>),
    Map(Map),
}

/// A JSON value with its position.
///
/// A field that Go cannot tell from a missing one (`hostNetwork: false`, `name: ""`) is *unset* by decoding. It
/// then compares, iterates and prints as missing, but stays in the tree so that a cause can point at its line.
#[derive(Clone, Debug)]
pub struct Value {
    pub(crate) data: Data,
    pub position: Position,
    is_set: bool,
}

static ABSENT: Value = Value::ABSENT;

impl Value {
    const ABSENT: Self = Self::blank(false);

    const fn blank(is_set: bool) -> Self {
        Self { data: Data::Null, position: Position::NONE, is_set }
    }

    /// A set value with this content, written at this position.
    #[inline]
    pub fn new(content: impl Into<Self>, position: Position) -> Self {
        Self::of(content.into().data, position)
    }

    #[inline]
    pub(crate) const fn of(data: Data, position: Position) -> Self {
        Self { data, position, is_set: true }
    }

    /// A number that stays a float even if it is whole.
    pub const fn float(number: f64) -> Self {
        Self::of(Data::Float(number), Position::NONE)
    }

    /// What [`get`](Self::get) returns for a missing field.
    pub fn absent() -> &'static Self {
        &ABSENT
    }

    pub const fn null() -> Self {
        Self::of(Data::Null, Position::NONE)
    }

    pub const fn empty_map() -> Self {
        Self::of(Data::Map(Map::new()), Position::NONE)
    }

    /// Whether the value is there: a non-nil pointer, or a plain field that is not its zero value.
    #[inline]
    pub fn is_set(&self) -> bool {
        self.is_set
    }

    /// Changes the content, but neither the position nor whether it is set.
    #[inline]
    pub fn assign(&mut self, content: impl Into<Self>) {
        self.data = content.into().data;
    }

    pub fn unset(&mut self) {
        self.is_set = false;
    }

    #[inline]
    pub fn if_set(&self) -> Option<&Self> {
        self.is_set.then_some(self)
    }

    /// Whether it is missing or `null`. An empty list that was written out is neither, like a non-nil slice.
    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    /// Whether it is a list or a map.
    #[inline]
    pub fn is_collection(&self) -> bool {
        matches!(self.data, Data::List(_) | Data::Map(_))
    }

    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        if let Data::Str(text) = &self.data { Some(text) } else { None }
    }

    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        if let Data::Int(number) = self.data { Some(number) } else { None }
    }

    /// Any number.
    pub fn as_float(&self) -> Option<f64> {
        match self.data {
            Data::Int(number) => Some(number as f64),
            Data::Float(number) => Some(number),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Data::Bool(flag) = self.data { Some(flag) } else { None }
    }

    #[inline]
    pub fn as_list(&self) -> Option<&[Self]> {
        if let Data::List(items) = &self.data { Some(items) } else { None }
    }

    pub fn as_list_mut(&mut self) -> Option<&mut Vec<Self>> {
        if let Data::List(items) = &mut self.data { Some(items) } else { None }
    }

    #[inline]
    pub fn as_map(&self) -> Option<&Map> {
        if let Data::Map(map) = &self.data { Some(map) } else { None }
    }

    #[inline]
    pub fn as_map_mut(&mut self) -> Option<&mut Map> {
        if let Data::Map(map) = &mut self.data { Some(map) } else { None }
    }

    /// The string, or Go's zero value. `int`, `bool`, `items` and `entries` fall back likewise.
    #[inline]
    pub fn str(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    #[inline]
    pub fn int(&self) -> i64 {
        self.as_int().unwrap_or_default()
    }

    pub fn bool(&self) -> bool {
        self.as_bool().unwrap_or_default()
    }

    #[inline]
    pub fn items(&self) -> &[Self] {
        self.as_list().unwrap_or_default()
    }

    #[inline]
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.as_map().unwrap_or(Map::empty()).iter()
    }

    pub fn into_entries(self) -> impl Iterator<Item = (Text, Self)> {
        if let Data::Map(map) = self.data { map } else { Map::new() }.into_entries()
    }

    /// The bytes of a string, the items of a list or the entries of a map.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.data {
            Data::Str(text) => text.len(),
            Data::List(items) => items.len(),
            Data::Map(map) => map.len(),
            _ => 0,
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.as_map().map_or_else(|| self.len() == 0, Map::is_empty)
    }

    /// The field, or an unset null; so lookups chain.
    #[inline(always)]
    pub fn get(&self, key: &str) -> &Self {
        self.as_map().and_then(|map| map.written(key)).unwrap_or(&ABSENT)
    }

    #[inline(always)]
    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_set
    }

    /// The field if it is set.
    #[inline(always)]
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        self.as_map_mut()?.get_mut(key)
    }

    /// The items of the list in this field.
    #[inline]
    pub fn items_mut(&mut self, key: &str) -> &mut [Self] {
        self.get_mut(key).and_then(Self::as_list_mut).map(Vec::as_mut_slice).unwrap_or_default()
    }

    /// The object in this field, made if it is missing.
    #[inline(never)]
    pub fn child(&mut self, key: &str) -> &mut Self {
        let child = self.make_map().slot(key);
        child.make_map();
        child
    }

    /// Sets a field; where it was written stays its position.
    #[inline]
    pub fn set(&mut self, key: &str, value: impl Into<Self>) {
        let (slot, value) = (self.slot(key), value.into());
        *slot = Self { position: value.position.or(slot.position), ..value };
    }

    /// Sets a field unless it is set.
    #[inline]
    pub fn default(&mut self, key: &str, value: impl Into<Self>) {
        let slot = self.slot(key);
        if !slot.is_set {
            *slot = Self { position: slot.position, ..value.into() };
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, key: &str) -> Option<Self> {
        self.as_map_mut()?.remove(key)
    }

    /// Makes a field what it is in `source`, missing included.
    pub fn copy_field(&mut self, key: &str, source: &Self) {
        match source.get(key).if_set() {
            Some(value) => self.set(key, value.clone()),
            None => drop(self.remove(key)),
        }
    }

    /// Appends to the list in this field, made if it is missing.
    pub fn push(&mut self, key: &str, item: impl Into<Self>) {
        let slot = self.slot(key);
        slot.is_set = true;
        match &mut slot.data {
            Data::List(items) => items.push(item.into()),
            other => *other = Data::List(vec![item.into()]),
        }
    }

    /// A copy without positions, with room for defaults. It is quicker to make than a clone, but larger to keep.
    #[inline(always)]
    pub fn working_copy(&self) -> Self {
        #[inline(never)]
        fn of_items(items: &[Value]) -> Vec<Value> {
            items.iter().map(Value::working_copy).collect()
        }
        let data = match &self.data {
            Data::Str(text) => Data::Str(text.clone()),
            Data::List(items) => Data::List(of_items(items)),
            Data::Map(map) => Data::Map(map.working_copy()),
            scalar => scalar.clone(),
        };
        Self { data, position: Position::NONE, is_set: self.is_set }
    }

    /// The same value after [`Self::detach`].
    pub fn detached(mut self) -> Self {
        self.detach();
        self
    }

    /// Forgets all positions, for a value that comes from another document than the one being judged.
    pub fn detach(&mut self) {
        self.position = Position::NONE;
        match &mut self.data {
            Data::List(items) => items.iter_mut().for_each(Self::detach),
            Data::Map(map) => map.written_mut().for_each(|(_, value)| value.detach()),
            _ => {}
        }
    }

    /// The type as a message names it.
    pub fn type_name(&self) -> &'static str {
        match self.data {
            Data::Null => "null",
            Data::Bool(_) => "a boolean",
            Data::Int(_) | Data::Float(_) => "a number",
            Data::Str(_) => "a string",
            Data::List(_) => "a list",
            Data::Map(_) => "an object",
        }
    }

    /// Gives content to a reader's null.
    #[inline(always)]
    pub(crate) fn fill(&mut self, data: Data) {
        debug_assert!(self.is_null());
        // The test tells the compiler that there is nothing to free.
        if self.is_null() {
            self.data = data;
        }
    }

    #[inline(always)]
    pub(crate) fn fill_with_text(&mut self, text: &str) {
        self.fill(const { Data::Str(Text::const_new("")) });
        if let Data::Str(empty) = &mut self.data {
            write_text(empty, text);
        }
    }

    /// Adds a null to a reader's list, to be filled in its final place.
    #[inline(always)]
    pub(crate) fn next_item(&mut self) -> &mut Self {
        loop {
            match self.data {
                Data::List(ref mut items) => return items.push_mut(const { Self::null() }),
                _ => self.data = Data::List(Vec::with_capacity(5)),
            }
        }
    }

    #[inline(always)]
    fn make_map(&mut self) -> &mut Map {
        self.is_set = true;
        loop {
            match self.data {
                Data::Map(ref mut map) => return map,
                _ => self.data = Data::Map(Map::new()),
            }
        }
    }

    #[inline(never)]
    fn slot(&mut self, key: &str) -> &mut Self {
        self.make_map().slot(key)
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (&self.data, &other.data) {
            _ if !(self.is_set && other.is_set) => self.is_set == other.is_set,
            (Data::Str(own), Data::Str(its)) => is_same_name(own, its),
            (own, its) => own == its,
        }
    }
}

// The reader refuses NaN, so every value equals itself.
impl Eq for Value {}

impl std::hash::Hash for Value {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        use std::hash::BuildHasher;
        match self.if_set().map(|value| &value.data) {
            None | Some(Data::Null) => {}
            Some(Data::Bool(flag)) => flag.hash(state),
            Some(Data::Int(number)) => number.hash(state),
            Some(Data::Float(number)) => (number + 0.0).to_bits().hash(state),
            Some(Data::Str(text)) => text.hash(state),
            Some(Data::List(items)) => items.hash(state),
            // A sum, so that the order of keys does not count.
            Some(Data::Map(map)) => map
                .iter()
                .fold(0u64, |sum, entry| sum.wrapping_add(rustc_hash::FxBuildHasher.hash_one(entry)))
                .hash(state),
        }
    }
}
