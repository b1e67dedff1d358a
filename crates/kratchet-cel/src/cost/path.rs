//! The way from a variable to a value, by which the server looks up how large the value can be.

use std::cell::RefCell;
use std::rc::Rc;

use crate::environment::Environment;
use crate::escape::escape;
use crate::types::{Schema, Shape, Type};

#[derive(Clone, Copy)]
pub(super) enum Step<'e> {
    Variable(usize),
    Field(&'e str),
    Element,
    Key,
    /// It leads nowhere.
    Other,
}

/// The server extends paths with Go's `append`, so two that grow from one can overwrite each other's last step. That
/// changes its estimates, as in `self.a.all(x, x.b.all(y, y == x.c))`, so these share their steps in the same way.
#[derive(Clone, Default)]
pub(super) struct Path<'e> {
    steps: Rc<RefCell<Vec<Step<'e>>>>,
    length: usize,
}

impl<'e> Path<'e> {
    pub fn start(step: Step<'e>) -> Self {
        Self::default().join(step)
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn join(&self, step: Step<'e>) -> Self {
        if self.is_empty() || self.length.is_power_of_two() {
            return self.copy_with(step);
        }
        let mut steps = self.steps.borrow_mut();
        match steps.get_mut(self.length) {
            Some(slot) => *slot = step,
            None => steps.push(step),
        }
        Self { steps: self.steps.clone(), length: self.length + 1 }
    }

    /// Joins without touching any other path.
    pub fn copy_with(&self, step: Step<'e>) -> Self {
        let steps = self.steps().into_iter().chain([step]).collect();
        Self { steps: Rc::new(RefCell::new(steps)), length: self.length + 1 }
    }

    fn steps(&self) -> Vec<Step<'e>> {
        self.steps.borrow().iter().take(self.length).copied().collect()
    }

    /// For the rules of a CRD the server skips the first step, whatever it is, and starts at `self`.
    pub fn schema(&self, environment: &'e Environment) -> Option<&'e Schema> {
        let steps = self.steps();
        let variable = match steps.first()? {
            Step::Variable(index) => environment.variables.get(*index),
            _ => environment.variables.iter().find(|variable| variable.name == "self"),
        };
        steps.iter().skip(1).try_fold(&variable?.schema, |schema, step| match (schema.shape(), step) {
            (Shape::List(inner, _) | Shape::Map { values: inner, .. }, Step::Element) => Some(inner),
            (Shape::Map { keys, .. }, Step::Key) => Some(keys),
            (Shape::Map { values, .. }, Step::Field(_)) if matches!(values.shape(), Shape::Plain(Type::Any)) => {
                Some(values)
            }
            (Shape::Object(properties), Step::Field(field)) => {
                let (name, schema) = properties.get(field)?;
                (escape(name)? == *field).then_some(schema)
            }
            _ => None,
        })
    }

    /// Such as `self.rules[*].name`.
    pub fn describe(&self, environment: &Environment) -> String {
        let steps = self.steps();
        let variable =
            if let Some(Step::Variable(index)) = steps.first() { environment.variables.get(*index) } else { None };
        let start = variable.map_or("self", |variable| &variable.name).to_owned();
        steps.iter().skip(1).fold(start, |path, step| match step {
            Step::Field(field) => path + "." + field,
            _ => path + "[*]",
        })
    }
}
