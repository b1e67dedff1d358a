//! Walks a schema and its Go type side by side.

use kratchet_core::Model;
use kratchet_crd::Schema;
use kratchet_go::types::{Field, Place, StructId, Type};
use kratchet_syntax::Segment;

use super::{Subject, rules};

/// A place in an object, and what the Go type has there.
#[derive(Clone)]
pub struct Site<'a> {
    pub path: Vec<Segment>,
    /// None for a field that is kept without being declared.
    pub schema: Option<&'a Schema>,
    pub role: Role<'a>,
    /// Of the nearest Go field whose source is known.
    pub place: Option<&'a Place>,
    pub is_required: bool,
    /// Something may object when the value goes missing.
    pub is_watched: bool,
}

#[derive(Clone, Copy)]
pub enum Role<'a> {
    Field(StructId, &'a Field),
    /// An item or an entry, of this type, somewhere in the field.
    Element(StructId, &'a Field, &'a Type),
    /// The struct has no field for it.
    Missing(StructId),
    Unknown(&'a str),
}

struct Walk<'a> {
    subject: Subject<'a>,
    found: Vec<Site<'a>>,
}

/// Parents come before what is in them.
pub fn all(subject: Subject<'_>) -> Vec<Site<'_>> {
    let mut walk = Walk { subject, found: Vec::new() };
    let schema = Some(subject.version.schema());
    let top =
        Site { path: Vec::new(), schema, role: Role::Unknown(""), place: None, is_required: true, is_watched: false };
    match subject.root {
        Type::Struct(id) => walk.structure(&top, *id, false),
        Type::Unknown(why) => walk.found.push(Site { role: Role::Unknown(why), ..top }),
        _ => walk.found.push(Site { role: Role::Unknown("its Go type is no struct"), ..top }),
    }
    walk.found
}

impl Site<'_> {
    pub fn name(&self) -> String {
        let part =
            |segment: &Segment| if let Segment::Field(name) = segment { format!(".{name}") } else { "[*]".into() };
        self.path.iter().map(part).collect::<String>().trim_start_matches('.').to_owned()
    }

    /// Whether it is written through `/status`.
    pub fn is_in_status(&self, subject: Subject<'_>) -> bool {
        self.path.first().and_then(Segment::name) == Some("status")
            && subject.version.has_status(&subject.world.cluster)
    }
}

impl<'a> Walk<'a> {
    /// `may_vanish`: a struct on the way is left out once all in it is zero.
    fn structure(&mut self, parent: &Site<'a>, id: StructId, may_vanish: bool) {
        let (Some(schema), declared) = (parent.schema, &self.subject.structs[id]) else { return };
        let fields: rustc_hash::FxHashMap<_, _> =
            declared.fields.iter().map(|it| (it.json_name.as_str(), it)).collect();
        let extra =
            (schema.preserves_unknown_fields || schema.values().is_some()).then(|| ("undeclared", schema.values()));
        let properties = schema.properties.iter().map(|(name, child)| (name.as_str(), Some(child)));
        for (name, child) in properties.filter(|(name, _)| !schema.is_implicit(name)).chain(extra) {
            let (role, place) = match (fields.get(name), &declared.unknown_part) {
                (Some(field), _) => (Role::Field(id, field), field.place.as_ref()),
                (None, Some(why)) => (Role::Unknown(why), declared.place.as_ref()),
                (None, None) => (Role::Missing(id), declared.place.as_ref()),
            };
            let mut site = self.below(parent, Segment::Field(name.into()), child, role);
            site.place = place.or(site.place);
            site.is_required = schema.required.iter().any(|it| it == name);
            site.is_watched |= site.is_required || may_vanish;
            match role {
                Role::Field(_, field) => self.visit(site, id, field, &field.kind),
                _ => self.found.push(site),
            }
        }
    }

    fn below(&self, parent: &Site<'a>, segment: Segment, schema: Option<&'a Schema>, role: Role<'a>) -> Site<'a> {
        let path = [&parent.path[..], &[segment]].concat();
        let is_watched = rules::watch(self.subject.version.schema(), &path);
        Site { path, schema, role, place: parent.place, is_required: true, is_watched }
    }

    fn visit(&mut self, mut site: Site<'a>, owner: StructId, field: &'a Field, kind: &'a Type) {
        if let Type::Unknown(why) = kind.without_pointers() {
            site.role = Role::Unknown(why);
        }
        // Whoever writes the status fills it first, and in other writes it does not count.
        if site.path.len() > 1 || !site.is_in_status(self.subject) || matches!(site.role, Role::Unknown(_)) {
            self.found.push(site.clone());
        }
        let Some(schema) = site.schema else { return };
        let (segment, child, element) = match kind.without_pointers() {
            Type::Struct(id) => return self.structure(&site, *id, field.omits_zero),
            Type::Slice(item) => (Segment::Index(0), schema.items.as_deref(), item),
            Type::Map(entry) => (Segment::Key("key".into()), schema.values(), entry),
            _ => return,
        };
        if child.is_some() {
            self.visit(self.below(&site, segment, child, Role::Element(owner, field, element)), owner, field, element);
        }
    }
}
