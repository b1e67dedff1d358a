//! Changes of the Go field or of the schema, each tried with the engine before it is offered.

use kratchet_go::types::{Codec, Field, StructId, Type};
use kratchet_syntax::{Segment, Value, View};

use super::bench::{Bench, Verdict};
use super::sites::{Role, Site};
use super::{Subject, probes};
use crate::witness::{only_version, samples, schema_at, source_at};

/// With it, no value of the field that the CRD admits has its write-back refused.
pub struct Fix {
    /// `pointer`, `tag`, `type`, `field`, `default`, `minimum` or `required`.
    pub kind: &'static str,
    pub change: String,
    pub cost: &'static str,
    /// Whether it also helps the objects that are already stuck.
    pub frees_stored: bool,
}

enum Edit {
    Go(StructId, Field),
    Keyword(&'static str, Value),
    Require,
}

struct Proposal {
    kind: &'static str,
    change: String,
    cost: &'static str,
    edit: Edit,
}

pub fn proven(bench: &Bench<'_>, site: &Site<'_>, stuck: &Value) -> Vec<Fix> {
    let prove = |Proposal { kind, change, cost, edit }| {
        let frees_stored = match &edit {
            Edit::Go(owner, field) => with_field(bench, site, stuck, *owner, field),
            _ => with_schema(bench, site, stuck, &edit),
        }?;
        (frees_stored || matches!(kind, "minimum" | "required")).then_some(Fix { kind, change, cost, frees_stored })
    };
    in_go(site).into_iter().chain(in_schema(bench, site, stuck)).filter_map(prove).collect()
}

/// `None` if a value still deadlocks; otherwise whether `stuck` is freed.
fn outcome(bench: &Bench<'_>, site: &Site<'_>, stuck: &Value) -> Option<bool> {
    let is_safe = |probe: &probes::Probe| {
        let object = bench.with(stuck.clone(), site, &probe.value);
        !bench.admits(&object) || matches!(bench.judge(site, &object, probe), Verdict::Unchanged | Verdict::Drift(_))
    };
    let probes = probes::changed(site, &bench.client);
    probes.iter().filter(|probe| probe.is_readable).all(is_safe).then(|| bench.frees(site, stuck))
}

fn with_field(bench: &Bench<'_>, site: &Site<'_>, stuck: &Value, owner: StructId, field: &Field) -> Option<bool> {
    let role = match site.role {
        Role::Element(..) => Role::Element(owner, field, leaf(&field.kind)),
        _ => Role::Field(owner, field),
    };
    outcome(&Bench::new(bench.subject, bench.client.with(owner, field)), &Site { role, ..site.clone() }, stuck)
}

fn with_schema(bench: &Bench<'_>, site: &Site<'_>, stuck: &Value, edit: &Edit) -> Option<bool> {
    let Subject { world, definition, version, .. } = bench.subject;
    let mut source = version.source().clone();
    let (last, way) = site.path.split_last()?;
    match edit {
        Edit::Keyword(keyword, value) => source_at(&mut source, &site.path).set(keyword, value.clone()),
        _ => source_at(&mut source, way).push("required", last.name()?),
    }
    let world = &only_version(world, definition, source)?;
    let definition = world.definitions.definition(definition.group(), definition.kind())?;
    let version = definition.versions().first()?;
    let bench = Bench::new(Subject { world, definition, version, ..bench.subject }, bench.client);
    let schema = schema_at(version.schema(), &site.path)?;
    let site =
        Site { schema: Some(schema), is_required: site.is_required || matches!(edit, Edit::Require), ..site.clone() };
    // A schema that admits no value at all has no deadlock either, and one that refuses its own default is invalid.
    let values = if let Edit::Keyword("default", value) = edit { vec![value.clone()] } else { samples(schema, 2) };
    values.iter().find(|value| bench.admits(&bench.with(stuck.clone(), &site, value)))?;
    outcome(&bench, &site, stuck)
}

fn leaf(kind: &Type) -> &Type {
    if let Type::Slice(inner) | Type::Map(inner) | Type::Pointer(inner) = kind { leaf(inner) } else { kind }
}

fn in_go(site: &Site<'_>) -> Vec<Proposal> {
    let (owner, field) = match site.role {
        Role::Field(owner, field) | Role::Element(owner, field, _) if field.place.is_some() => (owner, field),
        Role::Missing(owner) if site.schema.is_some() => return vec![added(site, owner)],
        _ => return Vec::new(),
    };
    let proposal = |kind, change: &str, cost, go_type: Type, (omits_empty, omits_zero)| {
        let edit = Edit::Go(owner, Field { kind: go_type, omits_empty, omits_zero, ..field.clone() });
        Proposal { kind, change: change.to_owned(), cost, edit }
    };
    let mut proposals = Vec::new();
    if matches!(site.role, Role::Field(..)) {
        if !matches!(field.kind, Type::Pointer(_)) {
            let change = format!("make it `*{}` with `omitempty`", field.spelling);
            let cost = "Go code that sets the field stops compiling, and code that reads it can meet nil";
            proposals.push(proposal("pointer", &change, cost, Type::Pointer(field.kind.clone().into()), (true, false)));
        }
        let tags = [
            ((false, false), "give the tag neither `omitempty` nor `omitzero`", "Go clients always send the field"),
            ((true, false), "give the tag `omitempty` alone", "Go clients can no longer send an empty value"),
            ((false, true), "give the tag `omitzero` alone", "it has no effect in clients built with Go before 1.24"),
        ];
        // Where `omitempty` does the same, `omitzero` is only dearer.
        let is_scalar = matches!(
            field.kind,
            Type::Bool | Type::Int { .. } | Type::Float32 | Type::Float64 | Type::String | Type::Pointer(_)
        );
        let others =
            tags.into_iter().filter(|(it, ..)| *it != (field.omits_empty, field.omits_zero) && !(it.1 && is_scalar));
        proposals
            .extend(others.map(|(options, change, cost)| proposal("tag", change, cost, field.kind.clone(), options)));
    }
    if let Some((name, kind)) = verbatim(&field.kind) {
        let is_direct = matches!(site.role, Role::Field(..));
        let (change, kind, options) = match is_direct {
            true => (format!("make it `*{name}` with `omitempty`"), Type::Pointer(kind.into()), (true, false)),
            false => (format!("make its elements `{name}`"), kind, (field.omits_empty, field.omits_zero)),
        };
        proposals.push(proposal("type", &change, "Go code has to parse the value itself", kind, options));
    }
    proposals
}

/// A type that holds the same JSON without respelling it, and the name of what it holds.
fn verbatim(kind: &Type) -> Option<(&'static str, Type)> {
    match kind {
        Type::Codec(Codec::Quantity) => Some(("intstr.IntOrString", Type::Codec(Codec::IntOrString))),
        Type::Codec(Codec::Duration | Codec::Time | Codec::MicroTime | Codec::StandardTime) => {
            Some(("string", Type::String))
        }
        Type::Pointer(inner) => verbatim(inner),
        Type::Slice(inner) => verbatim(inner).map(|(name, kind)| (name, Type::Slice(kind.into()))),
        Type::Map(inner) => verbatim(inner).map(|(name, kind)| (name, Type::Map(kind.into()))),
        _ => None,
    }
}

fn added(site: &Site<'_>, owner: StructId) -> Proposal {
    let json_name = site.path.last().and_then(Segment::name).unwrap_or_default().to_owned();
    let change = format!("give the struct a pointer field tagged `json:\"{json_name},omitempty\"`");
    let (spelling, behind) = (String::new(), Vec::new());
    let field =
        Field { json_name, kind: Type::Any, spelling, omits_empty: true, omits_zero: false, behind, place: None };
    Proposal { kind: "field", change, cost: "clients built before keep dropping it", edit: Edit::Go(owner, field) }
}

fn in_schema(bench: &Bench<'_>, site: &Site<'_>, stuck: &Value) -> Vec<Proposal> {
    let (Role::Field(_, field), Some(schema)) = (site.role, site.schema) else { return Vec::new() };
    let keyword = |kind, keyword, value: Value, cost| Proposal {
        kind,
        change: format!("give the schema `{keyword}: {value}`"),
        cost,
        edit: Edit::Keyword(keyword, value),
    };
    let value = stuck.follow(&site.path);
    let mut proposals = Vec::new();
    let sent = bench.as_read(&bench.with(stuck.clone(), site, &bench.client.field(field, value).value));
    let default = value.if_set().unwrap_or(sent.follow(&site.path)).clone();
    if schema.default.is_none() && !default.is_null() && crate::witness::seems_to_fit(schema, &default) {
        let cost = "every object shows the field from then on, so absent no longer differs from that value";
        proposals.push(keyword("default", "default", default, cost));
    }
    let bound = match value.view() {
        View::Int(0) => Some("minimum"),
        View::Str(_) if value.is_empty() => Some("minLength"),
        View::List(_) if value.is_empty() => Some("minItems"),
        View::Map(_) if value.is_empty() => Some("minProperties"),
        _ => None,
    };
    let cost = if bound == Some("minimum") {
        "clients that send 0 or less are refused"
    } else {
        "clients that send an empty value are refused"
    };
    proposals.extend(bound.map(|bound| keyword("minimum", bound, 1.into(), cost)));
    if !value.is_set() {
        let (change, cost) = ("make it required in the schema".into(), "clients that leave it out are refused");
        proposals.push(Proposal { kind: "required", change, cost, edit: Edit::Require });
    }
    proposals
}
