//! What may stand at a place in an object, from a built-in descriptor or from a CRD's schema.

use kratchet_catalog::{Shape, shapes};
use kratchet_core::Release;
use serde_json::Value as Json;

use super::edit::{Place, Step, below, children};

#[derive(Clone, Copy)]
pub enum Guide<'a> {
    BuiltIn(Shape, Release),
    Schema(&'a Json, Release),
    /// The schema of a whole custom resource, which has metadata without saying so.
    Root(&'a Json, Release),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A string, with the name of its pool unless that goes by the field's name.
    Text(Option<&'static str>),
    Bool,
    Integer,
    Float,
    IntOrString,
    Any,
    Struct,
    List,
    Map,
}

/// A value in an object, with what the fuzzer knows about it.
#[derive(Clone)]
pub struct Site<'a> {
    pub place: Place,
    pub guide: Guide<'a>,
    /// The struct and the field that it is in, or an item or entry of.
    pub owner: &'a str,
    pub field: &'a str,
}

impl<'a> Guide<'a> {
    pub fn form(self) -> Form {
        match self {
            Self::BuiltIn(shape, release) => match shape {
                Shape::String => Form::Text(None),
                Shape::Bytes => Form::Text(Some("bytes")),
                Shape::Quantity => Form::Text(Some("quantity")),
                Shape::Time | Shape::MicroTime => Form::Text(Some("time")),
                Shape::Bool => Form::Bool,
                Shape::Int32 | Shape::Int64 => Form::Integer,
                Shape::Float => Form::Float,
                Shape::IntOrString => Form::IntOrString,
                Shape::Raw => Form::Any,
                Shape::Struct(_) => Form::Struct,
                Shape::List(_) => Form::List,
                Shape::Map(_) => Form::Map,
                Shape::Either(object, _) => Self::BuiltIn(object.shape, release).form(),
            },
            Self::Root(..) => Form::Struct,
            Self::Schema(schema, _) => match schema["type"].as_str().unwrap_or_default() {
                "string" => Form::Text(None),
                "boolean" => Form::Bool,
                "integer" => Form::Integer,
                "number" => Form::Float,
                "array" => Form::List,
                "object" if schema["additionalProperties"].is_object() => Form::Map,
                "object" => Form::Struct,
                _ if schema["x-kubernetes-int-or-string"] == true => Form::IntOrString,
                _ => Form::Any,
            },
        }
    }

    /// The schema, or null for a built-in type.
    pub fn schema(self) -> &'a Json {
        if let Self::Schema(schema, _) = self { schema } else { &Json::Null }
    }

    fn struct_name(self) -> &'static str {
        match self {
            Self::BuiltIn(Shape::Struct(shape), _) => shape.name.rsplit('.').next().unwrap_or_default(),
            Self::BuiltIn(Shape::Either(object, _), release) => Self::BuiltIn(object.shape, release).struct_name(),
            _ => "",
        }
    }

    pub fn fields(self) -> Vec<(&'a str, Self)> {
        match self {
            Self::BuiltIn(Shape::Struct(shape), release) => {
                let fields = shape.fields.iter().filter(|field| field.releases.contains(release));
                fields.map(|field| (field.name, Self::BuiltIn(field.node.shape, release))).collect()
            }
            Self::BuiltIn(Shape::Either(object, _), release) => Self::BuiltIn(object.shape, release).fields(),
            Self::BuiltIn(..) => Vec::new(),
            Self::Schema(schema, release) | Self::Root(schema, release) => {
                let declared = schema["properties"].as_object().into_iter().flatten();
                let mut fields: Vec<_> =
                    declared.map(|(name, field)| (name.as_str(), Self::Schema(field, release))).collect();
                if schema["x-kubernetes-embedded-resource"] == true || matches!(self, Self::Root(..)) {
                    fields.retain(|(name, _)| !["apiVersion", "kind", "metadata"].contains(name));
                    let (text, metadata) = (Shape::String, Shape::Struct(&shapes::meta_v1_ObjectMeta));
                    let implied = [("apiVersion", text), ("kind", text), ("metadata", metadata)];
                    fields.extend(implied.map(|(name, shape)| (name, Self::BuiltIn(shape, release))));
                }
                fields
            }
        }
    }

    /// Of a list's items or a map's values.
    fn element(self) -> Option<Self> {
        match self {
            Self::BuiltIn(Shape::List(node) | Shape::Map(node), release) => Some(Self::BuiltIn(node.shape, release)),
            Self::BuiltIn(..) | Self::Root(..) => None,
            Self::Schema(schema, release) => {
                let element = schema.get("items").or(schema.get("additionalProperties"));
                element.map(|element| Self::Schema(element, release))
            }
        }
    }
}

impl<'a> Site<'a> {
    pub fn root(guide: Guide<'a>) -> Self {
        Self { place: Vec::new(), guide, owner: "", field: "" }
    }

    /// `None` if the guide has no such child.
    pub fn child(&self, step: Step) -> Option<Self> {
        let (owner, field, guide) = match (self.guide.form(), &step) {
            (Form::Struct, Step::Member(name)) => {
                let (field, guide) = self.guide.fields().into_iter().find(|(field, _)| field == name)?;
                (self.guide.struct_name(), field, guide)
            }
            (Form::Map, Step::Member(_)) | (Form::List, Step::Index(_)) => {
                (self.owner, self.field, self.guide.element()?)
            }
            _ => return None,
        };
        Some(Self { place: below(&self.place, step), guide, owner, field })
    }

    /// Visits this site and all below it that the guide knows.
    pub fn walk<'v>(self, value: &'v Json, visit: &mut impl FnMut(&Self, &'v Json)) {
        visit(&self, value);
        for (step, child) in children(value) {
            if let Some(site) = self.child(step) {
                site.walk(child, visit);
            }
        }
    }

    /// Whether it is the value of a field, and not an item or entry within that.
    pub fn is_field(&self) -> bool {
        self.place.last().and_then(Step::name) == Some(self.field)
    }

    pub fn is_under(&self, names: &[&str]) -> bool {
        self.place.len() >= names.len() && self.place.iter().zip(names).all(|(step, name)| step.name() == Some(name))
    }
}
