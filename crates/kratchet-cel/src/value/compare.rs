//! Equality and order.

use std::cmp::Ordering;

use semver::Version;

use super::collections::property;
use super::url::is_same_url;
use super::{Fault, List, Map, Outcome, PLAIN_JSON, Run, Val, keyed};
use crate::types::ListType;

/// The order of two values of one type, or of two numbers. There is none with NaN.
#[inline]
pub(crate) fn compare<'a>(left: Val<'a>, right: Val<'a>) -> Outcome<'a, Ordering> {
    use Val::{Bool, Bytes, Double, Duration, Int, Str, Timestamp, Uint};
    let doubles = |left: f64, right: f64| left.partial_cmp(&right).ok_or(Fault::Failed("NaN has no order"));
    match (left, right) {
        (Int(left), Int(right)) | (Duration(left), Duration(right)) => Ok(left.cmp(&right)),
        (Str(left), Str(right)) => Ok(left.cmp(right)),
        (Uint(left), Uint(right)) => Ok(left.cmp(&right)),
        (Bool(left), Bool(right)) => Ok(left.cmp(&right)),
        (Bytes(left), Bytes(right)) => Ok(left.cmp(right)),
        (Timestamp(left), Timestamp(right)) => Ok(left.nanos().cmp(&right.nanos())),
        (Int(left), Uint(right)) => Ok(i128::from(left).cmp(&right.into())),
        (Uint(left), Int(right)) => Ok(i128::from(left).cmp(&right.into())),
        (Double(left), Double(right)) => doubles(left, right),
        (Double(left), Int(right)) => doubles(left, right as f64),
        (Double(left), Uint(right)) => doubles(left, right as f64),
        (Int(left), Double(right)) => doubles(left as f64, right),
        (Uint(left), Double(right)) => doubles(left as f64, right),
        _ => Err(Fault::Mismatch),
    }
}

/// Of two valid versions.
pub(crate) fn compare_versions(left: &str, right: &str) -> Ordering {
    let both = Version::parse(left).ok().zip(Version::parse(right).ok());
    both.map_or(Ordering::Equal, |(left, right)| left.cmp_precedence(&right))
}

/// As on the server, the left side decides how: a set on the left ignores order, one on the right does not.
pub(crate) fn equal<'a>(run: &Run<'a>, left: Val<'a>, right: Val<'a>) -> Outcome<'a, bool> {
    match (left, right) {
        (Val::Str(left), Val::Str(right)) => run.work(1 + left.len().min(right.len()) / 64).map(|()| left == right),
        (Val::Null, other) | (other, Val::Null) => Ok(matches!(other, Val::Null)),
        (Val::List(left), Val::List(right)) => run.nested(|| equal_lists(run, left, right)),
        (Val::Map(left), Val::Map(right)) => run.nested(|| equal_maps(run, left, right)),
        (Val::Optional(Some(left)), Val::Optional(Some(right))) => run.nested(|| equal(run, *left, *right)),
        (Val::Optional(left), Val::Optional(right)) => Ok(left.is_none() && right.is_none()),
        (Val::TypeName(left), Val::TypeName(right)) => Ok(left == right),
        (Val::Untyped(left), Val::Untyped(right)) => Ok(left == right),
        (Val::Url(left), Val::Url(right)) => Ok(is_same_url(left, right)),
        (Val::Quantity(left), Val::Quantity(right)) if !right.is_computed => Ok(left.quantity == right.quantity),
        (Val::Ip(left), Val::Ip(right)) => Ok(left == right),
        (Val::Cidr(left, left_length), Val::Cidr(right, right_length)) => {
            Ok((left, left_length) == (right, right_length))
        }
        (Val::Format(left), Val::Format(right)) => Ok(left.name == right.name),
        (Val::Semver(left), Val::Semver(right)) => Ok(compare_versions(left, right).is_eq()),
        (Val::Constructed(left), Val::Constructed(right)) if left.0 == right.0 => {
            run.nested(|| equal_maps(run, left.1, right.1))
        }
        (Val::List(list), _) if list.is_wrapped() => Err(Fault::Mismatch),
        (Val::Map(map), _) if map.is_wrapped() => Err(Fault::Mismatch),
        (Val::Url(_) | Val::Quantity(_) | Val::Ip(_) | Val::Cidr(..) | Val::Semver(_), _) => Err(Fault::Mismatch),
        _ => run.work(1).map(|()| compare(left, right).is_ok_and(Ordering::is_eq)),
    }
}

/// Takes values that cannot be compared for different.
pub(crate) fn is_same<'a>(run: &Run<'a>, left: Val<'a>, right: Val<'a>) -> Outcome<'a, bool> {
    equal(run, left, right).or_else(|fault| if fault.is_plain_error() { Ok(false) } else { Err(fault) })
}

/// Whether the test holds for all items, stopping at the first for which it does not, but not at an unknown one.
pub(crate) fn all<'a, T>(
    items: impl IntoIterator<Item = T>,
    test: impl FnMut(T) -> Outcome<'a, bool>,
) -> Outcome<'a, bool> {
    let mut so_far = Ok(true);
    for result in items.into_iter().map(test) {
        match result {
            Ok(true) => {}
            Err(Fault::Unknown(_)) => so_far = result,
            _ => return result,
        }
    }
    so_far
}

fn equal_lists<'a>(run: &Run<'a>, left: List<'a>, right: List<'a>) -> Outcome<'a, bool> {
    match left.list_type() {
        _ if left.len() != right.len() => Ok(false),
        ListType::Atomic => all(left.iter(run).zip(right.iter(run)), |(left, right)| equal(run, left?, right?)),
        ListType::Set => keyed::equal_sets(run, left, right),
        ListType::Map(names) => keyed::equal_by_keys(run, left, right, names),
    }
}

fn equal_maps<'a>(run: &Run<'a>, left: Map<'a>, right: Map<'a>) -> Outcome<'a, bool> {
    if left.len() != right.len() {
        return Ok(false);
    }
    let both = |left, right| match (left, right) {
        (Some(left), Some(right)) => equal(run, left, right),
        (left, right) => Ok(left.is_none() && right.is_none()),
    };
    let entry = |(key, value): (Val<'a>, Outcome<'a>)| match (value, right.get(run, key)) {
        (Err(Fault::Unknown(left)), Err(Fault::Unknown(right))) if left.is_twin_of(right) => Ok(true),
        (value, Err(fault)) if fault.is_plain_error() => both(Some(value?), None),
        (value, other) => both(Some(value?), other?),
    };
    let (Map::Input(fields, schema), true) = (left, left.is_wrapped()) else {
        return all(left.entries(run)?, entry);
    };
    let Some(properties) = schema.properties() else {
        return all(fields.iter(), |(key, value)| {
            both(Some(Val::of_input(run, value, schema.element())?), right.get(run, Val::Str(key))?)
        });
    };
    all(fields.iter(), |(name, value)| match (properties.by_name.get(name), right) {
        // Older servers do not find a null property on the right, so such an object differs even from itself.
        (Some(_), _) if run.server < 34 && value.is_null() => Ok(false),
        (Some(declared), Map::Input(others, other_schema)) if schema.is(other_schema) => {
            both(property(run, fields, (name, declared))?, property(run, others, (name, declared))?)
        }
        (Some(declared), _) => both(property(run, fields, (name, declared))?, right.get(run, Val::Str(name))?),
        (None, Map::Input(others, its)) if !its.is(&PLAIN_JSON) => {
            Ok(others.get(name).is_none_or(|other| other == value))
        }
        (None, _) => Err(Fault::Mismatch),
    })
}
