//! A proven patch, as JSON Patch, as a command and in words.

use std::borrow::Cow;

use kratchet_core::{Secrecy, Subresource};
use kratchet_engine::Held;
use kratchet_syntax::{Path, Segment, Value};

use crate::edit::{Edit, child_path};
use crate::trial::Operations;

#[derive(Debug)]
pub struct Patch {
    /// In the order in which they have to be sent.
    pub steps: Vec<Step>,
    /// What is refused even afterwards.
    pub still_blocked: Operations,
}

/// One request.
#[derive(Debug)]
pub struct Step {
    pub subresource: Subresource,
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug)]
pub struct Change {
    pub edit: Edit,
    pub effect: Effect,
    pub(super) before: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The value means what it meant.
    Respells,
    Drops,
    /// Only the engine's approval speaks for the new value.
    Invents,
}

impl Patch {
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.steps.iter().flat_map(|step| &step.changes)
    }

    /// The operations of all steps, as RFC 6902 has them.
    pub fn json(&self) -> Value {
        self.changes().map(Change::operation).collect::<Vec<_>>().into()
    }
}

impl Step {
    /// A line for a POSIX shell. It tests the list items that it touches, since their indexes may have changed since
    /// the dump.
    pub fn command(&self, held: &Held<'_>) -> String {
        let object = held.served();
        let guards = self.changes.iter().filter(|_| !held.hides_values()).filter_map(|change| guard(object, change));
        let mut operations: Vec<Value> = guards.collect();
        operations.dedup();
        operations.extend(self.changes.iter().map(Change::operation));

        let resource = match object.get("apiVersion").str().split_once('/') {
            Some((group, version)) => format!("{}.{version}.{group}", held.plural()),
            None => held.plural().to_owned(),
        };
        let [name, namespace] = ["name", "namespace"].map(|field| object.get("metadata").get(field).str());
        let mut words = vec!["kubectl".to_owned(), "patch".to_owned()];
        // Alone, a name with a leading dash would be read as a flag.
        words.extend(if name.starts_with('-') {
            vec![format!("{resource}/{name}")]
        } else {
            vec![resource, name.into()]
        });
        words.extend((!namespace.is_empty()).then(|| ["-n".into(), namespace.into()]).into_iter().flatten());
        words.extend((self.subresource == Subresource::Status).then(|| "--subresource=status".into()));
        words.extend(["--type=json".into(), "-p".into(), escape_controls(&Value::from(operations).to_string())]);
        words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
    }
}

/// Tests a scalar that tells the changed place from its neighbours: the value itself, or a field of the item.
fn guard(object: &Value, change: &Change) -> Option<Value> {
    let path = change.edit.path.0.as_slice();
    let item = &path[..=path.iter().rposition(|step| step.name().is_none())?];
    let fields = object.follow(item).entries().map(|(name, _)| name);
    let fields = ["name", "key"].into_iter().chain(fields).map(|name| child_path(item, Segment::member(name)));
    std::iter::once(path.to_vec()).chain(fields).find_map(|place| {
        let value = object.follow(&place).if_set().filter(|it| it.as_str().is_some() || it.as_int().is_some())?;
        let is_secret = Secrecy::Open.along(&Path(place.clone()), object).hides(value);
        (!is_secret).then(|| operation("test", &place, Some(value)))
    })
}

fn operation(verb: &str, path: &[Segment], value: Option<&Value>) -> Value {
    let token = |segment: &Segment| match segment {
        Segment::Field(name) | Segment::Key(name) => {
            format!("/{}", name.as_str().replace('~', "~0").replace('/', "~1"))
        }
        Segment::Index(index) => format!("/{index}"),
    };
    let mut operation = Value::from([("op", verb.into()), ("path", path.iter().map(token).collect::<String>().into())]);
    value.inspect(|&value| operation.set("value", value.clone()));
    operation
}

/// JSON leaves some control characters as they are, which would not survive a terminal.
fn escape_controls(json: &str) -> String {
    let escape = |it: char| if it.is_control() { format!("\\u{:04x}", u32::from(it)) } else { it.into() };
    json.chars().map(escape).collect()
}

/// A word as a shell needs it.
pub fn quoted(word: &str) -> Cow<'_, str> {
    let is_plain = !word.is_empty() && word.chars().all(|it| it.is_ascii_alphanumeric() || "-_./:=".contains(it));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")).into() }
}

impl Change {
    fn operation(&self) -> Value {
        let verb = match (&self.before, &self.edit.value) {
            (_, None) => "remove",
            (None, Some(_)) => "add",
            (Some(_), Some(_)) => "replace",
        };
        operation(verb, &self.edit.path.0, self.edit.value.as_ref())
    }

    /// Continues "the patch".
    pub fn describe(&self, held: &Held<'_>) -> String {
        let (path, after) = (&self.edit.path, self.edit.value.as_ref().map(Value::brief));
        let secrecy = Secrecy::Open.along(path, held.served());
        let before = self.before.as_ref().filter(|value| !held.hides_values() && !secrecy.hides(value));
        let was = before.map(|value| format!(" (it is {})", value.brief())).unwrap_or_default();
        match (self.effect, after) {
            (Effect::Respells, Some(after)) => format!("writes {path} as {after}{was}"),
            (Effect::Invents, Some(after)) => format!("invents the value {after} for {path}{was}"),
            (Effect::Drops, Some(_)) => {
                let [before, after] = [&self.before, &self.edit.value].map(|it| it.as_ref().map_or(0, Value::len));
                format!("drops the last {} of {before} items of {path}", before.saturating_sub(after))
            }
            (_, None) => format!("drops {path}{was}"),
        }
    }
}
