//! Functions of lists, and lists as sets.

use std::cmp::Ordering;

use super::operators::{add, contains};
use super::{Body, Cost, Function, function};
use crate::environment::Feature;
use crate::value::Val::{Bool, Double, Duration, Int, List, Uint};
use crate::value::{self, Fault, Outcome, Run, Val, all, compare, is_same};

const SETS: Feature = Feature::Since(29);
const TWO_LISTS: &str = "(list(A), list(A)) bool";
const SAME_TYPE: &str = "list(A).() list(A)";

const SORT: Body =
    body!(run, [List(list)] => sort(run, list, list)?, [List(list), List(keys)] => sort(run, list, keys)?);

const fn traversal(name: &'static str, signatures: &'static str, body: Body) -> Function {
    function(name, signatures, body).costs(Cost::Traverse)
}

const fn newer(name: &'static str, signatures: &'static str, cost: Cost, body: Body) -> Function {
    function(name, signatures, body).costs(cost).needs(Feature::MORE_LISTS)
}

pub(super) static FUNCTIONS: &[Function] = &[
    traversal("isSorted", "list(T).() bool", body!(run, [List(list)] => is_sorted(run, list)?)),
    traversal("min", "list(T).() T", body!(run, [List(list)] => extreme(run, list, Ordering::Less)?)),
    traversal("max", "list(T).() T", body!(run, [List(list)] => extreme(run, list, Ordering::Greater)?)),
    traversal("sum", "list(int).() int", body!(run, [List(list)] => sum(run, list, Int(0))?)),
    traversal("sum", "list(uint).() uint", body!(run, [List(list)] => sum(run, list, Uint(0))?)),
    traversal("sum", "list(double).() double", body!(run, [List(list)] => sum(run, list, Double(0.0))?)),
    traversal("sum", "list(duration).() duration", body!(run, [List(list)] => sum(run, list, Duration(0))?)),
    traversal("indexOf", "list(A).(A) int", body!(run, [List(it), item] => position(run, it, item, 0..it.len())?)),
    traversal(
        "lastIndexOf",
        "list(A).(A) int",
        body!(run, [List(it), item] => position(run, it, item, (0..it.len()).rev())?),
    ),
    function("sets.contains", TWO_LISTS, body!(run, [List(set), List(part)] => Bool(covers(run, set, part)?)))
        .costs(Cost::Pairs(1))
        .needs(SETS),
    function(
        "sets.equivalent",
        TWO_LISTS,
        body!(run, [List(left), List(right)] => Bool(covers(run, left, right)? && covers(run, right, left)?)),
    )
    .costs(Cost::Pairs(2))
    .needs(SETS),
    function(
        "sets.intersects",
        TWO_LISTS,
        body!(run, [List(left), List(right)] => Bool(!all(left.iter(run), |it| Ok(!contains(run, right, it?)?))?)),
    )
    .costs(Cost::Pairs(1))
    .needs(SETS),
    newer(
        "slice",
        "list(A).(int, int) list(A)",
        Cost::Slice,
        body!(run, [List(list), Int(start), Int(end)] => slice(run, list, start, end)?),
    ),
    newer(
        "flatten",
        "list(list(A)).() list(A); list(dyn).(int) list(dyn)",
        Cost::Flatten,
        body!(run, [List(list)] => flatten(run, list, 1)?, [List(list), Int(depth)] => flatten(run, list, depth)?),
    ),
    newer("lists.range", "(int) list(int)", Cost::Range, body!(run, [Int(end)] => run.list((0..end).map(Int))?)),
    newer("reverse", SAME_TYPE, Cost::Reverse, body!(run, [List(it)] => run.list(it.to_vec(run)?.into_iter().rev())?)),
    newer("distinct", SAME_TYPE, Cost::Distinct, body!(run, [List(list)] => distinct(run, list)?)),
    newer("sort", "list(T).() list(T)", Cost::Sort, SORT),
    newer("@sortBy", "list(A).(list(T)) list(A)", Cost::Sort, SORT),
];

/// The server takes items that have no order between them for equal.
fn order<'a>(left: Val<'a>, right: Val<'a>) -> Ordering {
    compare(left, right).unwrap_or(Ordering::Equal)
}

fn ordered_items<'a>(run: &Run<'a>, list: value::List<'a>) -> Outcome<'a, Vec<Val<'a>>> {
    let items = list.to_vec(run)?;
    let has_order = |item: &Val<'a>| !matches!(compare(*item, *item), Err(Fault::Mismatch));
    items.iter().all(has_order).then_some(items).ok_or(Fault::Mismatch)
}

fn is_sorted<'a>(run: &Run<'a>, list: value::List<'a>) -> Outcome<'a> {
    Ok(Bool(ordered_items(run, list)?.is_sorted_by(|left, right| order(*left, *right).is_le())))
}

fn extreme<'a>(run: &Run<'a>, list: value::List<'a>, better: Ordering) -> Outcome<'a> {
    let best =
        ordered_items(run, list)?.into_iter().reduce(|best, it| if order(it, best) == better { it } else { best });
    best.ok_or(Fault::Failed("an empty list has no smallest or largest item"))
}

fn sum<'a>(run: &Run<'a>, list: value::List<'a>, zero: Val<'a>) -> Outcome<'a> {
    list.iter(run).try_fold(zero, |sum, item| add(sum, item?))
}

fn position<'a>(
    run: &Run<'a>,
    list: value::List<'a>,
    item: Val<'a>,
    order: impl Iterator<Item = usize>,
) -> Outcome<'a> {
    for index in order {
        if is_same(run, list.get(run, index)?, item)? {
            return Ok(Int(index as i64));
        }
    }
    Ok(Int(-1))
}

fn covers<'a>(run: &Run<'a>, set: value::List<'a>, part: value::List<'a>) -> Outcome<'a, bool> {
    all(part.iter(run), |item| contains(run, set, item?))
}

fn slice<'a>(run: &Run<'a>, list: value::List<'a>, start: i64, end: i64) -> Outcome<'a> {
    if start < 0 || start > end || end as usize > list.len() {
        return Err(run.fail(format_args!("a list of {} has no slice from {start} to {end}", list.len())));
    }
    run.list((start..end).map(|index| list.get(run, index as usize)).collect::<Outcome<'a, Vec<_>>>()?)
}

fn flatten<'a>(run: &Run<'a>, list: value::List<'a>, depth: i64) -> Outcome<'a> {
    fn gather<'a>(run: &Run<'a>, list: value::List<'a>, depth: i64, flat: &mut Vec<Val<'a>>) -> Outcome<'a, ()> {
        run.reserve(size_of_val(flat.as_slice()))?;
        list.iter(run).try_for_each(|item| match item? {
            List(inner) if depth > 0 => run.nested(|| gather(run, inner, depth - 1, flat)),
            other => {
                flat.push(other);
                Ok(())
            }
        })
    }
    if depth < 0 {
        return Err(Fault::Failed("the depth to flatten to is negative"));
    }
    let mut flat = Vec::new();
    gather(run, list, depth, &mut flat).and_then(|()| run.list(flat))
}

/// Its cost is quadratic too, which keeps the list short.
fn distinct<'a>(run: &Run<'a>, list: value::List<'a>) -> Outcome<'a> {
    let mut kept = Vec::new();
    for item in list.to_vec(run)? {
        if all(&kept, |earlier| Ok(!is_same(run, item, *earlier)?))? {
            kept.push(item);
        }
    }
    run.list(kept)
}

fn sort<'a>(run: &Run<'a>, list: value::List<'a>, keys: value::List<'a>) -> Outcome<'a> {
    let mut pairs: Vec<_> = ordered_items(run, keys)?.into_iter().zip(list.to_vec(run)?).collect();
    if !pairs.is_sorted_by(|left, right| left.0.type_name() == right.0.type_name()) {
        return Err(Fault::Failed("only items of one type can be sorted"));
    }
    run.work(16 * pairs.len())?;
    // NaN goes last, since sorting needs a total order.
    let is_nan = |key| matches!(key, Double(number) if number.is_nan());
    pairs.sort_by(|left, right| is_nan(left.0).cmp(&is_nan(right.0)).then(order(left.0, right.0)));
    run.list(pairs.into_iter().map(|(_, item)| item))
}
