//! The values of one site that a Go client may change.

use kratchet_go::types::{Codec, Type};
use kratchet_syntax::{Value, View};

use super::sites::{Role, Site};
use super::{Client, WrittenBack};
use crate::witness::{sample, seems_to_fit};

pub struct Probe {
    /// Unset to leave the field out.
    pub value: Value,
    pub is_readable: bool,
    pub may_be_refused: bool,
}

/// Those that the site's own keywords seem to admit, and that do not come back as they were.
pub fn changed(site: &Site<'_>, client: &Client<'_>) -> Vec<Probe> {
    let mut values = guesses(site, client);
    values.retain(|value| match site.schema {
        _ if !value.is_set() => !site.is_required && site.schema.is_none_or(|schema| schema.default.is_none()),
        schema => schema.is_none_or(|schema| seems_to_fit(schema, value)),
    });
    let mut probes: Vec<Probe> = Vec::new();
    for value in values {
        let (back, kind) = match site.role {
            Role::Field(_, field) => (client.field(field, &value), Some(&field.kind)),
            Role::Element(_, _, kind) => (client.value(kind, &value), Some(kind)),
            Role::Missing(_) | Role::Unknown(_) => {
                (WrittenBack { value: Value::absent().clone(), unreadable: None }, None)
            }
        };
        let (is_readable, taken) = (back.unreadable.is_none(), as_taken(site, &back.value));
        // A change inside a struct is that of a field further down.
        let is_inside = matches!(kind.map(Type::without_pointers), Some(Type::Struct(_)))
            && matches!((value.view(), back.value.if_set().map(Value::view)), (View::Map(_), Some(View::Map(_))));
        if !is_inside && (!is_readable || *taken != value) && probes.iter().all(|known| known.value != value) {
            probes.push(Probe {
                may_be_refused: is_readable && (taken.is_set() || site.is_watched),
                is_readable,
                value,
            });
        }
    }
    probes.sort_by_key(|probe| !probe.is_readable);
    probes
}

/// What the server makes of a value that is sent.
fn as_taken<'a>(site: &Site<'a>, sent: &'a Value) -> &'a Value {
    match site.schema {
        Some(schema) if !sent.is_set() || sent.is_null() && !schema.is_nullable => {
            schema.default.as_ref().unwrap_or(Value::absent())
        }
        _ => sent,
    }
}

fn guesses(site: &Site<'_>, client: &Client<'_>) -> Vec<Value> {
    let kind = match site.role {
        Role::Field(_, field) => field.kind.without_pointers(),
        Role::Element(_, _, kind) => kind.without_pointers(),
        Role::Missing(_) | Role::Unknown(_) => {
            return site.schema.map_or_else(|| vec!["a".into()], |it| crate::witness::samples(it, 2));
        }
    };
    let texts = |texts: &[&str]| texts.iter().map(|text| Value::from(*text)).collect::<Vec<_>>();
    let mut values = match kind {
        Type::Bool => vec![false.into()],
        Type::Int { least, most } => vec![0.into(), least.saturating_sub(1).into(), most.saturating_add(1).into()],
        Type::Float32 => vec![0.into(), 0.123_456_789.into(), 16_777_217.into()],
        Type::Float64 => vec![0.into(), 9_007_199_254_740_993_i64.into()],
        Type::String => texts(&[""]),
        Type::Bytes => vec!["".into(), Vec::new().into()],
        Type::Slice(_) => vec![Vec::new().into()],
        Type::Map(_) => vec![Value::empty_map()],
        Type::Struct(_) => vec![Value::empty_map(), client.value(kind, Value::absent()).value],
        Type::Codec(Codec::Duration) => texts(&["10m", "90s", "1h", "24h", "1000ms", "0", "0s"]),
        Type::Codec(Codec::Quantity) => [texts(&["0.5", "1000m", "1024Mi", "0"]), vec![1.into(), 1024.into()]].concat(),
        Type::Codec(Codec::IntOrString) => vec![0.into()],
        // Not the first instant of the year 1: it is lost too, but nobody stores it, and every condition admits it.
        Type::Codec(Codec::Time | Codec::MicroTime | Codec::StandardTime) => {
            texts(&["2024-01-02T03:04:05.500000+02:00", "2024-01-02T03:04:05.500000Z"])
        }
        _ => Vec::new(),
    };
    values.extend([Value::absent().clone(), Value::null()]);
    if let Some(schema) = site.schema.filter(|_| !matches!(kind, Type::Slice(_) | Type::Map(_) | Type::Struct(_))) {
        // The default comes first, since every object that does not set the field holds it.
        values.splice(..0, schema.default.clone());
        values.extend(schema.choices.iter().cloned().chain([sample(schema)]));
    }
    values
}
