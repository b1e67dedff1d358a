//! A node as CEL sees it.

use kratchet_cel::{Field, Schema as CelSchema, Type as CelType};
use kratchet_core::Release;

use super::{ListType, Schema, Type};
use crate::releases::{ENUM_BOUNDS_COST, NAMES_BOUND_COST};

impl Schema {
    /// The type of `self` in a rule on this node. It is built once, and shared with the types of the nodes above.
    pub fn cel(&self, release: Release) -> &CelSchema {
        let era = [ENUM_BOUNDS_COST, NAMES_BOUND_COST].iter().filter(|it| it.contains(release)).count();
        self.cel[era].get_or_init(|| self.to_cel(release).nullable(self.is_nullable))
    }

    /// Whether the node has a type in CEL: a list or a map needs one for its contents too.
    pub fn is_visible_to_cel(&self) -> bool {
        match self.kind {
            _ if self.is_int_or_string => true,
            Some(Type::Array) => self.items.as_deref().is_some_and(Self::is_visible_to_cel),
            Some(Type::Object) => self.values().is_none_or(Self::is_visible_to_cel),
            kind => kind.is_some(),
        }
    }

    /// Whether CEL gets the server's `apiVersion`, `kind` and `metadata` here, whatever bounds the schema gives them.
    /// That is so in every resource that does not declare them all, down to `name` and `generateName`.
    pub fn has_standard_metadata(&self) -> bool {
        let has = |parent: &Self, name: &str, kind| parent.properties.get(name).is_some_and(|it| it.kind == Some(kind));
        let has_names = |it: &Self| has(it, "name", Type::String) && has(it, "generateName", Type::String);
        self.is_resource
            && !(has(self, "apiVersion", Type::String)
                && has(self, "kind", Type::String)
                && has(self, "metadata", Type::Object)
                && self.properties.get("metadata").is_some_and(has_names))
    }

    /// The server's type for `metadata`, given what the schema declares for it.
    pub fn standard_metadata(declared: Option<&Self>, release: Release) -> CelSchema {
        let field = |name| {
            Field::new(name, Self::standard_name(name, declared.and_then(|it| it.properties.get(name)), release))
        };
        CelSchema::object(["name", "generateName"].map(field))
    }

    /// The server's type for `name` or `generateName` in that.
    pub fn standard_name(name: &str, declared: Option<&Self>, release: Release) -> CelSchema {
        let longest = if name == "name" { 253 } else { 252 };
        let bound = declared.and_then(|it| it.length.max).map_or(longest, |own| own.min(longest));
        CelSchema::string("", NAMES_BOUND_COST.contains(release).then_some(bound), None)
    }

    fn to_cel(&self, release: Release) -> CelSchema {
        match (self.kind, self.items.as_deref(), self.values()) {
            _ if self.is_int_or_string => CelSchema::int_or_string(self.length.max),
            (Some(Type::Boolean), ..) => CelSchema::of(CelType::Bool),
            (Some(Type::Integer), ..) => CelSchema::of(CelType::Int),
            (Some(Type::Number), ..) => CelSchema::of(CelType::Double),
            (Some(Type::String), ..) => {
                let longest = self.choices.iter().map(|choice| choice.str().len()).max();
                CelSchema::string(&self.format, self.length.max, longest.filter(|_| ENUM_BOUNDS_COST.contains(release)))
            }
            (Some(Type::Array), Some(items), _) => {
                let list_type = match &self.list_type {
                    ListType::Atomic => kratchet_cel::ListType::Atomic,
                    ListType::Set => kratchet_cel::ListType::Set,
                    ListType::Map(keys) => kratchet_cel::ListType::Map(keys.clone()),
                };
                CelSchema::list(items.cel(release).clone(), self.item_count.max, list_type)
            }
            (Some(Type::Object), _, Some(values)) => {
                CelSchema::map(values.cel(release).clone(), self.property_count.max)
            }
            (Some(Type::Object), ..) => CelSchema::object(self.fields(release)),
            (Some(Type::Array) | None, ..) => CelSchema::untyped(),
        }
    }

    fn fields(&self, release: Release) -> Vec<Field> {
        let is_required = |name: &str| self.required.iter().any(|required| required == name);
        let is_standard = self.has_standard_metadata();
        let declared = self.properties.iter().filter(|(name, _)| !(is_standard && self.is_implicit(name)));
        let field = |(name, property): (&kratchet_syntax::Text, &Self)| {
            Field::new(name, property.cel(release).clone()).required(property.default.is_none() && is_required(name))
        };
        let mut fields: Vec<Field> = declared.map(field).collect();
        if is_standard {
            let text = || CelSchema::string("", None, None);
            let metadata = Self::standard_metadata(self.properties.get("metadata"), release);
            let implicit = [("apiVersion", text()), ("kind", text()), ("metadata", metadata)];
            fields.extend(implicit.map(|(name, schema)| Field::new(name, schema).required(is_required(name))));
        }
        fields
    }
}
