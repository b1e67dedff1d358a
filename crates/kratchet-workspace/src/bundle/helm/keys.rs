//! Keys in a release's values that its chart does not know, and that are close to one that it does.

use std::sync::Arc;

use kratchet_core::{Finding, Outcome, Reason, closest};
use kratchet_syntax::{Path, Position, Segment, Value, read};

use super::chart::{Chart, is_template, places_of};
use super::{Declaration, Release};
use crate::bundle::{Bundle, Ruling};
use crate::input::{Role, Source};
use crate::outside::{Tree, Values};

kratchet_core::rules! {
    /// Helm drops a misspelled key in a release's values without a word.
    MISSPELLED = "values-key-misspelled".warning();
}

/// Shorter words are near to too many others.
const SHORTEST_KEY: usize = 4;
const MOST_WARNINGS: usize = 20;

struct Slip {
    path: Vec<Segment>,
    position: Position,
    key: String,
    meant: String,
}

pub fn misspelled(
    tree: &dyn Tree,
    release: &Release,
    chart: &Chart,
    declaration: &Declaration,
    bundle: &Arc<Bundle>,
) -> Vec<Ruling> {
    let mut rulings = Vec::new();
    if release.values.is_empty() {
        return rulings;
    }
    let defaults = defaults(chart);
    for values in &release.values {
        let (text, file) = match values {
            Values::File(file) => (tree.read(file).unwrap_or_default(), Some(file)),
            Values::Text(text) => (text.clone(), None),
        };
        for (document, parsed) in read::documents(&text).filter_map(|it| Some((it, it.parse().ok()?))) {
            let mut slips = Vec::new();
            find(&parsed.value, &Vec::from_iter(&defaults), chart, &[], &mut slips);
            for slip in slips {
                let own =
                    file.and_then(|file| at_key(file, document.locate(slip.position), &slip.key, declaration, bundle));
                let declaration = own.as_ref().unwrap_or(declaration);
                let position = place_of(&slip.key, declaration.value()).unwrap_or(declaration.position());
                let message = format!("is no value of the chart; did you mean {:?}?", slip.meant);
                let warnings = vec![Finding::new(&MISSPELLED, Reason::NotFound, Path(slip.path), position, message)];
                rulings.push(declaration.ruling(bundle.clone(), Outcome { warnings, ..Outcome::default() }));
            }
        }
    }
    rulings
}

/// The chart's own, those of a library, and those of each other subchart under its name or alias.
fn defaults(chart: &Chart) -> Vec<Value> {
    let (own, mut all) = (chart.parsed("Chart.yaml"), vec![chart.parsed("values.yaml")]);
    let subcharts = chart.files.iter().filter_map(|file| file.name.strip_suffix("/Chart.yaml"));
    for folder in subcharts.filter(|it| it.starts_with("charts/") && !it.contains("/charts/")) {
        let [about, values] = ["Chart.yaml", "values.yaml"].map(|name| chart.parsed(&format!("{folder}/{name}")));
        let name = about.get("name").str();
        let uses = own.get("dependencies").items().iter().filter(|it| it.get("name").str() == name);
        let keys = uses.filter_map(|it| it.get("alias").as_str()).chain([name]);
        all.extend(keys.map(|key| Value::from([(key, values.clone())])));
        all.extend((about.get("type").str() == "library").then_some(values));
    }
    all
}

/// A key that the chart's files have anywhere, in a comment too, counts as known.
fn find(given: &Value, defaults: &[&Value], chart: &Chart, above: &[Segment], slips: &mut Vec<Slip>) {
    let is_in = |word: &str, is_searched: &dyn Fn(&str) -> bool| {
        chart.files.iter().any(|file| is_searched(&file.name) && places_of(&file.bytes, word).next().is_some())
    };
    let tells_of_values = |name: &str| {
        is_template(name)
            || matches!(name.rsplit('/').next(), Some("values.yaml" | "values.schema.json" | "Chart.yaml"))
    };
    for (key, value) in given.entries() {
        let path = [above, &[Segment::member(key)]].concat();
        let below: Vec<_> = defaults.iter().filter_map(|it| it.as_map()?.written(key)).collect();
        if !below.is_empty() {
            find(value, &below, chart, &path, slips);
        } else if key.len() >= SHORTEST_KEY && slips.len() < MOST_WARNINGS {
            let known = defaults.iter().flat_map(|it| it.entries()).map(|(name, _)| name).filter(|it| !given.has(it));
            // A key that no template names is only an entry of a free map, such as a label.
            let meant = closest(key, known).filter(|it| is_in(it, &is_template) && !is_in(key, &tells_of_values));
            slips.extend(meant.map(|it| Slip { path, position: value.position, key: key.into(), meant: it.into() }));
        }
    }
}

/// A file with nothing but that key in its place, since the values may be secret.
fn at_key(
    file: &std::path::Path,
    (line, column): (usize, usize),
    key: &str,
    chart: &Declaration,
    bundle: &Arc<Bundle>,
) -> Option<Declaration> {
    let text = format!("{}{}{key}: …\n", "\n".repeat(line.saturating_sub(1)), " ".repeat(column.saturating_sub(1)));
    let source = Source::new(file.to_string_lossy().into_owned(), text, Role::Found, bundle.clone());
    Declaration::named(source, "Values", Some(chart.value().get("metadata").get("name").str()))
}

fn place_of(key: &str, value: &Value) -> Option<Position> {
    let inner = || value.entries().map(|(_, it)| it).chain(value.items()).find_map(|it| place_of(key, it));
    value.has(key).then(|| value.get(key).position).or_else(inner)
}
