//! The paths in `fieldPath` and `selectableFields`: `.name` and `['name']`, without indices.

use kratchet_core::did_you_mean;
use kratchet_syntax::{Path, Segment, Text};

use super::{Additional, Schema};

/// Each continues "must be a path in the schema, but".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FieldPathError {
    #[error("each step must be written as .name or ['name']")]
    Syntax,
    #[error("there is no field {name:?}{hint}")]
    NoField { name: String, hint: String },
}

impl Schema {
    /// The steps from this node, and the node that they lead to: none under `additionalProperties: true`.
    pub fn resolve(&self, field_path: &str) -> Result<(Path, Option<&Self>), FieldPathError> {
        let (mut rest, mut path, mut node) = (field_path, Path::default(), Some(self));
        while !rest.is_empty() {
            let name = next_name(&mut rest).ok_or(FieldPathError::Syntax)?;
            match node {
                Some(map) if map.properties.is_empty() && !matches!(map.additional, Additional::Unset) => {
                    node = map.values();
                    path.0.push(Segment::Key(name));
                }
                Some(object) if object.properties.contains_key(&name) => {
                    node = object.properties.get(&name);
                    path.0.push(Segment::Field(name));
                }
                _ => {
                    let known = node.iter().flat_map(|object| object.properties.keys()).map(Text::as_str);
                    return Err(FieldPathError::NoField { hint: did_you_mean(&name, known), name: name.into() });
                }
            }
        }
        Ok((path, node))
    }
}

fn next_name(rest: &mut &str) -> Option<Text> {
    match next_token(rest)? {
        "." => next_token(rest).map(Text::from),
        "[" => {
            let name = unescape(next_token(rest)?.strip_prefix('\'')?.strip_suffix('\'')?)?;
            (next_token(rest)? == "]").then_some(name)
        }
        _ => None,
    }
}

/// A delimiter, a quoted text, or all up to the next delimiter.
fn next_token<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let end = match rest.bytes().next()? {
        b'.' | b'[' | b']' => Some(1),
        b'\'' => rest.as_bytes().windows(2).position(|pair| pair[0] != b'\\' && pair[1] == b'\'').map(|at| at + 2),
        _ => rest.find(['.', '[', ']']),
    };
    let token;
    (token, *rest) = rest.split_at(end.unwrap_or(rest.len()));
    Some(token)
}

fn unescape(quoted: &str) -> Option<Text> {
    let (mut name, mut characters) = (Text::default(), quoted.chars());
    while let Some(character) = characters.next() {
        name.push(match character {
            '\\' => "\x07\x08\x0c\n\r\t\x0b'\\".chars().nth("abfnrtv'\\".find(characters.next()?)?)?,
            plain => plain,
        });
    }
    Some(name)
}
