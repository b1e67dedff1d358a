//! A schema's defaults: filling them in, and checking them when the CRD is written.

use kratchet_catalog::{FIELD_TYPE, gates};
use kratchet_cel::Budget;
use kratchet_core::{Cursor, Finding, Reason, Run};
use kratchet_syntax::{Trail, Value, View, ViewMut};

use crate::decode::{Unknown, decode};
use crate::openapi::{self, Subject};
use crate::{Schema, cel, embedded, follow};

kratchet_core::rules! {
    /// A custom resource takes at most 16 MiB once its defaults are filled in, which is ten times what etcd stores.
    SIZE = "defaulted-size";
}

const LARGEST: usize = 16 << 20;

/// Fills in what is missing, and what is `null` without being nullable. It stops past the limit of [`fit`].
pub(crate) fn fill(schema: &Schema, value: &mut Value) {
    fill_counting(schema, value, &mut 0);
}

/// Denies an object that its defaults have blown up.
pub(crate) fn fit(schema: &Schema, object: Cursor<'_>) -> bool {
    let fits = !schema.holds.defaults || object.value().rough_size() <= LARGEST;
    if !fits {
        let message = format_args!("grows past the limit of {} MiB when its defaults are filled in", LARGEST >> 20);
        object.rule(&SIZE, |object| object.fail(Reason::TooLong, message));
    }
    fits
}

fn fill_counting(schema: &Schema, value: &mut Value, added: &mut usize) {
    if *added > LARGEST {
        return;
    }
    let mut copy = |default: &Value| {
        *added += default.rough_size();
        default.clone()
    };
    if let Some(default) = schema.default.as_ref().filter(|_| value.is_null() && !schema.is_nullable) {
        value.assign(copy(default));
    }
    if !schema.holds.defaults {
        return;
    }
    if value.as_map().is_some() {
        for (name, property) in schema.defaulted.iter().filter_map(|index| schema.properties.get_index(*index)) {
            if let Some(default) = property.default.as_ref().filter(|_| !value.has(name)) {
                value.set(name, copy(default));
            }
        }
    }
    match (value.view_mut(), schema.items.as_deref()) {
        (ViewMut::Map(map), _) => {
            let open = map.iter_mut().filter(|(_, it)| matches!(it.view(), View::Null | View::List(_) | View::Map(_)));
            let children = open.filter_map(|(name, it)| Some((schema.child(name)?, it)));
            children.for_each(|(child, it)| fill_counting(child, it, added));
        }
        (ViewMut::List(items), Some(item_schema)) => {
            items.iter_mut().for_each(|it| fill_counting(item_schema, it, added))
        }
        _ => {}
    }
}

/// Judges the defaults of one schema, whose CEL rules share a budget. Each cursor is at a `default`.
pub struct DefaultChecker {
    /// `None` once it is used up.
    budget: Option<Budget>,
}

impl Default for DefaultChecker {
    fn default() -> Self {
        Self { budget: Some(Budget::for_object()) }
    }
}

impl DefaultChecker {
    /// It has no field that the server would drop, but in the metadata of a resource.
    pub fn check_fields(schema: &Schema, default: Cursor<'_>) {
        if let Some(fault) =
            decoding_faults(schema, default).iter().find(|fault| embedded::implicit_depth(schema, fault).is_none())
        {
            let place = if fault.path.0.is_empty() { "it".into() } else { fault.path.to_string() };
            default.invalid(format_args!("must have no unknown fields, but {place} {}", fault.message));
        }
    }

    /// For a default inside `apiVersion`, `kind` or `metadata`: `resource` is an object that holds nothing else.
    pub fn check_in_metadata(&mut self, schema: &Schema, default: Cursor<'_>, mut resource: Value) {
        resource.default("apiVersion", "v1");
        resource.default("kind", "Resource");
        let bare = Schema::of_resource(&Value::empty_map());
        let resource = default.with_value(&resource);
        let malformed = decoding_faults(&bare, resource).into_iter().find(|fault| fault.rule == &FIELD_TYPE);
        match malformed.or_else(|| resource.try_out(embedded::resource).into_iter().next()) {
            Some(fault) => {
                default.fail(Reason::Invalid, format_args!("makes metadata that is wrong: it {}", fault.message))
            }
            None => self.check_value(schema, default),
        }
    }

    /// It passes the schema and its rules, as it is: the defaults below it are not filled in.
    pub fn check(&mut self, schema: &Schema, default: Cursor<'_>) {
        let is_sound = default.passes(|default| {
            if !schema.is_resource && !schema.holds.embedded {
                return;
            }
            let faults = decoding_faults(schema, default);
            let mut malformed = faults.iter().filter(|fault| fault.rule == &FIELD_TYPE);
            if let Some((fault, depth)) = malformed.find_map(|it| Some((it, embedded::implicit_depth(schema, it)?))) {
                let message = format_args!("is malformed: {} {}", fault.path, fault.message);
                return follow(default, &fault.path.0[..depth]).fail(Reason::Invalid, message);
            }
            if schema.is_resource && !schema.is_embedded && default.value().as_map().is_some() {
                embedded::resource(default);
            }
            embedded::check(schema, default);
        });
        if is_sound {
            self.check_value(schema, default);
        }
    }

    fn check_value(&mut self, schema: &Schema, default: Cursor<'_>) {
        let default = default.with_value(default.value());
        if !default.passes(|default| openapi::check(schema, default, Subject::Default)) {
            return;
        }
        if !schema.rules.is_empty() && !schema.is_visible_to_cel() {
            return default.fail(Reason::Invalid, "cannot be checked, since its field has CEL rules but no type");
        }
        // The rules run as on an update that changes nothing, and then as on a create.
        let Some(mut as_update) = self.budget.take() else { return };
        let (mut as_create, mut goes_on) = (as_update.clone(), true);
        let updated = default.with_old(default.value());
        if updated.passes(|it| goes_on = cel::check(schema, it, Subject::Default, &mut as_update))
            && default.is_on(&gates::CRDValidationRatcheting)
        {
            goes_on = cel::check(schema, default, Subject::Default, &mut as_create);
        }
        self.budget = goes_on.then(|| std::cmp::min_by_key(as_update, as_create, Budget::remaining));
    }
}

fn decoding_faults(schema: &Schema, place: Cursor<'_>) -> Vec<Finding> {
    if place.is_empty() || place.value().as_str().is_some() {
        return Vec::new();
    }
    let run = Run::new(place.cluster(), "");
    decode(schema, &mut place.value().clone(), Unknown::Refused, &Trail::ROOT, &run);
    run.finish().causes
}
