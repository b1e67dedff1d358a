//! Reads the fields of a pack's file, and collects its faults with their lines.

use std::fmt::Display;

use kratchet_core::{Format, did_you_mean};
use kratchet_syntax::read::Document;
use kratchet_syntax::{Position, Value};

pub(super) struct Source<'a> {
    origin: &'a str,
    document: Document<'a>,
    faults: Vec<(Position, String)>,
    pub format: PackFormat,
}

/// The value of `packFormat`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PackFormat {
    First,
    Second,
}

impl<'a> Source<'a> {
    pub fn new(origin: &'a str, document: Document<'a>) -> Self {
        Self { origin, document, faults: Vec::new(), format: PackFormat::First }
    }

    /// Returns `None`, for the caller to pass on.
    pub fn fault(&mut self, position: Position, message: impl Display) -> Option<()> {
        self.faults.push((position, message.to_string()));
        None
    }

    /// Where a byte of a string stands in the file, or else where the string does.
    pub fn position_in(&self, text: &Value, offset: usize) -> Position {
        let locate = || {
            let line_start = text.str().get(..offset)?.rfind('\n').map_or(0, |newline| newline + 1);
            let line = text.str()[line_start..].lines().next()?;
            let start = text.position.offset()?;
            let written: String =
                self.document.text.get(start..)?.split_inclusive('\n').take(text.str().lines().count() + 1).collect();
            let key_end = written.find(':')?;
            Some(Position::at(start + key_end + written[key_end..].find(line)? + offset - line_start))
        };
        locate().unwrap_or(text.position)
    }

    /// In the order of the file, each once.
    pub fn into_faults(mut self) -> Vec<String> {
        self.faults.sort();
        self.faults.dedup();
        let located = |(position, message): &(Position, String)| {
            let (line, column) = self.document.locate(*position);
            format!("{}:{line}:{column}: {message}", self.origin)
        };
        self.faults.iter().map(located).collect()
    }

    /// Refuses other keys than these, of which the `later` ones came with the second format. Tells whether the value
    /// is an object at all.
    pub fn fields(&mut self, object: &Value, keys: &[&str], later: &[&str]) -> bool {
        let keys = [keys, if self.format == PackFormat::First { &[] } else { later }].concat();
        for (key, value) in object.entries().filter(|(key, _)| !keys.contains(key)) {
            if later.contains(&key) {
                self.fault(value.position, format_args!("`{key}` needs `packFormat: 2`"));
                continue;
            }
            let hint = Some(did_you_mean(key, keys.iter().copied())).filter(|hint| !hint.is_empty());
            let hint = hint.unwrap_or_else(|| format!("; the keys here are {}", keys.join(", ")));
            self.fault(value.position, format_args!("there is no key `{key}`{hint}"));
        }
        if object.as_map().is_none() {
            self.fault(object.position, format_args!("expected an object, but this is {}", object.type_name()));
        }
        object.as_map().is_some()
    }

    pub fn text<'v>(&mut self, object: &'v Value, key: &str) -> Option<&'v str> {
        self.typed(object, key, "a string", Value::as_str)
    }

    pub fn flag(&mut self, object: &Value, key: &str) -> bool {
        self.typed(object, key, "true or false", Value::as_bool).unwrap_or(false)
    }

    pub fn required_text<'v>(&mut self, object: &'v Value, key: &str) -> Option<&'v str> {
        self.require(object, key)?;
        self.text(object, key)
    }

    pub fn name<'v>(&mut self, object: &'v Value, key: &str, format: &Format) -> Option<&'v str> {
        let name = self.required_text(object, key)?;
        if !format.accepts(name) {
            self.fault(object.get(key).position, format_args!("`{key}` must be {}", format.description));
        }
        Some(name)
    }

    /// A list that is required and not empty.
    pub fn list<'v>(&mut self, object: &'v Value, key: &str) -> &'v [Value] {
        let filled = |value: &'v Value| value.as_list().filter(|items| !items.is_empty());
        self.require(object, key)
            .and_then(|()| self.typed(object, key, "a list that is not empty", filled))
            .unwrap_or_default()
    }

    pub fn optional_list<'v>(&mut self, object: &'v Value, key: &str) -> &'v [Value] {
        if object.has(key) { self.list(object, key) } else { &[] }
    }

    /// One string, or a list of them.
    pub fn texts<'v>(&mut self, object: &'v Value, key: &str) -> &'v [Value] {
        let strings = |value: &'v Value| {
            let items = value.as_list().unwrap_or(std::slice::from_ref(value));
            (!items.is_empty() && items.iter().all(|item| !item.str().is_empty())).then_some(items)
        };
        self.require(object, key)
            .and_then(|()| self.typed(object, key, "a string or a list of strings", strings))
            .unwrap_or_default()
    }

    pub fn choice<T: Copy>(&mut self, object: &Value, key: &str, choices: &[(&str, T)]) -> Option<T> {
        let (text, names) = (self.text(object, key)?, || choices.iter().map(|(name, _)| *name));
        let chosen = choices.iter().find(|(name, _)| *name == text).map(|(_, choice)| *choice);
        if chosen.is_none() {
            let (all, hint) = (names().collect::<Vec<_>>().join(", "), did_you_mean(text, names()));
            self.fault(object.get(key).position, format_args!("`{key}` is {text:?}, but must be one of {all}{hint}"));
        }
        chosen
    }

    fn require(&mut self, object: &Value, key: &str) -> Option<()> {
        if object.has(key) { Some(()) } else { self.fault(object.position, format_args!("`{key}` is required")) }
    }

    fn typed<'v, T>(
        &mut self,
        object: &'v Value,
        key: &str,
        expected: &str,
        read: impl Fn(&'v Value) -> Option<T>,
    ) -> Option<T> {
        let value = object.get(key).if_set()?;
        let result = read(value);
        if result.is_none() {
            self.fault(value.position, format_args!("`{key}` must be {expected}, but is {}", value.brief()));
        }
        result
    }
}
