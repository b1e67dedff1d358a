//! The entries of a CRD's `spec.versions`.

use kratchet_core::formats::DNS_LABEL_FROM_LETTER;
use kratchet_core::{Cursor, Reason, Releases, Unique};
use kratchet_crd::{Schema, Type};
use kratchet_syntax::Path;

use super::schema;

kratchet_core::rules! {
    /// Every version of a CRD has a schema.
    SCHEMA_REQUIRED = "crd-schema-required".forgive(OldViolates);
    /// The paths of a CRD's `scale` subresource start with `.spec.` or `.status.`, as fits each.
    SCALE = "crd-scale";
    /// A printer column has a name, a known type and format, and a path that starts with a dot.
    COLUMNS = "crd-printer-columns";
    /// A selectable field is a string, an integer or a boolean of the schema, outside `metadata` and lists.
    SELECTABLE = "crd-selectable-fields";
    /// A version has at most 8 selectable fields. Ratchets from 1.35.
    SELECTABLE_COUNT = "crd-selectable-field-count".forgive(Unchanged);
}

const SELECTABLE_COUNT_RATCHETS: Releases = Releases::since(35);

/// One field of all versions. If it is the same in each, the server checks it once and names it as a field of `spec`.
struct Part<'a> {
    /// Each with its version.
    places: Vec<(Cursor<'a>, Cursor<'a>)>,
    is_shared: bool,
}

impl<'a> Part<'a> {
    fn of(versions: Cursor<'a>, name: &'a str, shared_path: &'a str) -> Self {
        let mut places: Vec<_> = versions.items_by("name").map(|version| (version, version.field(name))).collect();
        let is_shared = places.windows(2).all(|pair| pair[0].1.value() == pair[1].1.value());
        if is_shared {
            places.truncate(1);
            places.iter_mut().for_each(|(_, place)| *place = place.spelled_from_root(shared_path));
        }
        Self { places, is_shared }
    }

    fn each(&self) -> impl Iterator<Item = Cursor<'a>> {
        self.places.iter().map(|(_, place)| *place)
    }
}

pub(super) fn versions(spec: Cursor) {
    let versions = spec.field("versions");
    let mut seen = Unique::new();
    for (index, version) in versions.items().enumerate() {
        let name = version.field("name");
        if !name.check(&DNS_LABEL_FROM_LETTER) && index == 0 && name.is_set() {
            name.spelled_from_root("spec.version").check(&DNS_LABEL_FROM_LETTER);
        }
        if !seen.insert(name.str()) {
            name.spelled_like(versions).invalid("must not have two versions of one name");
        }
        deprecation_warning(version);
        schema_presence(version.field("schema").field("openAPIV3Schema"), version, spec);
    }
    let count = versions.items().filter(|version| version.field("storage").bool()).count();
    if count != 1 {
        versions.invalid(format_args!("must have exactly one version with `storage: true`, but has {count}"));
    }
    let subresources = Part::of(versions, "subresources", "spec.subresources");
    subresources.each().filter_map(|it| it.optional("scale")).for_each(|it| it.rule(&SCALE, scale));
    for columns in Part::of(versions, "additionalPrinterColumns", "spec.additionalPrinterColumns").each() {
        columns.items().for_each(|it| it.rule(&COLUMNS, column));
    }
    schemas(versions);
}

fn schema_presence(root: Cursor, version: Cursor, spec: Cursor) {
    if !root.is_set() && root.passes(|root| root.rule(&SCHEMA_REQUIRED, |it| _ = it.required())) {
        // It was forgiven, which does not go as far as this.
        if version.field("served").bool() && !spec.field("preserveUnknownFields").bool() {
            root.missing("is required in a served version, which would otherwise keep no field");
        }
    }
}

fn schemas(versions: Cursor) {
    let has_status = |version: Cursor| version.field("subresources").has("status");
    let schemas = Part::of(versions, "schema", "spec.validation");
    let selectable = Part::of(versions, "selectableFields", "spec.selectableFields");
    let mut trees = Vec::new();
    for (version, place) in &schemas.places {
        let has_status = if schemas.is_shared { versions.items().any(has_status) } else { has_status(*version) };
        trees.push(place.optional("openAPIV3Schema").map(|root| schema::check(root, has_status)));
    }
    for (index, fields) in selectable.each().enumerate().filter(|(_, fields)| fields.is_set()) {
        fields.rule(&SELECTABLE, |fields| match trees.get(index) {
            _ if selectable.is_shared != schemas.is_shared => fields.invalid(
                "must be the same in all versions if their schemas are, and must differ somewhere if their schemas do",
            ),
            Some(Some(tree)) => selectable_fields(fields, tree),
            _ => fields.invalid("needs a schema in its version"),
        });
    }
}

fn deprecation_warning(version: Cursor) {
    let Some(warning) = version.optional("deprecationWarning") else { return };
    let is_invisible =
        |it: char| matches!(it, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{206f}' | '\u{feff}');
    let is_printable = |it: char| it == ' ' || !(it.is_control() || it.is_whitespace() || is_invisible(it));
    if !version.field("deprecated").bool() {
        warning.invalid("may only be set with `deprecated: true`");
    } else if !(1..=256).contains(&warning.len()) || !warning.str().chars().all(is_printable) {
        warning.invalid("must be 1 to 256 bytes of printable text on one line");
    }
}

fn scale(scale: Cursor) {
    let starts_with = |path: Cursor, prefixes: &[&str]| {
        if !prefixes.iter().any(|prefix| path.str().starts_with(prefix)) {
            path.invalid(format_args!("must start with {}", prefixes.join(" or ")));
        }
    };
    for (name, prefix) in [("specReplicasPath", ".spec."), ("statusReplicasPath", ".status.")] {
        if scale.field(name).required() {
            starts_with(scale.field(name), &[prefix]);
        }
    }
    if !scale.field("labelSelectorPath").is_empty() {
        starts_with(scale.field("labelSelectorPath"), &[".spec.", ".status."]);
    }
}

fn column(column: Cursor) {
    column.field("name").required();
    if column.field("type").required() {
        column.field("type").invalid_unless_one_of(&["boolean", "date", "integer", "number", "string"]);
    }
    if let Some(format) = column.optional("format") {
        format.invalid_unless_one_of(&["byte", "date", "date-time", "double", "float", "int32", "int64", "password"]);
    }
    let path = column.field("jsonPath").spelled("JSONPath");
    if path.required() && !path.str().starts_with('.') {
        path.invalid("must start with a dot, like .status.phase");
    }
}

fn selectable_fields(fields: Cursor, root: &Schema) {
    const MOST: usize = 8;
    let (mut seen, mut count) = (Unique::new(), 0);
    for place in fields.items().map(|field| field.field("jsonPath")).filter(|place| place.required()) {
        let Some((path, node)) = selected(place, root) else { continue };
        if path.0.first().and_then(|first| first.name()) == Some("metadata") {
            place.invalid("must not lead into metadata");
        } else if !matches!(node.and_then(|it| it.kind), Some(Type::Boolean | Type::Integer | Type::String)) {
            place.invalid("must lead to a string, an integer or a boolean");
        }
        count += usize::from(seen.check(place, path));
    }
    if count > MOST {
        let is_forgiven = || fields.is_unchanged() && SELECTABLE_COUNT_RATCHETS.contains(fields.cluster().release);
        let message = format_args!("must have at most {MOST} fields, but has {count}");
        fields.rule_forgiven_if(&SELECTABLE_COUNT, is_forgiven, |it| it.fail(Reason::TooMany, message));
    }
}

fn selected<'a>(place: Cursor, root: &'a Schema) -> Option<(Path, Option<&'a Schema>)> {
    match root.resolve(place.str()) {
        Ok(_) if place.str().contains('[') => place.invalid("must have no square brackets"),
        Ok(found) => return Some(found),
        Err(why) => place.invalid(format_args!("must be a path in the schema, but {why}")),
    }
    None
}
