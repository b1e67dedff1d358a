use jiter::{Jiter, JiterError, Peek};

use super::{Dropped, MAX_DEPTH, Parsed, SyntaxError};
use crate::{Data, Map, Position, Text, Value};

/// The length of the JSON object that the text starts with, if it does.
pub(super) fn leading_object_length(text: &str) -> Option<usize> {
    let mut jiter = Jiter::new(text.as_bytes());
    (jiter.peek().ok()? == Peek::Object).then_some(())?;
    jiter.next_skip().ok()?;
    Some(jiter.current_index())
}

pub(super) fn parse(text: &str) -> Result<Parsed, SyntaxError> {
    let mut reader = Reader { text, jiter: Jiter::new(text.as_bytes()), dropped: Vec::new() };
    let value = reader.value(0)?;
    reader.jiter.finish()?;
    Ok(Parsed { value, dropped: reader.dropped, objection: None })
}

impl From<JiterError> for SyntaxError {
    fn from(error: JiterError) -> Self {
        Self::new(format_args!("invalid JSON: {}", error.error_type), Position::at(error.index))
    }
}

struct Reader<'a> {
    text: &'a str,
    jiter: Jiter<'a>,
    dropped: Vec<(Dropped, Position)>,
}

impl Reader<'_> {
    fn value(&mut self, depth: usize) -> Result<Value, SyntaxError> {
        let peek = self.jiter.peek()?;
        let position = Position::at(self.jiter.current_index());
        let data = match peek {
            _ if depth > MAX_DEPTH => return Err(SyntaxError::too_deep(position)),
            Peek::Null => self.jiter.known_null().map(|()| Data::Null)?,
            Peek::True | Peek::False => Data::Bool(self.jiter.known_bool(peek)?),
            Peek::String => Data::Str(self.jiter.known_str()?.into()),
            Peek::Array => Data::List(self.items(depth)?),
            Peek::Object => Data::Map(self.entries(depth)?),
            _ => {
                let digits = String::from_utf8_lossy(self.jiter.known_number_bytes(peek)?);
                let float = || digits.parse().ok().filter(|float: &f64| float.is_finite()).map(Value::from);
                let number = digits.parse::<i64>().ok().map(Value::from).or_else(float);
                number.ok_or_else(|| SyntaxError::new("this number is too large", position))?.data
            }
        };
        Ok(Value::of(data, position))
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Value>, SyntaxError> {
        let mut items = Vec::new();
        let mut next = self.jiter.known_array()?;
        while next.is_some() {
            items.push(self.value(depth + 1)?);
            next = self.jiter.array_step()?;
        }
        Ok(items)
    }

    fn entries(&mut self, depth: usize) -> Result<Map, SyntaxError> {
        let mut entries = Vec::new();
        let mut before_key = self.jiter.current_index();
        let mut next = self.jiter.known_object()?.map(Text::from);
        while let Some(key) = next {
            let quote = self.text.as_bytes()[before_key..].iter().position(|byte| *byte == b'"').unwrap_or(0);
            let value = self.value(depth + 1)?;
            entries.push((key, Value::of(value.data, Position::at(before_key + quote).of_key())));
            before_key = self.jiter.current_index();
            next = self.jiter.next_key()?.map(Text::from);
        }
        Ok(Map::from_entries(entries, |key, last, _| {
            self.dropped.push((Dropped::RepeatedKey(key.into()), last.position))
        }))
    }
}
