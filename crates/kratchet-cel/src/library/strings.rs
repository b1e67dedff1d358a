//! Functions of strings. Positions count characters.

use super::{Cost, Function, function, scan, template};
use crate::environment::Feature;
use crate::value::Val::{Bool, Int, List, Str};
use crate::value::{self, Fault, Outcome, Run};

const OUT_OF_RANGE: Fault = Fault::Failed("the position is outside the string");
const FORMATTING: Feature = Feature::Since(29);

const TEST: &str = "string.(string) bool";
const CHANGE: &str = "string.() string";
const SEARCH: &str = "string.(string) int; string.(string, int) int";

pub(super) static FUNCTIONS: &[Function] = &[
    function("contains", TEST, body!(_, [Str(text), Str(part)] => Bool(text.contains(part)))).costs(Cost::Contains),
    function("startsWith", TEST, body!(_, [Str(text), Str(part)] => Bool(text.starts_with(part)))).costs(Cost::Affix),
    function("endsWith", TEST, body!(_, [Str(text), Str(part)] => Bool(text.ends_with(part)))).costs(Cost::Affix),
    function("lowerAscii", CHANGE, body!(run, [Str(it)] => run.string(&it.to_ascii_lowercase())?)).costs(Cost::Rewrite),
    function("upperAscii", CHANGE, body!(run, [Str(it)] => run.string(&it.to_ascii_uppercase())?)).costs(Cost::Rewrite),
    function("trim", CHANGE, body!(_, [Str(it)] => Str(it.trim()))).costs(Cost::Rewrite),
    function("charAt", "string.(int) string", body!(_, [Str(text), Int(at)] => Str(character(text, at)?))),
    function(
        "substring",
        "string.(int) string; string.(int, int) string",
        body!(_,
            [Str(text), Int(start)] => Str(split(text, start)?.1),
            [Str(text), Int(start), Int(end)] => Str(split(split(text, end)?.0, start)?.1),
        ),
    )
    .costs(Cost::Rewrite),
    function(
        "indexOf",
        SEARCH,
        body!(run,
            [Str(text), Str(part)] => search(run, text, part, 0, first)?,
            [Str(text), Str(part), Int(from)] => search(run, text, part, from, first)?,
        ),
    )
    .costs(Cost::Traverse),
    function(
        "lastIndexOf",
        SEARCH,
        body!(run,
            [Str(text), Str("")] => Int(count(text)),
            [Str(""), Str(_)] if run.server >= 34 => Int(-1),
            [Str(text), Str(part)] => search(run, text, part, count(text) - 1, last)?,
            [Str(text), Str(part), Int(from)] => search(run, text, part, from, last)?,
        ),
    )
    .costs(Cost::Traverse),
    function(
        "replace",
        "string.(string, string) string; string.(string, string, int) string",
        body!(run,
            [Str(text), Str(old), Str(new)] => replace(run, text, old, new, usize::MAX)?,
            [Str(text), Str(old), Str(new), Int(most)] => replace(run, text, old, new, limit(most))?,
        ),
    )
    .costs(Cost::Replace),
    function(
        "split",
        "string.(string) list(string); string.(string, int) list(string)",
        body!(run,
            [Str(text), Str(separator)] => pieces(run, text, separator, usize::MAX)?,
            [Str(text), Str(separator), Int(most)] => pieces(run, text, separator, limit(most))?,
        ),
    )
    .costs(Cost::Split),
    function(
        "join",
        "list(string).() string; list(string).(string) string",
        body!(run, [List(list)] => join(run, list, "")?, [List(list), Str(separator)] => join(run, list, separator)?),
    )
    .costs(Cost::Join),
    function(
        "format",
        "string.(list(dyn)) string",
        body!(run, [Str(it), List(list)] => template::fill(run, it, list)?),
    )
    .costs(Cost::Scan { since: 0 })
    .needs(FORMATTING),
    function("strings.quote", "(string) string", body!(run, [Str(text)] => run.string(&quote(text))?))
        .costs(Cost::Quote)
        .needs(FORMATTING),
];

/// A negative count means no limit.
pub(super) fn limit(most: i64) -> usize {
    most.try_into().unwrap_or(usize::MAX)
}

fn count(text: &str) -> i64 {
    text.chars().count() as i64
}

fn split(text: &str, position: i64) -> Outcome<'_, (&str, &str)> {
    let mut starts = text.char_indices().map(|(start, _)| start).chain([text.len()]);
    let start = position.try_into().ok().and_then(|position| starts.nth(position));
    start.map(|start| text.split_at(start)).ok_or(OUT_OF_RANGE)
}

fn character(text: &str, position: i64) -> Outcome<'_, &str> {
    let rest = split(text, position)?.1;
    Ok(rest.split_at(rest.chars().next().map_or(0, char::len_utf8)).0)
}

fn first(text: &str, part: &str, from: usize) -> Option<usize> {
    Some(from + text.get(from..)?.find(part)?)
}

fn last(text: &str, part: &str, from: usize) -> Option<usize> {
    text.get(..text.floor_char_boundary(from + part.len()))?.rfind(part)
}

/// `find` takes and gives positions in bytes.
fn search<'a>(
    run: &Run<'a>,
    text: &'a str,
    part: &str,
    from: i64,
    find: fn(&str, &str, usize) -> Option<usize>,
) -> Outcome<'a> {
    match from {
        _ if part.is_empty() && run.server < 37 => Ok(Int(from)),
        0.. if part.is_empty() => Ok(Int(from.min(count(text)))),
        // Older servers fail here, even for `''.indexOf('a')`.
        _ if from >= count(text) => (run.server >= 32).then_some(Int(-1)).ok_or(OUT_OF_RANGE),
        _ => Ok(Int(find(text, part, split(text, from)?.0.len()).map_or(-1, |at| count(text.split_at(at).0)))),
    }
}

fn replace<'a>(run: &Run<'a>, text: &str, old: &str, new: &str, most: usize) -> Outcome<'a> {
    run.reserve(text.matches(old).take(most).count().saturating_mul(new.len()))?;
    run.string(&text.replacen(old, new, most))
}

fn pieces<'a>(run: &Run<'a>, text: &'a str, separator: &str, most: usize) -> Outcome<'a> {
    if !separator.is_empty() {
        return run.list(text.splitn(most, separator).map(Str));
    }
    run.list(text.char_indices().take(most).enumerate().map(|(index, (start, character))| {
        let rest = text.split_at(start).1;
        Str(if index + 1 == most { rest } else { rest.split_at(character.len_utf8()).0 })
    }))
}

/// It costs by its result, so it is charged here.
fn join<'a>(run: &Run<'a>, list: value::List<'a>, separator: &str) -> Outcome<'a> {
    if run.server < 27 && !matches!(list, value::List::Built(_)) {
        return Err(Fault::Aborted("before 1.27 the server cannot `join` a list of the object"));
    }
    let mut joined = String::new();
    run.work(list.len())?;
    for (index, item) in list.iter(run).enumerate() {
        let Str(text) = item? else { return Err(Fault::Failed("`join` takes only strings")) };
        joined.extend([if index == 0 { "" } else { separator }, text]);
        run.reserve(joined.len())?;
    }
    run.charge(scan(2 * Str(&joined).size()))?;
    run.string(&joined)
}

pub(crate) fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match "\x07\x08\x0c\n\r\t\x0b\\\"".find(character) {
            Some(index) => quoted.extend(['\\', char::from(b"abfnrtv\\\""[index])]),
            None => quoted.push(character),
        }
    }
    quoted + "\""
}
