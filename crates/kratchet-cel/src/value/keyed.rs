//! Lists of type `set` and `map`: they are equal in any order, and `+` merges them.

use kratchet_syntax::Text;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fault, Key, List, Map, Outcome, Run, Val, all, equal};
use crate::escape::escape;
use crate::types::ListType;

const NOT_SCALAR: Fault = Fault::Aborted("the server cannot compare or add sets of objects, lists or bytes");

/// From this release both sides are keyed by their values, and a right side with a repeat is unequal.
const SYMMETRIC: u8 = 37;

/// Older servers key the left side by its JSON and the right by its values, so `1` in a set of doubles matches nothing.
fn members<'a>(run: &Run<'a>, set: List<'a>) -> Outcome<'a, FxHashSet<Key<'a>>> {
    run.work(4 * set.len())?;
    match set {
        List::Input(list, _) if run.server < SYMMETRIC => {
            list.items().iter().map(|item| Key::of_json(item).ok_or(NOT_SCALAR)).collect()
        }
        _ => set.iter(run).map(|item| member(item?)).collect(),
    }
}

fn member(item: Val<'_>) -> Outcome<'_, Key<'_>> {
    Key::exact(item).ok_or(NOT_SCALAR)
}

pub(super) fn equal_sets<'a>(run: &Run<'a>, left: List<'a>, right: List<'a>) -> Outcome<'a, bool> {
    let members = members(run, left)?;
    if run.server >= SYMMETRIC {
        return Ok(members == self::members(run, right)?);
    }
    all(right.iter(run), |item| Ok(members.contains(&member(item?)?)))
}

/// The server looks for each key under its escaped name, so one such as `namespace` tells no items apart.
fn identity<'a>(item: Val<'a>, names: &[Text]) -> Option<Vec<Option<Key<'a>>>> {
    let Val::Map(Map::Input(fields, _)) = item else { return None };
    let field = |name: &Text| fields.get(escape(name).as_deref().unwrap_or(name));
    Some(names.iter().map(|name| field(name).map_or(Some(Key::Null), Key::of_json)).collect())
}

fn positions<'a>(items: &[Val<'a>], names: &[Text]) -> FxHashMap<Vec<Option<Key<'a>>>, usize> {
    items.iter().enumerate().filter_map(|(index, item)| Some((identity(*item, names)?, index))).collect()
}

pub(super) fn equal_by_keys<'a>(run: &Run<'a>, left: List<'a>, right: List<'a>, names: &[Text]) -> Outcome<'a, bool> {
    run.work(16 * left.len())?;
    let items = left.to_vec(run)?;
    let positions = positions(&items, names);
    let mut matched = FxHashSet::default();
    let is_covered = all(right.iter(run), |item| {
        let item = item?;
        let position = identity(item, names).and_then(|identity| positions.get(&identity));
        matched.extend(position.filter(|_| run.server >= SYMMETRIC).copied());
        position.map_or(Ok(false), |position| equal(run, items[*position], item))
    })?;
    Ok(is_covered && (run.server < SYMMETRIC || matched.len() == positions.len()))
}

/// `left + right`
pub(crate) fn concatenate<'a>(run: &Run<'a>, left: List<'a>, right: List<'a>) -> Outcome<'a> {
    run.reserve((left.len() + right.len()) * size_of::<Val>())?;
    let (mut items, added) = (left.to_vec(run)?, right.to_vec(run)?);
    match left.list_type() {
        ListType::Atomic => return run.list(items.into_iter().chain(added)),
        ListType::Set => {
            let mut members = members(run, left)?;
            for item in added {
                items.extend(members.insert(member(item)?).then_some(item));
            }
        }
        ListType::Map(names) => {
            let positions = positions(&items, names);
            for item in added {
                match identity(item, names).and_then(|identity| positions.get(&identity)) {
                    Some(position) => items[*position] = item,
                    None => items.push(item),
                }
            }
        }
    }
    Ok(Val::List(List::Merged(run.keep((run.keep_slice(&items)?, left.list_type())))))
}
