//! The fields of built-in kinds and of custom resources, behind one type.

mod custom;
mod probes;

use kratchet_catalog::{Node, Resource, Shape, shapes};
use kratchet_core::Release;
use kratchet_engine::World;
use kratchet_syntax::{Segment, Value};
use probes::Probes;

use crate::outline::Outline;

#[derive(Clone, Copy)]
pub enum Type<'w> {
    BuiltIn(Node),
    /// A node of a CRD's schema, and whether it is that of a whole resource.
    Custom(&'w Value, bool),
}

/// A place in an object of a known kind.
pub struct Place<'w> {
    pub path: Vec<Segment>,
    pub own: Type<'w>,
    /// From the object's own type on.
    above: Vec<Type<'w>>,
    world: &'w World,
    /// The node of the object in the outline.
    object: Option<usize>,
}

/// What holds for a field.
#[derive(Default)]
pub struct Facts {
    pub description: String,
    pub default: Option<Value>,
    pub choices: Vec<Value>,
    /// Each is a sentence.
    pub demands: Vec<String>,
    pub is_required: bool,
    pub is_immutable: bool,
}

const TEXT: Type<'_> = Type::BuiltIn(Node::of(Shape::String));
static METADATA: Type<'_> = Type::BuiltIn(Node::of(Shape::Struct(&shapes::meta_v1_ObjectMeta)));

impl<'w> Type<'w> {
    fn of_kind(world: &'w World, api_version: &str, kind: &str) -> Option<Self> {
        if let Some(resource) = Resource::find(api_version, kind) {
            return Some(Self::BuiltIn(resource.root));
        }
        let (group, name) = api_version.split_once('/')?;
        let version = world.definitions.definition(group, kind)?.versions().iter().find(|it| it.name() == name)?;
        Some(Self::Custom(version.source().get("schema").get("openAPIV3Schema"), true))
    }

    fn of_schema(schema: &'w Value) -> Option<Self> {
        schema.as_map().map(|_| Self::Custom(schema, schema.get("x-kubernetes-embedded-resource").bool()))
    }

    pub fn fields(self, release: Release) -> Vec<(&'w str, Self)> {
        match self {
            Self::BuiltIn(Node { shape: Shape::Struct(shape), .. }) => {
                let served = shape.fields.iter().filter(|field| field.releases.contains(release));
                served.map(|field| (field.name, Self::BuiltIn(field.node))).collect()
            }
            Self::BuiltIn(Node { shape: Shape::Either(object, _), .. }) => Self::BuiltIn(*object).fields(release),
            Self::BuiltIn(_) => Vec::new(),
            Self::Custom(schema, is_resource) => {
                let implicit = [("apiVersion", TEXT), ("kind", TEXT), ("metadata", METADATA)];
                let mut fields = if is_resource { implicit.to_vec() } else { Vec::new() };
                let is_own = |name: &str| !is_resource || implicit.iter().all(|(other, _)| *other != name);
                let declared = schema.get("properties").entries().filter(|(name, _)| is_own(name));
                fields.extend(declared.filter_map(|(name, schema)| Some((name, Self::of_schema(schema)?))));
                fields
            }
        }
    }

    pub fn item(self) -> Option<Self> {
        match self {
            Self::BuiltIn(Node { shape: Shape::List(item), .. }) => Some(Self::BuiltIn(*item)),
            Self::BuiltIn(_) => None,
            Self::Custom(schema, _) => Self::of_schema(schema.get("items")),
        }
    }

    /// The type of a map's values.
    fn values(self) -> Option<Self> {
        match self {
            Self::BuiltIn(Node { shape: Shape::Map(values), .. }) => Some(Self::BuiltIn(*values)),
            Self::BuiltIn(_) => None,
            Self::Custom(schema, _) => Self::of_schema(schema.get("additionalProperties")),
        }
    }

    fn child(self, segment: &Segment, release: Release) -> Option<Self> {
        let Some(name) = segment.name() else { return self.item() };
        self.fields(release).into_iter().find(|(own, _)| *own == name).map(|(_, it)| it).or_else(|| self.values())
    }

    pub fn is_collection(self) -> bool {
        match self {
            Self::BuiltIn(node) => {
                matches!(node.shape, Shape::Struct(_) | Shape::List(_) | Shape::Map(_) | Shape::Either(..))
            }
            Self::Custom(schema, _) => matches!(schema.get("type").str(), "object" | "array"),
        }
    }

    pub fn requires(self, field: &str) -> bool {
        matches!(self, Self::Custom(schema, _) if schema.get("required").items().iter().any(|it| it.str() == field))
    }

    pub fn description(self) -> &'w str {
        if let Self::Custom(schema, _) = self { schema.get("description").str() } else { "" }
    }

    pub fn name(self) -> String {
        match (self.item(), self.values(), self) {
            (Some(item), ..) => format!("list of {}", item.name()),
            (_, Some(values), _) => format!("map of {}", values.name()),
            (.., Self::Custom(schema, _)) => custom::type_name(schema),
            (.., Self::BuiltIn(node)) => match node.shape {
                Shape::Struct(shape) => shape.name.rsplit('.').next().unwrap_or_default().into(),
                Shape::Either(object, other) => {
                    format!("{} or {}", Self::BuiltIn(*object).name(), Self::BuiltIn(*other).name())
                }
                Shape::String => "string".into(),
                Shape::Bool => "boolean".into(),
                Shape::Int32 => "integer (int32)".into(),
                Shape::Int64 => "integer (int64)".into(),
                Shape::Float => "number".into(),
                Shape::Bytes => "string (base64)".into(),
                Shape::Quantity => "quantity".into(),
                Shape::IntOrString => "integer or string".into(),
                Shape::Time | Shape::MicroTime => "string (date-time)".into(),
                Shape::Raw | Shape::List(_) | Shape::Map(_) => "any".into(),
            },
        }
    }
}

impl<'w> Place<'w> {
    /// That of a node, or of the document.
    pub fn of(node: Option<usize>, outline: &Outline<'_>, world: &'w World) -> Option<Self> {
        let (object, path) = outline.locate(node);
        let head = outline.head(object);
        let own = Type::of_kind(world, outline.value_of(head.api_version), outline.value_of(head.kind))?;
        path.into_iter().try_fold(Self { path: Vec::new(), own, above: Vec::new(), world, object }, Self::enter)
    }

    pub fn enter(mut self, segment: Segment) -> Option<Self> {
        self.above.push(self.own);
        self.own = self.own.child(&segment, self.world.cluster.release)?;
        self.path.push(segment);
        Some(self)
    }

    pub fn of_object(&self) -> Type<'w> {
        self.above.first().copied().unwrap_or(self.own)
    }

    /// `focus` is the node at the place. Of a built-in kind the rest of the object has a say.
    pub fn facts(&self, outline: &Outline<'_>, focus: usize) -> Facts {
        match self.own {
            Type::Custom(schema, _) => custom::facts(self, schema),
            Type::BuiltIn(node) => self.probes(outline, focus).map(|it| it.facts(node.shape)).unwrap_or_default(),
        }
    }

    pub fn choices(&self, outline: &Outline<'_>, focus: usize) -> Vec<Value> {
        match self.own {
            Type::Custom(schema, _) if schema.has("enum") => schema.get("enum").items().to_vec(),
            _ if self.own.name() == "boolean" => vec![true.into(), false.into()],
            Type::BuiltIn(Node { shape: Shape::String, .. }) => {
                self.probes(outline, focus).map(|probes| probes.choices()).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    fn probes(&self, outline: &Outline<'_>, focus: usize) -> Option<Probes<'_>> {
        Probes::of(outline.object(self.object, focus), &self.path, &self.world.cluster)
    }
}

fn listed(choices: &[Value]) -> String {
    Vec::from_iter(choices.iter().map(Value::to_string)).join(", ")
}

impl Facts {
    /// All but the description, a sentence a line.
    pub fn sentences(&self) -> Vec<String> {
        let flags =
            [(self.is_required, "Required."), (self.is_immutable, "Immutable: it cannot be changed after creation.")];
        let flags = flags.into_iter().filter(|(holds, _)| *holds).map(|(_, sentence)| sentence.to_owned());
        let default = self.default.iter().map(|value| format!("Default: {value}"));
        let choices = (!self.choices.is_empty()).then(|| format!("One of: {}", listed(&self.choices)));
        flags.chain(default).chain(choices).chain(self.demands.iter().cloned()).collect()
    }
}
