//! What a finding says as data, so that nothing has to read its message.

use std::ops::Bound;

use kratchet_syntax::{Text, Value};

use crate::only_close;

/// What a place should have held.
#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    Choices(Vec<Value>),
    /// A number between these.
    Range(Bound<Value>, Bound<Value>),
    MultipleOf(f64),
    /// A string of a [`Format`](crate::Format), by its description.
    Format(&'static str),
    Pattern(String),
    Type(ValueType),
    /// The length of a string, or the number of items or entries.
    Length {
        least: Option<usize>,
        most: Option<usize>,
    },
    /// A name that the object around it has a field for, with the nearest one.
    KnownField {
        nearest: Option<Text>,
    },
    /// That this CEL expression is true.
    Expression(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    String,
    Boolean,
    Integer,
    Number,
    IntegerOrString,
    List,
    Object,
}

/// The one edit that mends a finding, at its path.
#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    Replace(Value),
    RenameKey(Text),
    /// Put the scalar in quotes as it is written, since `NO` and `010` do not read back from their values.
    Quote,
    Unquote,
    /// The digits were meant as octal, and stand for this number. In YAML a leading zero says so.
    Octal(i64),
}

impl Expected {
    pub fn choices(names: &[&str]) -> Self {
        Self::Choices(names.iter().map(|name| Value::from(*name)).collect())
    }

    pub fn at_least(least: impl Into<Value>) -> Self {
        Self::Range(Bound::Included(least.into()), Bound::Unbounded)
    }

    pub fn between(least: i64, most: i64) -> Self {
        Self::Range(Bound::Included(least.into()), Bound::Included(most.into()))
    }

    /// The edit that turns the value into what its writer plainly meant, if there is exactly one.
    pub fn fix_for(&self, value: &Value) -> Option<Fix> {
        match self {
            Self::Choices(choices) => {
                let text = value.as_str().filter(|text| !text.is_empty())?;
                let names = choices.iter().filter_map(Value::as_str).filter(|name| !name.is_empty());
                only_close(text, names).map(|meant| Fix::Replace(meant.into()))
            }
            Self::Type(ValueType::String) => {
                (value.as_bool().is_some() || value.as_float().is_some()).then_some(Fix::Quote)
            }
            Self::Type(wanted) => wanted.is_spelled_by(value.as_str()?).then_some(Fix::Unquote),
            _ => None,
        }
    }
}

impl ValueType {
    /// Whether the text has this type and its plain meaning without quotes, which `010` has not.
    fn is_spelled_by(self, text: &str) -> bool {
        let is_integer = || text.parse::<i64>().is_ok_and(|number| number.to_string() == text);
        let is_decimal = || text.parse::<f64>().is_ok_and(|number| number.is_finite() && number.to_string() == text);
        match self {
            Self::Boolean => text.parse::<bool>().is_ok(),
            Self::Integer => is_integer(),
            Self::Number => is_integer() || is_decimal(),
            _ => false,
        }
    }
}
