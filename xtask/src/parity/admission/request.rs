//! Draws a request into a namespace, and sends it to both sides.

use std::collections::VecDeque;

use anyhow::Result;
use serde_json::Value as Json;

use super::grammar::Drawer;
use super::ruling::Ruling;
use super::stage::dry_run;
use crate::parity::edit::{Edit, Place, at, below, children};
use crate::parity::shrink::{BUDGET, is_identity};
use crate::parity::trial::{Sides, Write};

/// In a change, it removes a field.
const REMOVAL: &str = "-";

#[derive(Clone)]
pub struct Request {
    pub old: Option<Json>,
    pub new: Json,
}

pub struct Hearing {
    pub request: Request,
    pub server: Ruling,
    pub engine: Ruling,
    pub difference: Option<String>,
}

impl Request {
    pub fn draw(drawer: &mut Drawer<'_>, residents: &[Json]) -> Result<Self> {
        let is_update = drawer.rng.u8(..10) < 3;
        let Some(old) = drawer.rng.choice(residents).filter(|_| is_update) else {
            return Ok(Self { old: None, new: drawer.draw("request")? });
        };
        let mut new = old.clone();
        for change in drawer.objects(&format!("change{}", old["kind"].as_str().unwrap_or_default()))? {
            merge(&mut new, &change);
        }
        Ok(Self { old: Some(old.clone()), new })
    }

    pub fn write(&self) -> Write {
        if self.old.is_some() { Write::Update } else { Write::Create }
    }

    pub fn judge(&self, sides: &Sides<'_>) -> Ruling {
        Ruling::of_engine(sides.judge(self.write(), self.old.as_ref(), &self.new))
    }

    /// `None` if the server was too busy to judge.
    pub fn send(self, sides: &Sides<'_>) -> Result<Option<Hearing>> {
        let Some(server) = Ruling::of_server(dry_run(sides.client, &self.new, self.old.is_some())?) else {
            return Ok(None);
        };
        let engine = self.judge(sides);
        Ok(Some(Hearing { difference: server.difference(&engine), request: self, server, engine }))
    }
}

impl Hearing {
    /// Removes what it can from a new object while the difference lasts, large parts first.
    pub fn shrink(&mut self, sides: &Sides<'_>) -> Result<()> {
        let steps = |object: &Json, parent: &Place| -> Vec<Place> {
            let members = at(object, parent).map(children).unwrap_or_default();
            members.into_iter().map(|(step, _)| below(parent, step)).collect()
        };
        let mut budget = if self.request.old.is_none() { BUDGET } else { 0 };
        let mut parents = VecDeque::from([Place::new()]);
        while let Some(parent) = parents.pop_front() {
            for place in steps(&self.request.new, &parent).into_iter().rev() {
                if budget == 0 || is_identity(&self.request.new, &place) {
                    continue;
                }
                budget -= 1;
                let mut smaller = self.request.clone();
                Edit { place, value: None }.apply(&mut smaller.new);
                if let Some(hearing) = smaller.send(sides)?.filter(|it| it.difference == self.difference) {
                    *self = hearing;
                }
            }
            parents.extend(steps(&self.request.new, &parent));
        }
        Ok(())
    }
}

/// A map changes a list's items by their indexes, and a list is appended to a list.
fn merge(target: &mut Json, change: &Json) {
    match (target, change) {
        (Json::Array(items), Json::Array(more)) => items.extend(more.iter().cloned()),
        (Json::Array(items), Json::Object(changes)) => {
            for (index, item) in items.iter_mut().enumerate() {
                changes.get(&index.to_string()).into_iter().for_each(|change| merge(item, change));
            }
        }
        (target @ (Json::Object(_) | Json::Null), Json::Object(changes)) => {
            for (name, change) in changes {
                if change == REMOVAL {
                    target.as_object_mut().map(|fields| fields.remove(name));
                } else {
                    merge(&mut target[name], change);
                }
            }
        }
        (target, _) => *target = change.clone(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_change_sets_removes_and_appends() {
        let mut object = json!({"a": [{"x": 1}, {"x": 1}], "b": [1], "c": 1});
        merge(&mut object, &json!({"a": {"1": {"x": 2}}, "b": [2], "c": "-", "d": {"e": 1}}));
        assert_eq!(object, json!({"a": [{"x": 1}, {"x": 2}], "b": [1, 2], "d": {"e": 1}}));
    }
}
