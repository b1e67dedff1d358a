//! The rules of built-in kinds are code. So what holds for a field is found by trying values in it, in the object that
//! is being edited, and reading what the findings expected.

use std::ops::Bound;

use kratchet_builtin::BuiltIn;
use kratchet_catalog::Shape;
use kratchet_core::pipeline::{self, Arrival};
use kratchet_core::{Cluster, Expected, Finding, Model, Reason, Run, Subresource, Unique, Write};
use kratchet_syntax::{Position, Segment, Value};

use super::Facts;

/// No format and no list of choices has it.
const NONSENSE: &str = "? /..";
/// Of a list or a mapping, at most so many scalars are changed to see whether it can be.
const MOST_CHANGES: usize = 200;

pub struct Probes<'a> {
    model: &'static BuiltIn,
    cluster: &'a Cluster,
    /// It decodes, and has no positions.
    object: Value,
    path: &'a [Segment],
}

impl<'a> Probes<'a> {
    pub fn of(mut object: Value, path: &'a [Segment], cluster: &'a Cluster) -> Option<Self> {
        let model = BuiltIn::find(object.get("apiVersion").str(), object.get("kind").str())?;
        // No rule runs on an object that does not decode.
        let run = Run::new(cluster, "");
        model.decode(&mut object.clone(), None, &run);
        run.finish().causes.iter().for_each(|fault| remove(&mut object, &fault.path.0));
        object.child("metadata").default("name", "name");
        Some(Self { model, cluster, object, path })
    }

    /// Those that every rule takes, since a workload allows less than its pods do.
    pub fn choices(&self) -> Vec<Value> {
        let faults = self.faults_of(NONSENSE.into());
        let lists = faults.iter().filter_map(|fault| match fault.expected.as_deref() {
            Some(Expected::Choices(choices)) => Some(choices),
            _ => None,
        });
        let lists: Vec<_> = lists.collect();
        let is_taken = |choice: &&Value| choice.as_str() != Some("") && lists.iter().all(|it| it.contains(choice));
        lists.first().into_iter().copied().flatten().filter(is_taken).cloned().collect()
    }

    pub fn facts(&self, shape: Shape) -> Facts {
        let choices = if matches!(shape, Shape::String) { self.choices() } else { Vec::new() };
        Facts {
            description: String::new(),
            default: self.default(),
            demands: self.demands(shape),
            is_required: self.is_required(),
            is_immutable: self.is_immutable(shape, &choices),
            choices,
        }
    }

    fn demands(&self, shape: Shape) -> Vec<String> {
        let wrong: Vec<Value> = match shape {
            Shape::String => vec![NONSENSE.into(), "a".repeat(5000).into()],
            Shape::Int32 | Shape::Int64 | Shape::IntOrString => vec![(-1).into(), i32::MAX.into()],
            Shape::Quantity => vec!["-1".into()],
            _ => Vec::new(),
        };
        let faults: Vec<_> = wrong.into_iter().flat_map(|value| self.faults_of(value)).collect();
        let expectations = faults.iter().filter_map(|fault| sentence(fault.expected.as_deref()?));
        let rules = faults.iter().map(|fault| format!("Rule {}:{}", fault.rule.id, fault.rule.documentation));
        let mut seen = Unique::new();
        expectations.chain(rules).filter(|demand| seen.insert(demand.clone())).collect()
    }

    fn is_immutable(&self, shape: Shape, choices: &[Value]) -> bool {
        let (from, to): (Value, Value) = match (shape, choices) {
            (_, [first, second, ..]) => (first.clone(), second.clone()),
            (Shape::String, _) if self.path.last().and_then(Segment::name).is_some_and(|it| it.ends_with("IP")) => {
                ("10.0.0.1".into(), "10.0.0.2".into())
            }
            (Shape::String | Shape::Quantity, _) => ("1".into(), "2".into()),
            (Shape::Int32 | Shape::Int64 | Shape::IntOrString, _) => (1.into(), 2.into()),
            (Shape::Bool, _) => (true.into(), false.into()),
            _ => return self.refuses_every_change(),
        };
        self.refuses_change(&self.stored(self.with(self.path, from)), self.path, to)
    }

    fn judge(&self, mut new: Value, old: Option<&Value>) -> Vec<Finding> {
        let write = Write { cluster: self.cluster, old, subresource: Subresource::None };
        pipeline::judge(self.model, &mut new, write, Arrival::default()).causes
    }

    fn with(&self, path: &[Segment], value: Value) -> Value {
        let mut object = self.object.clone();
        put(&mut object, path, value);
        object
    }

    /// The value alone has a position, so it is found again in any version of the kind.
    fn faults_of(&self, value: Value) -> Vec<Finding> {
        let mut faults = self.judge(self.with(self.path, Value::new(value, Position::at(0))), None);
        faults.retain(|fault| fault.position == Position::at(0));
        faults
    }

    fn without(&self) -> Value {
        let mut object = self.with(self.path, Value::null());
        remove(&mut object, self.path);
        object
    }

    fn default(&self) -> Option<Value> {
        let mut object = self.without();
        self.model.default(&mut object, self.cluster);
        let value = object.follow(self.path);
        // A mapping has only the defaults of its fields.
        (!value.is_null() && value.as_map().is_none()).then(|| value.clone())
    }

    fn is_required(&self) -> bool {
        let is_missed = |it: &Finding| it.reason == Reason::Required && it.path.0 == self.path;
        self.judge(self.without(), None).iter().any(is_missed)
    }

    fn stored(&self, manifest: Value) -> Value {
        pipeline::create(self.model, manifest, self.cluster).0
    }

    fn refuses_change(&self, stored: &Value, path: &[Segment], value: Value) -> bool {
        let mut new = stored.clone();
        self.model.convert_from_hub(&mut new, self.cluster);
        put(&mut new, path, value);
        self.judge(new, Some(stored)).iter().any(|fault| fault.is_about_change)
    }

    fn refuses_every_change(&self) -> bool {
        let (mut scalars, stored) = (Vec::new(), self.stored(self.object.clone()));
        add_scalars(self.object.follow(self.path), &mut self.path.to_vec(), &mut scalars);
        let refuses = |path: &Vec<Segment>| {
            let value = self.object.follow(path);
            let other = value.as_bool().map(|flag| Value::from(!flag));
            let other = other.or(value.as_int().map(|number| number.wrapping_add(1).into()));
            self.refuses_change(&stored, path, other.unwrap_or_else(|| format!("1{}", value.str()).into()))
        };
        // A sample would do for a selector, but most of a pod's spec is frozen and its images are not.
        (1..=MOST_CHANGES).contains(&scalars.len()) && scalars.iter().all(refuses)
    }
}

fn sentence(expected: &Expected) -> Option<String> {
    match expected {
        Expected::Format(description) => Some(format!("Must be {description}.")),
        Expected::Range(Bound::Included(least), Bound::Included(most)) => {
            Some(format!("Must be from {least} to {most}."))
        }
        Expected::Range(Bound::Included(least), _) => Some(format!("Must be at least {least}.")),
        Expected::Length { most: Some(most), .. } => Some(format!("Greatest length: {most}")),
        _ => None,
    }
}

fn add_scalars(value: &Value, path: &mut Vec<Segment>, found: &mut Vec<Vec<Segment>>) {
    found.extend((!value.is_collection() && !value.is_null()).then(|| path.clone()));
    let items = value.items().iter().enumerate().map(|(index, item)| (Segment::Index(index), item));
    for (segment, child) in items.chain(value.entries().map(|(key, child)| (Segment::member(key), child))) {
        path.push(segment);
        add_scalars(child, path, found);
        path.pop();
    }
}

/// Makes what is missing on the way.
fn put(holder: &mut Value, path: &[Segment], value: Value) {
    match path.split_first() {
        None => *holder = value,
        Some((Segment::Index(index), rest)) => {
            let mut items = holder.as_list_mut().map(std::mem::take).unwrap_or_default();
            items.resize(items.len().max(index + 1), Value::null());
            put(&mut items[*index], rest, value);
            *holder = items.into();
        }
        Some((Segment::Field(name) | Segment::Key(name), rest)) => {
            let mut child = holder.remove(name).unwrap_or(Value::null());
            put(&mut child, rest, value);
            holder.set(name, child);
        }
    }
}

/// An item becomes null, so that the others keep their places.
fn remove(object: &mut Value, path: &[Segment]) {
    let Some((last, way)) = path.split_last() else { return };
    let mut holder = object.follow(way).clone();
    match last.name() {
        Some(name) if holder.remove(name).is_some() => put(object, way, holder),
        None if holder.as_list().is_some() => put(object, path, Value::null()),
        _ => {}
    }
}
