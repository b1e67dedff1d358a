//! `Object{…}` and `JSONPatch{…}`, and the JSON that a mutation makes of them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kratchet_syntax::{Text, Value};

use super::Evaluator;
use crate::cost::OBJECT_COST;
use crate::library::to_text;
use crate::syntax::{Item, Kind};
use crate::value::{Fault, Knowledge, List, Map, Outcome, Run, Val};

const OPERATION: &str = "JSONPatch";

impl<'a> Evaluator<'a, '_> {
    pub(super) fn construct(&mut self, name: &'a str, fields: &'a [(Text, Item)]) -> Outcome<'a> {
        self.run.charge(OBJECT_COST)?;
        let mut entries = Vec::with_capacity(fields.len());
        for (field, item) in fields {
            let Some(value) = self.item(item)? else { continue };
            let is_literal = matches!(item.value.kind, Kind::List(_) | Kind::Map(_) | Kind::Loop(_));
            let holds_objects = || built_parts(value).any(|part| matches!(part, Val::Constructed(_)));
            if name == OPERATION && self.run.server <= 34 && is_literal && holds_objects() {
                return Err(Fault::Crash(
                    "the server crashes on `Object{…}` in a list or map that is a JSONPatch's value; add each by itself",
                ));
            }
            entries.push((Val::Str(field), value));
        }
        Ok(Val::Constructed(self.run.keep((name, Map::build(&self.run, entries)?))))
    }
}

/// `place` is the name that an `Object.…{}` must have here, if it is inside another.
pub(crate) fn to_json<'a>(run: &Run<'a>, value: Val<'a>, place: Option<&str>) -> Outcome<'a, Value> {
    // A value that is shared many times over is small in the arena, but not as JSON.
    run.work(64 + if let Val::Str(text) = value { text.len() } else { 0 })?;
    Ok(match value {
        Val::Null => Value::null(),
        Val::Bool(flag) => flag.into(),
        Val::Int(number) => number.into(),
        Val::Uint(number) => i64::try_from(number).map_or_else(|_| (number as f64).into(), Value::from),
        Val::Double(number) if number.is_finite() => number.into(),
        Val::Str(text) => text.into(),
        Val::Bytes(bytes) => STANDARD.encode(bytes).into(),
        Val::Timestamp(_) | Val::Duration(_) => to_text(value)?.into(),
        Val::Optional(Some(inner)) => run.nested(|| to_json(run, *inner, place))?,
        Val::List(list) => {
            let items = list.iter(run).map(|item| copied(run, item, place));
            run.nested(|| items.collect::<Outcome<'a, Vec<_>>>())?.into()
        }
        Val::Map(map) => members(run, map, |_| place.map(str::to_owned))?,
        Val::Constructed(&(OPERATION, fields)) => members(run, fields, |_| None)?,
        Val::Constructed(&(name, fields)) => match place {
            Some(place) if place != name => return Err(run.fail(format_args!("`{name}{{…}}` must be `{place}{{…}}`"))),
            _ => {
                built_parts(Val::Map(fields)).try_for_each(convertible)?;
                members(run, fields, |field| Some(format!("{name}.{field}")))?
            }
        },
        other => return Err(run.fail(format_args!("a patch cannot hold a value of type {}", other.type_name()))),
    })
}

/// A drawn value inside what is copied stays a stand-in, which the caller can tell by its value.
fn copied<'a>(run: &Run<'a>, part: Outcome<'a>, place: Option<&str>) -> Outcome<'a, Value> {
    match part {
        Err(Fault::Unknown(unknown)) if matches!(unknown.knowledge, Knowledge::Start(_)) => {
            Ok(unknown.stand_in.clone())
        }
        part => to_json(run, part?, place),
    }
}

/// The items or values of a list or map that an expression has built.
fn built_parts(value: Val<'_>) -> impl Iterator<Item = Val<'_>> {
    let (items, entries) = match value {
        Val::List(List::Built(items)) => (items, &[][..]),
        Val::Map(Map::Built(entries)) => (&[][..], entries),
        _ => Default::default(),
    };
    items.iter().copied().chain(entries.iter().map(|(_, value)| *value))
}

/// The server converts the field of an `Object` only one level deep, and leaves a null a number.
fn convertible(field: Val<'_>) -> Outcome<'_, ()> {
    if built_parts(field).chain([field]).any(|part| matches!(part, Val::Null)) {
        return Err(Fault::Failed("an `Object{…}` cannot hold null; remove the field with a JSONPatch"));
    }
    if built_parts(field).any(|part| matches!(part, Val::List(List::Built(_)) | Val::Map(Map::Built(_)))) {
        return Err(Fault::Failed("in an `Object{…}`, a list or map cannot hold another; write that as `Object.…{…}`"));
    }
    Ok(())
}

fn members<'a>(run: &Run<'a>, map: Map<'a>, place_of: impl Fn(&str) -> Option<String>) -> Outcome<'a, Value> {
    let member = |(key, value): (Val<'a>, Outcome<'a>)| match key {
        Val::Str(key) => run.work(key.len()).and(Ok((key, copied(run, value, place_of(key).as_deref())?))),
        _ => Err(Fault::Failed("the keys of a map in a patch must be strings")),
    };
    let members = map.entries(run)?.into_iter().map(member);
    run.nested(|| members.collect::<Outcome<'a, kratchet_syntax::Map>>()).map(Value::from)
}
