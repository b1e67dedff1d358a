//! JSON Patch as the server applies it. It is laxer than the RFC: an index may count from the end, and a missing
//! member can be replaced and copied as if it were null.

use kratchet_syntax::{Path, Segment, Value, ViewMut};

use super::patch::Refusal;

/// The server has no limit, but stores nothing of this size.
const MOST_COPIED_BYTES: usize = 16 << 20;
const DEEPEST: usize = 200;

/// A `test` that fails leaves the object as it was, and is no error.
pub(super) fn apply(object: &Value, operations: &Value) -> Result<Value, Refusal> {
    let (mut patched, mut copied) = (object.clone(), 0);
    for operation in operations.items() {
        let (name, path, from) = (operation.get("op").str(), operation.get("path").str(), operation.get("from").str());
        let value = || operation.get("value").if_set().cloned().unwrap_or(Value::null());
        let refuse = |pointer: &str| {
            let why = format_args!("its patch cannot {name} at {pointer:?}, since the object has no such place");
            Refusal::new(why, Some(nearest(object, pointer)))
        };
        let added = match name {
            "test" => match (read(&mut patched, path).ok_or_else(|| refuse(path))?, operation.get("value")) {
                (found, wanted) if found.is_null() && !wanted.is_set() => {
                    return Err(Refusal {
                        is_final: true,
                        ..Refusal::new("the server crashes on its test without a value", None)
                    });
                }
                (found, wanted) if found == *wanted && !found.is_null() => continue,
                _ => return Ok(object.clone()),
            },
            "remove" => {
                remove(&mut patched, path).ok_or_else(|| refuse(path))?;
                continue;
            }
            "add" | "replace" => value(),
            "move" => remove(&mut patched, from).ok_or_else(|| refuse(from))?,
            "copy" => read(&mut patched, from).ok_or_else(|| refuse(from))?,
            _ => return Err(Refusal::new(format_args!("its patch has the unknown op {name:?}"), None)),
        };
        copied += added.rough_size();
        if copied > MOST_COPIED_BYTES || path.matches('/').count() + depth(&added) > DEEPEST {
            return Err(Refusal::new("its patch makes the object too large or too deep to store", None));
        }
        write(&mut patched, path, added, name == "replace").ok_or_else(|| refuse(path))?;
    }
    Ok(patched)
}

/// One `add`, `remove`, `replace` or `test`, as the RFC has it. `None` if it does not apply.
pub fn patch_strictly(object: &mut Value, operation: &Value) -> Option<()> {
    let (path, value) = (operation.get("path").str(), operation.get("value"));
    match operation.get("op").str() {
        "test" => (read(object, path)? == *value).then_some(()),
        "remove" => remove(object, path).map(drop),
        _ if path.matches('/').count() + depth(value) > DEEPEST => None,
        "add" => write(object, path, value.clone(), false),
        "replace" => remove(object, path).and_then(|_| write(object, path, value.clone(), false)),
        _ => None,
    }
}

fn depth(value: &Value) -> usize {
    1 + value.entries().map(|(_, member)| member).chain(value.items()).map(depth).max().unwrap_or(0)
}

fn tokens(pointer: &str) -> impl Iterator<Item = String> {
    pointer.split('/').skip(1).map(|token| token.replace("~1", "/").replace("~0", "~"))
}

/// The map or list that a pointer leads into, and its last token.
fn holder<'v>(root: &'v mut Value, pointer: &str) -> Option<(ViewMut<'v>, String)> {
    let (mut tokens, mut value) = (Vec::from_iter(tokens(pointer)), root);
    let last = tokens.pop()?;
    for token in tokens {
        value = match value.view_mut() {
            ViewMut::Map(map) => map.get_mut(&token)?,
            ViewMut::List(items) => index(&token, items.len()).map(|index| &mut items[index])?,
            _ => return None,
        };
    }
    Some((value.view_mut(), last))
}

fn index(token: &str, length: usize) -> Option<usize> {
    let number: isize = token.parse().ok()?;
    usize::try_from(number).ok().or_else(|| length.checked_add_signed(number)).filter(|index| *index < length)
}

fn read(root: &mut Value, pointer: &str) -> Option<Value> {
    if pointer.is_empty() {
        return Some(root.clone());
    }
    match holder(root, pointer)? {
        (ViewMut::Map(map), key) => Some(map.get(&key).cloned().unwrap_or(Value::null())),
        (ViewMut::List(items), token) => index(&token, items.len()).map(|index| items[index].clone()),
        _ => None,
    }
}

fn remove(root: &mut Value, pointer: &str) -> Option<Value> {
    match holder(root, pointer)? {
        (ViewMut::Map(map), key) => map.remove(&key),
        (ViewMut::List(items), token) => index(&token, items.len()).map(|index| items.remove(index)),
        _ => None,
    }
}

fn write(root: &mut Value, pointer: &str, value: Value, replaces: bool) -> Option<()> {
    if pointer.is_empty() && replaces {
        return value.as_map().is_some().then(|| *root = value);
    }
    match holder(root, pointer)? {
        (ViewMut::Map(map), key) => map.insert(&key, value),
        (ViewMut::List(items), token) if replaces => index(&token, items.len()).map(|index| items[index] = value)?,
        (ViewMut::List(items), token) if token == "-" => items.push(value),
        (ViewMut::List(items), token) => items.insert(index(&token, items.len() + 1)?, value),
        _ => return None,
    }
    Some(())
}

/// The path of a pointer, up to the first step that the object lacks.
fn nearest(object: &Value, pointer: &str) -> Path {
    let (mut path, mut value) = (Path::default(), object);
    for token in tokens(pointer) {
        let (segment, next) = match index(&token, value.items().len()) {
            Some(index) => (Segment::Index(index), &value.items()[index]),
            None => (Segment::member(&token), value.get(&token)),
        };
        path.0.push(segment);
        let Some(next) = next.if_set() else { break };
        value = next;
    }
    path
}
