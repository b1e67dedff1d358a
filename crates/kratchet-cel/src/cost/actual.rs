//! What a call costs, given its arguments.

use super::{AUTHORIZE_COST, Cost, new_list, scan, search, within};
use crate::syntax::Call;
use crate::value::{Outcome, Run, Val};

#[inline]
pub(crate) fn actual<'a>(run: &Run<'a>, call: &Call, arguments: &[Val<'a>]) -> Outcome<'a, u64> {
    let argument = |index: usize| arguments.get(index).copied().unwrap_or(Val::Null);
    let size = |index| argument(index).size();
    let number = |index| if let Val::Int(number) = argument(index) { Some(number.max(0) as u64) } else { None };
    let cost = match call.candidates.as_slice() {
        _ if call.is_free => return Ok(0),
        [only] => only.cost,
        // With dynamic arguments the server knows only the name of the function, which few prices go by.
        [first, ..] if matches!(first.cost, Cost::Traverse | Cost::Within { .. }) => first.cost,
        _ => Cost::Unit,
    };
    Ok(match cost {
        Cost::Unit | Cost::Dyn | Cost::Index | Cost::AddLists | Cost::Selector => 1,
        Cost::Authorize => AUTHORIZE_COST,
        Cost::Equality if run.server >= 32 && matches!(argument(0), Val::Ip(_) | Val::Cidr(..)) => 1,
        Cost::Equality | Cost::Comparison => scan(smaller(run, argument(0), argument(1))),

        Cost::Membership => size(1),
        Cost::AddTexts => scan(size(0) + size(1)),
        Cost::Scan { since } if run.server < since => 1,
        Cost::Scan { .. } | Cost::Encode | Cost::Decode | Cost::Rewrite | Cost::Url | Cost::Quote | Cost::Affix => {
            scan(size(0))
        }
        Cost::ScanTwice | Cost::Replace | Cost::Split => scan(2 * size(0)),
        Cost::Contains => scan(size(0)) * scan(size(1)),
        Cost::Match | Cost::Find => search(size(0), size(1)),
        Cost::Join => 0,
        Cost::Traverse => traversal(run, argument(0))?,
        Cost::Pairs(times) => 1 + times * size(0) * size(1),
        Cost::Slice => new_list(number(2).unwrap_or(0).min(size(0)).saturating_sub(number(1).unwrap_or(0))),
        Cost::Range => new_list(number(0).unwrap_or(0)),
        Cost::Reverse => new_list(size(0)),
        Cost::Flatten => new_list(size(0).saturating_mul(number(1).unwrap_or(1))),
        Cost::Distinct | Cost::Sort => match arguments.last() {
            Some(Val::List(keys)) => {
                let are_texts = matches!(keys.iter(run).next(), Some(Ok(Val::Str(_) | Val::Bytes(_))));
                new_list(((keys.len() as f64).powi(2) * if are_texts { 2.1 } else { 2.0 }) as u64)
            }
            _ => 1,
        },
        Cost::Within { is_range, is_text } => within(size(0), is_range) + if is_text { scan(size(1)) } else { 0 },
        Cost::Validate => {
            if let Val::Format(format) = argument(0) {
                search(size(1), format.pattern_length)
            } else {
                1
            }
        }
    })
}

#[inline]
pub(crate) fn of_comparing(left: &str, right: &str) -> u64 {
    scan(shorter(left, right))
}

fn smaller<'a>(run: &Run<'a>, left: Val<'a>, right: Val<'a>) -> u64 {
    match (left, right) {
        (Val::Str(left), Val::Str(right)) => shorter(left, right),
        (Val::Optional(Some(left)), Val::Optional(Some(right))) if run.server >= 33 => left.size().min(right.size()),
        _ => left.size().min(right.size()),
    }
}

/// The smaller of two sizes, without counting the characters of a string that is plainly the longer.
#[inline]
fn shorter(left: &str, right: &str) -> u64 {
    let (short, long) = if left.len() <= right.len() { (left, right) } else { (right, left) };
    // Up to ten characters cost the same.
    if short.len() <= 10 {
        return short.len() as u64;
    }
    let size = Val::Str(short).size();
    if long.len() / 4 >= short.len() { size } else { size.min(Val::Str(long).size()) }
}

fn traversal<'a>(run: &Run<'a>, value: Val<'a>) -> Outcome<'a, u64> {
    match value {
        Val::Str(text) => Ok(text.len() as u64 / 10),
        Val::Bytes(bytes) => Ok(bytes.len() as u64 / 10),
        Val::List(list) => run.nested(|| {
            run.work(list.len())?;
            list.iter(run).flatten().map(|item| traversal(run, item)).sum()
        }),
        Val::Map(map) => run.nested(|| {
            let parts = map.entries(run)?.into_iter().flat_map(|(key, value)| [key, value.unwrap_or(Val::Null)]);
            parts.map(|part| traversal(run, part)).sum()
        }),
        _ => Ok(1),
    }
}
