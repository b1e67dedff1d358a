//! What names stand for: variables, types and fields.

use std::sync::{Arc, LazyLock};

use kratchet_core::did_you_mean;
use kratchet_syntax::{Text, is_same_name};

use super::{Checked, Checker};
use crate::environment::{Feature, Library};
use crate::error::CompileError;
use crate::escape::{escape, is_keyword};
use crate::library::Access;
use crate::syntax::{Expr, Item, Kind};
use crate::types::{Object, Opaque, Properties, Type};

/// `self.namespace` beside `self.__namespace__`.
const KEYWORD_FIELDS: Feature = Feature::Since(31);

/// The types that can be written as values, as in `type(self) == string`.
static NAMED_TYPES: LazyLock<[(&str, Type, Feature); 15]> = LazyLock::new(|| {
    [
        ("bool", Type::Bool, Feature::ALWAYS),
        ("bytes", Type::Bytes, Feature::ALWAYS),
        ("double", Type::Double, Feature::ALWAYS),
        ("int", Type::Int, Feature::ALWAYS),
        ("list", Type::list(Type::Dyn), Feature::ALWAYS),
        ("map", Type::map(Type::Dyn, Type::Dyn), Feature::ALWAYS),
        ("null_type", Type::Null, Feature::ALWAYS),
        ("string", Type::String, Feature::ALWAYS),
        ("type", Type::Meta(Arc::new(Type::Dyn)), Feature::ALWAYS),
        ("uint", Type::Uint, Feature::ALWAYS),
        ("google.protobuf.Duration", Type::Duration, Feature::ALWAYS),
        ("google.protobuf.Timestamp", Type::Timestamp, Feature::ALWAYS),
        ("optional_type", Type::optional(Type::Dyn), Feature::OnServer(31)),
        ("net.IP", Type::Opaque(Opaque::Ip), Feature::ADDRESSES),
        ("net.CIDR", Type::Opaque(Opaque::Cidr), Feature::ADDRESSES),
    ]
});

/// Whether `expr` is written as this name, which may hold dots.
fn spells(expr: &Expr, name: &str) -> bool {
    match &expr.kind {
        Kind::Name(written) => is_same_name(written, name),
        Kind::Select(operand, field, Access::Value) => {
            let dot = name.len().checked_sub(field.len() + 1).filter(|dot| name.as_bytes()[*dot] == b'.');
            let before = dot.filter(|dot| name[dot + 1..] == *field).map(|dot| &name[..dot]);
            before.is_some_and(|before| spells(operand, before))
        }
        _ => false,
    }
}

impl Checker<'_> {
    /// If `expr` names a variable or a type, makes it point there and gives its type.
    pub(super) fn resolve_name(&mut self, expr: &mut Expr) -> Checked<Option<Type>> {
        if !matches!(expr.kind, Kind::Name(_) | Kind::Select(..)) {
            return Ok(None);
        }
        let variables = &self.environment.variables;
        let (kind, ty) = if let Some(index) = self.locals.iter().rposition(|(name, _)| spells(expr, name)) {
            (Kind::Local(index), self.locals[index].1.clone())
        } else if let Some(index) = variables.iter().position(|variable| spells(expr, &variable.name)) {
            self.is_used[index] = true;
            let ty = variables[index].schema.to_type();
            (Kind::Variable(index), if variables[index].is_optional { Type::optional(ty) } else { ty })
        } else if let Some((name, ty, feature)) = NAMED_TYPES.iter().find(|(name, ..)| spells(expr, name)) {
            self.environment.require(*feature, format_args!("`{name}`"), expr.offset)?;
            (Kind::TypeName(name), Type::Meta(Arc::new(ty.clone())))
        } else if let Some(name) = expr.name() {
            let known = self.locals.iter().map(|(name, _)| name).chain(variables.iter().map(|it| &it.name));
            let hint = did_you_mean(name, known.map(Text::as_str));
            return Err(CompileError::new(expr.offset, format!("there is no variable `{name}`{hint}")));
        } else {
            return Ok(None);
        };
        expr.kind = kind;
        Ok(Some(ty))
    }

    pub(super) fn select(&mut self, operand: &mut Expr, field: &str, access: Access, offset: usize) -> Checked {
        let operand = self.check(operand).map(|ty| self.inference.resolve(&ty))?;
        let selected = match operand.inside_optional().unwrap_or(&operand) {
            Type::Map(_, value) => Type::clone(value),
            Type::Object(object) => self.field(object, field, offset)?,
            unknown @ (Type::Dyn | Type::Any | Type::Parameter(_)) => {
                self.inference.unify(&Type::Dyn, unknown);
                Type::Dyn
            }
            other => return Err(CompileError::new(offset, format!("{other} has no fields, so no `{field}`"))),
        };
        Ok(match access {
            Access::Presence => Type::Bool,
            Access::Value if operand.inside_optional().is_none() => selected,
            _ => Type::optional(selected),
        })
    }

    fn field(&self, object: &Object, field: &str, offset: usize) -> Checked {
        let found = match (object, field) {
            (Object::Open(_), _) | (Object::JsonPatch, "value") => Ok(Type::Dyn),
            (Object::JsonPatch, "op" | "path" | "from") => Ok(Type::String),
            (Object::JsonPatch, _) => Err(format!("a JSONPatch has `op`, `path`, `from` and `value`, not `{field}`")),
            (Object::Declared(schema), _) => schema.properties().map_or(Ok(Type::Dyn), |it| self.property(it, field)),
        };
        found.map_err(|message| CompileError::new(offset, message))
    }

    fn property(&self, properties: &Properties, field: &str) -> Result<Type, String> {
        let Some((name, schema)) = properties.get(field) else {
            let mut known: Vec<_> = properties.by_name.keys().filter_map(|name| escape(name)).collect();
            known.sort();
            return Err(format!("there is no field `{field}`{}", did_you_mean(field, known.iter().map(AsRef::as_ref))));
        };
        match escape(name).filter(|escaped| properties.escaped.contains_key(escaped.as_ref())) {
            Some(escaped) if escaped != field && !(is_keyword(field) && self.environment.has(KEYWORD_FIELDS)) => {
                Err(format!("the field `{field}` must be written `{escaped}`"))
            }
            _ if !schema.is_typed() => {
                Err(format!("the schema gives `{field}` no type, so expressions cannot read it"))
            }
            _ => Ok(schema.to_type()),
        }
    }

    pub(super) fn construct(&mut self, name: &str, fields: &mut [(Text, Item)], offset: usize) -> Checked {
        let object = match name {
            "JSONPatch" => Object::JsonPatch,
            _ if name.split('.').next() == Some("Object") => Object::Open(name.into()),
            _ => return Err(CompileError::new(offset, format!("there is no type `{name}` to construct"))),
        };
        self.environment.require(Feature::In(Library::Mutation), format_args!("`{name}{{…}}`"), offset)?;
        for (field, item) in fields {
            let (found, offset) = (self.item(item)?, item.value.offset);
            self.expect(&found, &self.field(&object, field, offset)?, offset)?;
        }
        Ok(Type::Object(object))
    }
}
