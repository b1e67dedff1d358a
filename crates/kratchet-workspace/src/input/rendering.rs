//! What a program's output was made from, and a guess at the line of a template that a rendered line came from.

use std::hash::BuildHasher;
use std::sync::{Mutex, OnceLock, PoisonError};

use kratchet_core::Releases;
use kratchet_syntax::Text;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Line, Outline};
use crate::lexicon::Lexicon;

pub struct Rendering {
    /// For messages.
    pub program: &'static str,
    /// A chart may render differently for each release.
    pub releases: Releases,
    pub templates: Templates,
    /// They are manifests and patches, with no code in them.
    pub has_plain_inputs: bool,
}

/// The files that a text may have come from, the likeliest first.
#[derive(Default)]
pub struct Templates {
    all: Vec<Template>,
    /// Made for the first finding.
    index: OnceLock<Index>,
}

pub struct Template {
    pub name: String,
    pub text: String,
}

/// What a rendered line may have in common with the line that it came from.
#[derive(Hash)]
enum Clue<'a> {
    PathAndValue(u64, &'a str),
    KeyAndValue(&'a str, &'a str),
    Path(u64),
    Key(&'a str),
}

/// Stands for each name that has a variable in it.
const VARIABLE: &str = "${";

/// A line that alone in its template has a clue.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    /// Its hash.
    clue: u64,
    template: usize,
    line: u32,
    column: u32,
}

#[derive(Default)]
struct Index {
    /// Sorted.
    places: Vec<Place>,
    /// The value of each `name`, with its templates in their order.
    names: Lexicon,
    /// Whether a template mentions a kind, as far as that has been asked.
    mentions: Mutex<FxHashMap<(usize, Text), bool>>,
}

impl FromIterator<Template> for Templates {
    fn from_iter<I: IntoIterator<Item = Template>>(templates: I) -> Self {
        Self { all: templates.into_iter().collect(), index: OnceLock::new() }
    }
}

impl std::ops::Deref for Templates {
    type Target = [Template];

    fn deref(&self) -> &[Template] {
        &self.all
    }
}

impl Templates {
    /// The file, line and column at which a rendered line was written: the only line of a template that is like it,
    /// or else the place of the nearest key above it, as for what an `include` brings. Of several templates only those
    /// count that mention the object's kind and name. `upward` is that line, and then those that it stands under.
    pub(crate) fn trace<'r>(
        &self,
        kind: &str,
        name: &str,
        mut upward: impl Iterator<Item = &'r Line>,
    ) -> Option<(&str, usize, usize)> {
        let index = self.index.get_or_init(|| Index::of(self));
        // Kustomize adds prefixes and suffixes to a name, and Flux puts in variables.
        let mut named = index.names.parts_of(name, 1);
        named.push(index.names.get(VARIABLE));
        let mentions_kind = |&Place { template, .. }: &Place| {
            let mut mentions = index.mentions.lock().unwrap_or_else(PoisonError::into_inner);
            *mentions.entry((template, kind.into())).or_insert_with(|| self[template].text.contains(kind))
        };
        let search = |clue: Clue<'_>| match index.places_of(clue) {
            places if self.len() == 1 => places.first().copied(),
            places => named.iter().filter_map(|templates| among(places, templates).find(mentions_kind)).min(),
        };
        let mut clues = clues_of(upward.next()?).into_iter().chain(upward.map(|parent| Clue::Path(parent.path)));
        let Place { template, line, column, .. } = clues.find_map(search)?;
        Some((&self[template].name, line as usize, column as usize))
    }
}

impl Index {
    fn of(templates: &[Template]) -> Self {
        let mut index = Self::default();
        for (number, template) in templates.iter().enumerate() {
            let mut places = Vec::new();
            for line in &Outline::of(&template.text).0 {
                let place = Place { clue: 0, template: number, line: line.number as u32, column: line.column as u32 };
                places.extend(clues_of(line).map(|clue| Place { clue: FxBuildHasher.hash_one(clue), ..place }));
                let name = name_on(line).map(|name| if name.contains(VARIABLE) { VARIABLE } else { name });
                if let Some(name) = name.filter(|name| index.names.get(name).last() != Some(&number)) {
                    index.names.add(name, number);
                }
            }
            places.sort_unstable_by_key(|place| place.clue);
            let by_clue = places.chunk_by(|left, right| left.clue == right.clue);
            index.places.extend(by_clue.filter(|alike| alike.len() == 1).flatten());
        }
        index.places.sort_unstable_by_key(|place| (place.clue, place.template));
        index
    }

    fn places_of(&self, clue: Clue<'_>) -> &[Place] {
        let clue = FxBuildHasher.hash_one(clue);
        let from_first = &self.places[self.places.partition_point(|place| place.clue < clue)..];
        &from_first[..from_first.partition_point(|place| place.clue == clue)]
    }
}

/// Also that of `metadata: {name: web}`.
fn name_on(Line { key, value, .. }: &Line) -> Option<&str> {
    let mut entries = value.strip_prefix('{').filter(|_| key == "metadata").into_iter().flat_map(|it| it.split(','));
    let in_brackets = entries.find_map(|entry| entry.trim_start().strip_prefix("name:"));
    if key == "name" { Some(value) } else { in_brackets.map(|name| name.trim_matches([' ', '"', '\'', '}'])) }
}

/// The surest first.
fn clues_of(Line { path, key, value, .. }: &Line) -> [Clue<'_>; 4] {
    [Clue::PathAndValue(*path, value), Clue::KeyAndValue(key, value), Clue::Path(*path), Clue::Key(key)]
}

/// The places that lie in these templates. Each list skips ahead to the other's next entry.
fn among(mut places: &[Place], mut templates: &[usize]) -> impl Iterator<Item = Place> {
    std::iter::from_fn(move || {
        loop {
            let wanted = *templates.first()?;
            places = &places[places.partition_point(|place| place.template < wanted)..];
            let next = *places.first()?;
            if next.template == wanted {
                templates = &templates[1..];
                return Some(next);
            }
            templates = &templates[templates.partition_point(|template| *template < next.template)..];
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_equal_lines_apart_by_their_parents_and_falls_back_on_a_parent() {
        let text = "metadata:\n  labels:\n    app: web\nspec:\n{{- if .Values.on }}\n  selector:\n    app: web\n    \
                    {{- include \"more\" . | nindent 4 }}\n{{- end }}";
        let templates = Templates::from_iter([Template { name: "web.yaml".into(), text: text.into() }]);
        let trace = |rendered: &str| {
            templates.trace("Service", "web", Outline::of(rendered).upward_from(usize::MAX)).map(|(_, line, _)| line)
        };
        assert_eq!(trace("metadata:\n  labels:\n    app: web"), Some(3));
        assert_eq!(trace("spec:\n  selector:\n    app: web"), Some(7));
        assert_eq!(trace("spec:\n  selector:\n    app: web\n    tier: front"), Some(6));
        assert_eq!(trace("status: {}"), None);
    }

    #[test]
    fn of_several_templates_takes_the_first_with_the_kind_and_a_part_of_the_name() {
        let template = |(file, kind, name): (&str, &str, &str)| Template {
            name: file.into(),
            text: format!("kind: {kind}\nmetadata:\n  name: {name}\nspec:\n  port: 0"),
        };
        let all = [("a", "Pod", "web"), ("b", "Service", "db"), ("c", "Service", "web"), ("d", "Service", "prod-web")];
        let (templates, rendered) = (Templates::from_iter(all.map(template)), Outline::of("spec:\n  port: 0"));
        let trace = |kind, name| templates.trace(kind, name, rendered.upward_from(2));
        assert_eq!(trace("Service", "prod-web"), Some(("c", 5, 3)));
        assert_eq!(trace("Service", "db-1"), Some(("b", 5, 3)));
        assert_eq!(trace("Pod", "db"), None);

        let text = "kind: Pod\nmetadata: {namespace: a, name: 'db'}\nspec:\n  port: 0".into();
        let templates = Templates::from_iter([template(all[0]), Template { name: "e".into(), text }]);
        assert_eq!(templates.trace("Pod", "db", rendered.upward_from(2)), Some(("e", 4, 3)));
    }
}
