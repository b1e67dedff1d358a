//! What a value holds, borrowed, to match on.

use super::{Data, Map, Value};

#[derive(Clone, Copy, Debug)]
pub enum View<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(&'a str),
    List(&'a [Value]),
    Map(&'a Map),
}

/// A [`View`] whose collections can be changed. A scalar changes by [`Value::assign`].
#[derive(Debug)]
pub enum ViewMut<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(&'a str),
    List(&'a mut Vec<Value>),
    Map(&'a mut Map),
}

impl Value {
    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        match &self.data {
            Data::Null => View::Null,
            Data::Bool(flag) => View::Bool(*flag),
            Data::Int(number) => View::Int(*number),
            Data::Float(number) => View::Float(*number),
            Data::Str(text) => View::Str(text),
            Data::List(items) => View::List(items),
            Data::Map(map) => View::Map(map),
        }
    }

    #[inline(always)]
    pub fn view_mut(&mut self) -> ViewMut<'_> {
        match &mut self.data {
            Data::Null => ViewMut::Null,
            Data::Bool(flag) => ViewMut::Bool(*flag),
            Data::Int(number) => ViewMut::Int(*number),
            Data::Float(number) => ViewMut::Float(*number),
            Data::Str(text) => ViewMut::Str(text),
            Data::List(items) => ViewMut::List(items),
            Data::Map(map) => ViewMut::Map(map),
        }
    }
}
