//! What the server does to a custom resource as it reads it: it drops unknown fields and nulls, and reads metadata.

use kratchet_catalog::{FIELD_TYPE, UNKNOWN_FIELD};
use kratchet_core::server_text::{Complaint, Said};
use kratchet_core::{Expected, Finding, Reason, Run, did_you_mean};
use kratchet_syntax::{Map, Position, Text, Trail, Value, ViewMut};

use crate::layout::{METADATA, TEXT};
use crate::{Additional, Schema, Type};

/// What becomes of a field that the schema does not have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unknown {
    Refused,
    /// Under `x-kubernetes-preserve-unknown-fields`, down to the next declared field.
    Kept,
    /// Server-side apply asks less: there `Kept` reaches all the way down.
    KeptByApply,
    /// Under `spec.preserveUnknownFields`, which keeps nulls too.
    KeptEverywhere,
}

pub(crate) fn decode(schema: &Schema, value: &mut Value, unknown: Unknown, trail: &Trail<'_>, run: &Run<'_>) {
    let unknown = match unknown {
        Unknown::Refused if schema.preserves_unknown_fields && run.is_applied => Unknown::KeptByApply,
        Unknown::Refused if schema.preserves_unknown_fields => Unknown::Kept,
        other => other,
    };
    let takes_fields = !schema.is_int_or_string && schema.kind.is_none_or(|kind| kind == Type::Object);
    match (value.view_mut(), schema.items.as_deref()) {
        (ViewMut::Map(map), _) if takes_fields || unknown != Unknown::Refused => {
            fields(schema, map, unknown, trail, run)
        }
        (ViewMut::List(items), Some(item_schema)) => {
            for (index, item) in items.iter_mut().enumerate() {
                decode(item_schema, item, unknown, &trail.index(index), run);
            }
        }
        (ViewMut::Map(_) | ViewMut::List(_), _) if unknown == Unknown::Refused => {
            // To the server these are unknown fields, but the user's mistake is the type.
            let found = value.type_name();
            if let Some(complaint) = drop_fields(value, trail).filter(|_| !run.cluster.ignores(&UNKNOWN_FIELD)) {
                let message = format_args!("must be {}, but is {found}", schema.expectation());
                let finding = Finding::new(&FIELD_TYPE, Reason::TypeInvalid, trail.path(), value.position, message);
                let finding = Finding { complaint: Some(complaint), ..finding };
                run.deny(finding.expecting(Expected::Type(schema.value_type()), None));
            }
        }
        _ => {}
    }
}

fn fields(schema: &Schema, map: &mut Map, unknown: Unknown, trail: &Trail<'_>, run: &Run<'_>) {
    let below = if unknown == Unknown::Kept { Unknown::Refused } else { unknown };
    let mut refused = Vec::new();
    for (name, value) in map.iter_mut() {
        let (child, trail) = (schema.child(name), trail.field(name));
        match child {
            Some(child) if value.is_null() && !child.is_nullable && child.default.is_none() => {
                let keeps_null = unknown == Unknown::KeptEverywhere || run.is_applied;
                if !keeps_null {
                    value.unset();
                }
            }
            _ if schema.is_implicit(name) => {
                let node = if name == "metadata" { &METADATA } else { &TEXT };
                kratchet_catalog::decode(node, value, &trail, run, &|_| true);
            }
            Some(child) if value.is_collection() => {
                decode(child, value, below, &trail, run);
            }
            Some(_) => {}
            // To server-side apply, an object without properties is free-form.
            None if run.is_applied
                && (schema.properties.is_empty() || matches!(schema.additional, Additional::Flag(true))) => {}
            None if matches!(schema.additional, Additional::Flag(_)) => {
                if let Some(complaint) = (below == Unknown::Refused).then(|| drop_fields(value, &trail)).flatten() {
                    let message = "must have no fields, since `additionalProperties: true` declares none below it";
                    let finding = Finding::new(&UNKNOWN_FIELD, Reason::Invalid, trail.path(), value.position, message);
                    run.deny(Finding { complaint: Some(complaint), ..finding });
                }
            }
            None if unknown == Unknown::Refused => {
                if !run.is_full() && refused.len() <= Run::MOST_FINDINGS {
                    refused.push((Text::from(name), value.position));
                }
                value.assign(Value::null());
                value.unset();
            }
            None => {}
        }
    }
    for (name, position) in refused {
        run.deny(unknown_field(schema, map, &name, position, &trail.field(&name)));
    }
}

/// Empties every object in a value that has no schema, and names the fields that it had.
fn drop_fields(value: &mut Value, trail: &Trail<'_>) -> Option<Box<Complaint>> {
    fn empty(value: &mut Value, trail: &Trail<'_>, paths: &mut Vec<String>) {
        match value.view_mut() {
            ViewMut::Map(map) => {
                let (fields, room) = (std::mem::take(map), Run::MOST_FINDINGS.saturating_sub(paths.len()));
                paths.extend(fields.iter().take(room).map(|(name, _)| trail.field(name).path().to_string()));
            }
            ViewMut::List(items) => {
                items.iter_mut().enumerate().for_each(|(index, item)| empty(item, &trail.index(index), paths));
            }
            _ => {}
        }
    }
    let mut paths = Vec::new();
    empty(value, trail, &mut paths);
    paths.sort();
    (!paths.is_empty()).then(|| Complaint::new(Said::UnknownFields(paths), false, 0).into())
}

#[cold]
fn unknown_field(schema: &Schema, map: &Map, name: &str, position: Position, trail: &Trail<'_>) -> Finding {
    /// Each unknown field would be compared with all of them, so a wider object gets no hint.
    const MOST_COMPARED: usize = 500;
    let is_narrow = schema.properties.len() <= MOST_COMPARED;
    let fields = || schema.properties.iter().take_while(|_| is_narrow);
    let known: Vec<_> = fields().map(|(name, _)| name.as_str()).collect();
    let mut hint = did_you_mean(name, known.iter().copied());
    let has_it = |field: &Schema| field.items.as_deref().unwrap_or(field).properties.contains_key(name);
    if let Some((home, _)) = fields().find(|(_, field)| hint.is_empty() && has_it(field)) {
        hint = format!("; does it belong under {home:?}?");
    }
    let message = format_args!("is not in the CRD's schema{hint}");
    Finding::new(&UNKNOWN_FIELD, Reason::Invalid, trail.path(), position, message).among_fields(
        name,
        known.into_iter(),
        map,
    )
}
