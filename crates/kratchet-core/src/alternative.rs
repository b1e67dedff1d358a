//! An old manifest leaves open what the cluster has added since. The stored object that is made from it is one guess.

use kratchet_syntax::Value;

/// An update of an object that is known only by its manifest.
#[derive(Clone, Copy)]
pub struct Manifests<'a> {
    /// What was made of the old manifest, in hub form.
    pub stored: &'a Value,
    /// As it was written.
    pub old: &'a Value,
    /// As it was written.
    pub new: &'a Value,
    /// The new manifest replaces the object, and is not merged into it.
    pub is_put: bool,
}

/// Another state that the stored object may be in, and in which the update may get another verdict.
pub struct Alternative<'a> {
    /// The names that lead to the field whose fate hangs on it.
    pub path: &'static [&'static str],
    /// Continues "if".
    pub condition: &'static str,
    /// It may lift a denial. Any other may bring one.
    pub is_kinder: bool,
    /// Puts the stored object in that state.
    pub suppose: Box<dyn Fn(&mut Value) + 'a>,
}

impl<'a> Alternative<'a> {
    pub fn kinder(path: &'static [&'static str], condition: &'static str, suppose: impl Fn(&mut Value) + 'a) -> Self {
        Self { path, condition, is_kinder: true, suppose: Box::new(suppose) }
    }

    pub fn harsher(path: &'static [&'static str], condition: &'static str, suppose: impl Fn(&mut Value) + 'a) -> Self {
        Self { is_kinder: false, ..Self::kinder(path, condition, suppose) }
    }

    /// The server drew `real` where the stored object has `stand_in`, wherever that is repeated.
    pub fn drawn(path: &'static [&'static str], condition: &'static str, stand_in: &'a str, real: &'a str) -> Self {
        Self::kinder(path, condition, move |stored| replace_text(stored, stand_in, real))
    }
}

impl<'a> Manifests<'a> {
    /// The alternatives that every kind has: another uid, and another generated name.
    pub fn of_metadata(self) -> impl Iterator<Item = Alternative<'a>> {
        let [stored, old, new] = [self.stored, self.old, self.new].map(|object| object.get("metadata"));
        let drawn = |path: &'static [&'static str; 2], condition| {
            let (stand_in, real) = (stored.get(path[1]).str(), new.get(path[1]).str());
            (!real.is_empty() && real != stand_in).then(|| Alternative::drawn(path, condition, stand_in, real))
        };
        let prefix = old.get("generateName").str();
        let may_be_generated =
            !prefix.is_empty() && old.get("name").is_empty() && new.get("name").str().starts_with(prefix);
        let name = may_be_generated.then(|| drawn(&["metadata", "name"], "the server generated this very name"));
        drawn(&["metadata", "uid"], "the server drew this very uid").into_iter().chain(name.flatten())
    }
}

fn replace_text(value: &mut Value, from: &str, to: &str) {
    if value.as_str() == Some(from) {
        *value = to.into();
    } else if let Some(items) = value.as_list_mut() {
        items.iter_mut().for_each(|item| replace_text(item, from, to));
    } else if let Some(map) = value.as_map_mut() {
        map.iter_mut().for_each(|(_, member)| replace_text(member, from, to));
    }
}
