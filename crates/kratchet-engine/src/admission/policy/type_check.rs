//! Checks the validations of a policy against the types of the kinds that it names.

use std::sync::{LazyLock, Mutex, PoisonError};

use kratchet_builtin::admissionregistration::{Role, Scope};
use kratchet_catalog::{Node, Resource, Shape, shapes};
use kratchet_cel::{Field, ListType, Schema, Type};
use kratchet_core::{Cluster, Finding, Outcome, Reason, Release};
use kratchet_syntax::{Trail, Value};
use rustc_hash::FxHashMap;

use super::TYPES;
use super::versions::Version;
use crate::admission::Attributes;
use crate::{World, served_built_ins};

/// The server stops once a rule has given so many.
const MOST_KINDS: usize = 10;

pub(super) fn check(policy: &Value, request: &Attributes<'_>, outcome: &mut Outcome) {
    let (world, cluster, spec) = (request.world, request.cluster(), policy.get("spec"));
    if !TYPES.holds(cluster) {
        return;
    }
    let wanted = spec.get("paramKind");
    let params = schema_of(wanted.get("apiVersion").str(), wanted.get("kind").str(), world);
    let kinds = named_kinds(spec.get("matchConstraints"), world);
    let scopes: Vec<_> = kinds
        .iter()
        .filter_map(|(api_version, kind)| {
            let scope = Scope::of_policy(wanted.is_set()).typed(schema_of(api_version, kind, world)?, params.clone());
            Some((kind.as_str(), with_variables(scope, spec, cluster)))
        })
        .collect();

    let (root, roles) = (Trail::ROOT, [("expression", Role::Validation), ("messageExpression", Role::Message)]);
    for (number, validation) in spec.get("validations").items().iter().enumerate() {
        for (name, role) in roles.into_iter().filter(|(name, _)| validation.has(name)) {
            let expression = validation.get(name);
            if let Some(message) = mismatches(expression.str(), role, &scopes, cluster) {
                let path = root.field("spec").field("validations").index(number).field(name).path();
                outcome.warnings.push(Finding::new(&TYPES, Reason::TypeInvalid, path, expression.position, message));
            }
        }
    }
}

/// A variable that does not fit is `dyn`, and draws no warning.
pub(super) fn with_variables<'a>(mut scope: Scope<'a>, spec: &'a Value, cluster: &Cluster) -> Scope<'a> {
    for variable in spec.get("variables").items() {
        let program = scope.compile(variable.get("expression").str(), Role::Variable, cluster);
        scope.add_variable(
            variable.get("name").str(),
            program.as_ref().map_or(&Type::Dyn, |it| it.result_type()),
            cluster,
        );
    }
    scope
}

/// Names every kind that the expression does not fit, and the fault for the first.
fn mismatches(source: &str, role: Role, scopes: &[(&str, Scope<'_>)], cluster: &Cluster) -> Option<String> {
    let errors = scopes.iter().filter_map(|(kind, scope)| Some((*kind, scope.compile(source, role, cluster).err()?)));
    let (mut kinds, errors): (Vec<_>, Vec<_>) = errors.unzip();
    let (error, first) = (errors.first()?, *kinds.first()?);
    let (line, column) = error.line_and_column(source);
    kinds.dedup();
    let others = if kinds.len() > 1 { format!("; nor does it fit {}", kinds[1..].join(", ")) } else { String::new() };
    Some(format!("does not fit the type of {first}, at {line}:{column}: {error}{others}"))
}

/// The `apiVersion` and kind of what the rules name without a wildcard.
pub(super) fn named_kinds(constraints: &Value, world: &World) -> Vec<(String, String)> {
    let mut kinds = Vec::new();
    for rule in constraints.get("resourceRules").items() {
        let has = |list, name: &str| rule.get(list).items().iter().any(|it| it.str() == name);
        let is_named = |api_version: &str, plural: &str| {
            let version = Version::parse(api_version);
            has("apiGroups", version.group) && has("apiVersions", version.name) && has("resources", plural)
        };
        let built_in = served_built_ins(&world.cluster).filter(|it| is_named(it.api_version, it.plural));
        let mut named: Vec<_> = built_in.map(|it| (it.api_version.to_owned(), it.kind.to_owned())).collect();
        let in_groups = world.definitions.kinds().filter(|(group, _)| has("apiGroups", group));
        for definition in in_groups.filter_map(|(group, kind)| world.definitions.definition(group, kind)) {
            let served = definition.versions().iter().filter(|it| it.is_served());
            let api_versions = served.map(|it| format!("{}/{}", definition.group(), it.name()));
            named.extend(
                api_versions.filter(|it| is_named(it, definition.plural())).map(|it| (it, definition.kind().into())),
            );
        }
        named.sort();
        let is_full = named.len() >= MOST_KINDS;
        kinds.extend(named.into_iter().take(MOST_KINDS));
        if is_full {
            break;
        }
    }
    kinds.sort();
    kinds.dedup();
    kinds
}

pub(super) fn schema_of(api_version: &str, kind: &str, world: &World) -> Option<Schema> {
    let release = world.cluster.release;
    if let Some(resource) = Resource::find(api_version, kind) {
        return Some(of_built_in(&resource.root, release));
    }
    let version = Version::parse(api_version);
    let versions = world.definitions.definition(version.group, kind)?.versions();
    let properties = &versions.iter().find(|it| it.name() == version.name)?.schema().properties;
    let metadata = of_built_in(&Node::of(Shape::Struct(&shapes::meta_v1_ObjectMeta)), release);
    let standard =
        [("apiVersion", Schema::of(Type::String)), ("kind", Schema::of(Type::String)), ("metadata", metadata)];
    let declared = properties.iter().map(|(name, schema)| Field::new(name, schema.cel(release).clone()));
    Some(Schema::object(declared.chain(standard.map(|(name, schema)| Field::new(name, schema)))))
}

/// A Pod's has thousands of fields, and most policies name it. So each struct is made once.
fn of_built_in(node: &Node, release: Release) -> Schema {
    static MADE: LazyLock<Mutex<FxHashMap<Release, Structs>>> = LazyLock::new(Mutex::default);
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    of_node(node, release, made.entry(release).or_default())
}

type Structs = FxHashMap<&'static str, Schema>;

/// As the server reads its own OpenAPI.
fn of_node(node: &Node, release: Release, made: &mut Structs) -> Schema {
    match node.shape {
        Shape::String => Schema::of(Type::String),
        Shape::Bool => Schema::of(Type::Bool),
        Shape::Int32 | Shape::Int64 => Schema::of(Type::Int),
        Shape::Float => Schema::of(Type::Double),
        Shape::Bytes => Schema::of(Type::Bytes),
        Shape::Time | Shape::MicroTime => Schema::of(Type::Timestamp),
        Shape::IntOrString => Schema::of(Type::Dyn),
        // These have no `type` there, so the server warns of `resources.limits` too.
        Shape::Quantity | Shape::Either(..) => Schema::untyped(),
        Shape::Raw => Schema::object([]),
        Shape::List(item) => Schema::list(of_node(item, release, made), None, ListType::Atomic),
        Shape::Map(values) => Schema::map(of_node(values, release, made), None),
        Shape::Struct(shape) if let Some(schema) = made.get(shape.name) => schema.clone(),
        Shape::Struct(shape) => {
            // A schema of schemas holds itself.
            made.insert(shape.name, Schema::object([]));
            let fields = shape.fields.iter().filter(|field| field.releases.contains(release));
            let schema = Schema::object(fields.map(|it| Field::new(it.name, of_node(&it.node, release, made))));
            made.insert(shape.name, schema.clone());
            schema
        }
    }
}
