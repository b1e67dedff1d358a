//! What `encoding/json` writes after reading an object into a Go type.

use kratchet_go::types::{Codec, Field, StructId, Structs, Type};
use kratchet_syntax::{Map, Value, View};

use super::spelling;

/// Only a struct that holds itself, which Go does not compile, goes deeper than a request can.
const DEEPEST: usize = 300;

#[derive(Clone, Copy)]
pub struct Client<'a> {
    structs: &'a Structs,
    /// A field that takes the place of its namesake in this struct.
    edit: Option<(StructId, &'a Field)>,
}

pub struct WrittenBack {
    /// Unset if it is left out. A plain value stands in for each one that could not be read.
    pub value: Value,
    /// Go fails on the whole object if there is one.
    pub unreadable: Option<Value>,
}

struct Written {
    value: Value,
    /// As `reflect` sees it, for which an empty list is not nil.
    is_zero: bool,
}

struct Writer<'a> {
    client: Client<'a>,
    unreadable: Option<Value>,
    depth: usize,
}

impl<'a> Client<'a> {
    pub fn new(structs: &'a Structs) -> Self {
        Self { structs, edit: None }
    }

    pub(super) fn with(self, owner: StructId, field: &'a Field) -> Self {
        Self { edit: Some((owner, field)), ..self }
    }

    /// The server's own fields go back as they came.
    pub fn object(self, root: &Type, object: &Value) -> WrittenBack {
        let mut body = object.clone();
        body.remove("metadata");
        let mut back = self.value(root, &body);
        ["apiVersion", "kind", "metadata"].into_iter().for_each(|name| back.value.copy_field(name, object));
        back
    }

    pub(super) fn value(self, kind: &Type, value: &Value) -> WrittenBack {
        self.run(|writer| writer.write(kind, value))
    }

    pub(super) fn field(self, field: &Field, value: &Value) -> WrittenBack {
        self.run(|writer| writer.field(field, value))
    }

    fn run(self, write: impl FnOnce(&mut Writer<'a>) -> Written) -> WrittenBack {
        let mut writer = Writer { client: self, unreadable: None, depth: 0 };
        WrittenBack { value: write(&mut writer).value, unreadable: writer.unreadable }
    }
}

impl Writer<'_> {
    fn field(&mut self, field: &Field, read: &Value) -> Written {
        let mut written = self.write(&field.kind, read);
        let is_empty = match field.kind {
            Type::Struct(_) | Type::Unknown(_) => false,
            Type::Codec(codec) => codec == Codec::RawMessage && written.is_zero,
            Type::Slice(_) | Type::Map(_) | Type::Bytes => written.value.is_empty(),
            _ => written.is_zero,
        };
        let says_it_is_zero = || match field.kind.without_pointers() {
            Type::Codec(codec @ (Codec::Time | Codec::MicroTime | Codec::StandardTime | Codec::Quantity)) => {
                written.value == spelling::zero(*codec)
            }
            _ => false,
        };
        let is_unknown = matches!(field.kind, Type::Unknown(_));
        if field.omits_empty && is_empty || field.omits_zero && !is_unknown && (written.is_zero || says_it_is_zero()) {
            written.value.unset();
        }
        written
    }

    fn write(&mut self, kind: &Type, read: &Value) -> Written {
        self.depth += 1;
        let written = if self.depth > DEEPEST { None } else { self.convert(kind, read) };
        self.depth -= 1;
        written.unwrap_or_else(|| {
            self.unreadable.get_or_insert_with(|| read.clone());
            Written { value: spelling::plain(kind), is_zero: false }
        })
    }

    fn convert(&mut self, kind: &Type, read: &Value) -> Option<Written> {
        let is_nil = !read.is_set() || read.is_null();
        let scalar = |value: Value, zero: Value| Some(Written { is_zero: value == zero, value });
        let present = |value: Value| Some(Written { value, is_zero: false });
        match (kind, read.view()) {
            (Type::Unknown(_), _) => Some(Written { value: read.clone(), is_zero: is_nil }),
            (Type::Struct(id), data) if is_nil || matches!(data, View::Map(_)) => Some(self.structure(*id, read)),
            (Type::Codec(Codec::Duration), View::Null) if read.is_set() => None,
            (Type::Codec(Codec::RawMessage), _) if read.is_set() => present(read.clone()),
            _ if is_nil => Some(Written { value: zero(kind), is_zero: true }),
            (Type::Codec(codec), _) => {
                let value = spelling::respelled(*codec, read)?;
                let holds_only_value = matches!(codec, Codec::Duration | Codec::IntOrString);
                if holds_only_value { scalar(value, spelling::zero(*codec)) } else { present(value) }
            }
            (Type::Any, _) => present(read.clone()),
            (Type::Pointer(target), _) => present(self.write(target, read).value),
            (Type::Bool, View::Bool(_)) | (Type::String, View::Str(_)) => scalar(read.clone(), zero(kind)),
            (Type::Int { least, most }, View::Int(number)) if (*least..=*most).contains(&number) => {
                scalar(read.clone(), zero(kind))
            }
            (Type::Float64, _) => scalar(read.as_float()?.into(), zero(kind)),
            (Type::Float32, _) => scalar(spelling::narrowed(read.as_float()?)?.into(), zero(kind)),
            (Type::Bytes, _) => present(spelling::base64(read)?.into()),
            (Type::Slice(item), View::List(items)) => {
                present(items.iter().map(|it| self.write(item, it).value).collect::<Vec<_>>().into())
            }
            (Type::Map(entry), View::Map(map)) => {
                present(map.iter().map(|(key, it)| (key, self.write(entry, it).value)).collect::<Map>().into())
            }
            _ => None,
        }
    }

    fn structure(&mut self, id: StructId, read: &Value) -> Written {
        let Client { structs, edit } = self.client;
        let edit = edit.filter(|(owner, _)| *owner == id).map(|(_, field)| field);
        let declared = structs[id].fields.iter().filter(|it| edit.is_none_or(|edit| edit.json_name != it.json_name));
        let fields = declared.chain(edit);
        let is_open = structs[id].unknown_part.is_some() && read.as_map().is_some();
        let mut whole = Written { value: if is_open { read.clone() } else { Value::empty_map() }, is_zero: false };
        let mut are_zero = true;
        for field in fields.clone() {
            let is_filled = |other: &Field| other.behind.starts_with(&field.behind) && read.has(&other.json_name);
            if !field.behind.is_empty() && !fields.clone().any(is_filled) {
                continue;
            }
            let written = self.field(field, read.get(&field.json_name));
            are_zero &= written.is_zero && field.behind.is_empty();
            match written.value.is_set() {
                true => whole.value.set(&field.json_name, written.value),
                false => drop(whole.value.remove(&field.json_name)),
            }
        }
        whole.is_zero = are_zero && (!is_open || read.is_empty());
        whole
    }
}

/// Of anything but a struct.
fn zero(kind: &Type) -> Value {
    match kind {
        Type::Bool => false.into(),
        Type::Int { .. } | Type::Float32 | Type::Float64 => 0.into(),
        Type::String => "".into(),
        Type::Codec(codec) => spelling::zero(*codec),
        _ => Value::null(),
    }
}
