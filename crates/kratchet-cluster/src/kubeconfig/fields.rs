//! Reads the fields of a kubeconfig by their types. As in Go, an empty text is a missing one.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use kratchet_syntax::{Position, Value};

use super::Pem;

/// The error is the place of a value of the wrong type.
pub type Typed<T> = Result<T, Position>;

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub value: &'a Value,
    /// That of the file, where its relative paths start.
    pub folder: &'a Path,
}

impl<'a> Fields<'a> {
    pub fn of(value: &'a Value, folder: &'a Path) -> Typed<Self> {
        typed(value, Value::as_map).map(|_| Self { value, folder })
    }

    pub fn object(self, name: &str) -> Typed<Self> {
        Self::of(self.value.get(name), self.folder)
    }

    pub fn objects(self, name: &str) -> Typed<Vec<Self>> {
        self.list(name)?.iter().map(|item| Self::of(item, self.folder)).collect()
    }

    pub fn flag(self, name: &str) -> Typed<bool> {
        Ok(typed(self.value.get(name), Value::as_bool)?.unwrap_or_default())
    }

    pub fn text(self, name: &str) -> Typed<String> {
        text(self.value.get(name))
    }

    pub fn optional(self, name: &str) -> Typed<Option<String>> {
        Ok(Some(self.text(name)?).filter(|text| !text.is_empty()))
    }

    pub fn texts(self, name: &str) -> Typed<Vec<String>> {
        self.list(name)?.iter().map(text).collect()
    }

    pub fn path(self, name: &str) -> Typed<Option<PathBuf>> {
        Ok(self.optional(name)?.map(|path| self.folder.join(path)))
    }

    /// From `NAME-data`, or else from the file under `NAME`.
    pub fn pem(self, name: &str) -> Typed<Option<Pem>> {
        let inline = format!("{name}-data");
        let Some(encoded) = self.optional(&inline)? else { return Ok(self.path(name)?.map(Pem::File)) };
        let decoded = BASE64_STANDARD.decode(encoded.replace(['\r', '\n'], ""));
        decoded.map(|bytes| Some(Pem::Inline(bytes))).map_err(|_| self.value.get(&inline).position)
    }

    fn list(self, name: &str) -> Typed<&'a [Value]> {
        Ok(typed(self.value.get(name), Value::as_list)?.unwrap_or_default())
    }
}

fn text(value: &Value) -> Typed<String> {
    Ok(typed(value, Value::as_str)?.unwrap_or_default().into())
}

fn typed<'a, T>(value: &'a Value, read: impl Fn(&'a Value) -> Option<T>) -> Typed<Option<T>> {
    if value.is_null() { Ok(None) } else { read(value).map(Some).ok_or(value.position) }
}
