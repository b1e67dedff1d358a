//! Conversions to and from Rust values, `serde` and text.

use std::fmt;

use super::{Data, Map, Position, Text, Value};

impl From<Data> for Value {
    #[inline]
    fn from(data: Data) -> Self {
        Self::of(data, Position::NONE)
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            #[inline]
            fn from(source: $source) -> Self {
                Data::$variant(source.into()).into()
            }
        }
    )*};
}

value_from!(bool => Bool, i32 => Int, i64 => Int, &str => Str, String => Str, Text => Str, Vec<Value> => List, Map => Map);

impl From<f64> for Value {
    /// Whole numbers become integers, as they do when kubectl writes them out.
    fn from(number: f64) -> Self {
        let is_whole = number.fract() == 0.0 && number.abs() < i64::MAX as f64;
        if is_whole { Data::Int(number as i64) } else { Data::Float(number) }.into()
    }
}

impl<const N: usize> From<[(&str, Value); N]> for Value {
    fn from(entries: [(&str, Value); N]) -> Self {
        entries.into_iter().collect::<Map>().into()
    }
}

impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::null(),
            Json::Bool(flag) => (*flag).into(),
            Json::Number(number) => {
                number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Self::from)
            }
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => items.iter().map(Self::from).collect::<Vec<_>>().into(),
            Json::Object(map) => map.iter().map(|(key, value)| (key.as_str(), value.into())).collect::<Map>().into(),
        }
    }
}

impl serde::Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.data {
            Data::Null => serializer.serialize_unit(),
            Data::Bool(flag) => serializer.serialize_bool(*flag),
            Data::Int(number) => serializer.serialize_i64(*number),
            Data::Float(number) => serializer.serialize_f64(*number),
            Data::Str(text) => serializer.serialize_str(text),
            Data::List(items) => serializer.collect_seq(items),
            Data::Map(map) => serializer.collect_map(map.iter()),
        }
    }
}

/// Compact JSON.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl Value {
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    /// The value for a message: JSON, cut short, or "absent".
    pub fn brief(&self) -> String {
        const LONGEST: usize = 100;
        if !self.is_set() && self.is_null() {
            return "absent".into();
        }
        let mut text = self.to_string();
        if let Some((end, _)) = text.char_indices().nth(LONGEST) {
            text.replace_range(end.., "…");
        }
        text
    }
}
