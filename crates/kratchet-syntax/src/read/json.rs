use jiter::{Jiter, JiterError, Peek};

use super::{Dropped, MAX_DEPTH, Parsed, SyntaxError};
use crate::value::{MapBuilder, Room};
use crate::{Data, Position, Value};

/// The length of the JSON object that the text starts with, if it does.
pub(super) fn leading_object_length(text: &str) -> Option<usize> {
    let mut jiter = Jiter::new(text.as_bytes());
    (jiter.peek().ok()? == Peek::Object).then_some(())?;
    jiter.next_skip().ok()?;
    Some(jiter.current_index())
}

pub(super) fn parse(text: &str) -> Result<Parsed, SyntaxError> {
    let mut reader = Reader { text, jiter: Jiter::new(text.as_bytes()), dropped: Vec::new() };
    let mut value = Value::null();
    reader.value(&mut value, 0)?;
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
    fn value(&mut self, out: &mut Value, depth: usize) -> Result<(), SyntaxError> {
        let peek = self.jiter.peek()?;
        out.position = Position::at(self.jiter.current_index());
        match peek {
            _ if depth > MAX_DEPTH => return Err(SyntaxError::too_deep(out.position)),
            Peek::Null => self.jiter.known_null()?,
            Peek::True | Peek::False => out.fill(Data::Bool(self.jiter.known_bool(peek)?)),
            Peek::String => out.fill_with_text(self.jiter.known_str()?),
            Peek::Array => self.items(out, depth)?,
            Peek::Object => self.entries(out, depth)?,
            _ => {
                let digits = String::from_utf8_lossy(self.jiter.known_number_bytes(peek)?);
                let float = || digits.parse().ok().filter(|float: &f64| float.is_finite()).map(Value::from);
                let number = digits.parse::<i64>().ok().map(Value::from).or_else(float);
                out.fill(number.ok_or_else(|| SyntaxError::new("this number is too large", out.position))?.data);
            }
        }
        Ok(())
    }

    fn items(&mut self, out: &mut Value, depth: usize) -> Result<(), SyntaxError> {
        let mut next = self.jiter.known_array()?;
        if next.is_none() {
            out.fill(Data::List(Vec::new()));
        }
        while next.is_some() {
            self.value(out.next_item(), depth + 1)?;
            next = self.jiter.array_step()?;
        }
        Ok(())
    }

    fn entries(&mut self, out: &mut Value, depth: usize) -> Result<(), SyntaxError> {
        let mut before_key = self.jiter.current_index();
        let mut next = self.jiter.known_object()?;
        let mut entries = MapBuilder::in_place_of(out, Room::AsNeeded);
        while let Some(key) = next {
            let value = entries.add(key);
            let quote = self.text.as_bytes()[before_key..].iter().position(|byte| *byte == b'"').unwrap_or(0);
            self.value(value, depth + 1)?;
            value.position = Position::at(before_key + quote).of_key();
            before_key = self.jiter.current_index();
            next = self.jiter.next_key()?;
        }
        entries.finish(|key, last, _| self.dropped.push((Dropped::RepeatedKey(key.into()), last.position)));
        Ok(())
    }
}
