//! Changes to a JSON tree, kept as data so that they can be dropped and replayed.

use serde_json::Value as Json;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Member(String),
    Index(usize),
}

pub type Place = Vec<Step>;

#[derive(Clone, Debug)]
pub struct Edit {
    pub place: Place,
    /// `None` removes what is there.
    pub value: Option<Json>,
}

impl Step {
    pub fn name(&self) -> Option<&str> {
        if let Self::Member(name) = self { Some(name) } else { None }
    }
}

pub fn below(place: &[Step], step: Step) -> Place {
    place.iter().cloned().chain([step]).collect()
}

impl Edit {
    /// Does nothing where the parent is missing, and appends where an index is past the end.
    pub fn apply(&self, root: &mut Json) {
        let Some((last, parents)) = self.place.split_last() else { return };
        let parent = parents.iter().try_fold(root, |value, step| match step {
            Step::Member(name) => value.get_mut(name),
            Step::Index(index) => value.get_mut(index),
        });
        match (parent, last, self.value.clone()) {
            (Some(Json::Object(map)), Step::Member(name), Some(value)) => drop(map.insert(name.clone(), value)),
            (Some(Json::Object(map)), Step::Member(name), None) => drop(map.remove(name)),
            (Some(Json::Array(items)), &Step::Index(index), Some(value)) if index < items.len() => items[index] = value,
            (Some(Json::Array(items)), Step::Index(_), Some(value)) => items.push(value),
            (Some(Json::Array(items)), &Step::Index(index), None) if index < items.len() => drop(items.remove(index)),
            _ => {}
        }
    }
}

pub fn edited(base: &Json, edits: &[Edit]) -> Json {
    let mut object = base.clone();
    edits.iter().for_each(|edit| edit.apply(&mut object));
    object
}

/// The members of an object, or the items of a list.
pub fn children(value: &Json) -> Vec<(Step, &Json)> {
    match value {
        Json::Object(map) => map.iter().map(|(name, child)| (Step::Member(name.clone()), child)).collect(),
        Json::Array(items) => items.iter().enumerate().map(|(index, child)| (Step::Index(index), child)).collect(),
        _ => Vec::new(),
    }
}

pub fn at<'a>(root: &'a Json, place: &[Step]) -> Option<&'a Json> {
    place.iter().try_fold(root, |value, step| match step {
        Step::Member(name) => value.get(name),
        Step::Index(index) => value.get(index),
    })
}

/// The merge patch of a case file that turns `old` into `new`.
pub fn merge_patch(old: &Json, new: &Json) -> Json {
    match (old, new) {
        (Json::Object(old), Json::Object(new)) => {
            let removed = old.keys().filter(|name| !new.contains_key(*name)).map(|name| (name.clone(), Json::Null));
            let changed = new.iter().filter(|(name, value)| old.get(*name) != Some(value));
            let changed =
                changed.map(|(name, value)| (name.clone(), merge_patch(old.get(name).unwrap_or(&Json::Null), value)));
            removed.chain(changed).collect()
        }
        (Json::Array(old), Json::Array(new)) if old.len() <= new.len() && new.len() <= 10 => {
            let changed = new.iter().enumerate().filter(|(index, value)| old.get(*index) != Some(value));
            changed
                .map(|(index, value)| (index.to_string(), merge_patch(old.get(index).unwrap_or(&Json::Null), value)))
                .collect()
        }
        _ => new.clone(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_edit_without_its_parent_does_nothing() {
        let set = |place: &[Step]| Edit { place: place.to_vec(), value: Some(json!(2)) };
        let (list, gone) = (Step::Member("list".into()), Step::Member("gone".into()));
        let edits = [set(&[list, Step::Index(5)]), set(&[gone, Step::Index(0)])];
        assert_eq!(edited(&json!({"list": [1]}), &edits), json!({"list": [1, 2]}));
    }

    #[test]
    fn a_patch_edits_items_by_number_unless_the_list_shrinks() {
        let old = json!({"a": [{"x": 1, "y": 1}], "b": [1, 2], "c": 1, "d": 1});
        let new = json!({"a": [{"x": 2, "y": 1}, {"x": 3}], "b": [2], "d": 1});
        assert_eq!(merge_patch(&old, &new), json!({"a": {"0": {"x": 2}, "1": {"x": 3}}, "b": [2], "c": null}));
    }
}
