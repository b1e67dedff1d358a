//! Draws edits of an object, and new values, along its guide.

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::edit::{Edit, Step, below};
use super::guide::{Form, Guide, Site};
use super::vocabulary::{Faults, Vocabulary};

/// Around the bounds that built-in kinds have.
const EDGES: [i64; 30] = [
    -1,
    0,
    1,
    -101,
    100,
    101,
    255,
    256,
    511,
    512,
    599,
    600,
    1000,
    1001,
    1800,
    1801,
    3601,
    10_001,
    30_080,
    65_535,
    65_536,
    86_401,
    100_001,
    1_000_000_001,
    2_000_000_001,
    2_147_483_647,
    2_147_483_648,
    -2_147_483_649,
    1 << 32,
    i64::MAX,
];
const LONG_LISTS: [usize; 10] = [3, 4, 9, 17, 21, 33, 65, 101, 129, 257];

/// Which part of an object the edits go to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// Anything but the type, and seldom the status.
    NewObject,
    /// The same, and the object keeps its name and namespace.
    SameObject,
    Status,
}

pub struct Mutator<'a> {
    pub vocabulary: &'a Vocabulary,
    pub rng: &'a mut Rng,
    pub faults: Faults,
}

impl Mutator<'_> {
    /// One to four edits. Later ones tend to land near the one before, since many rules relate neighbours.
    pub fn edits(&mut self, guide: Guide<'_>, base: &Json, aim: Aim) -> Vec<Edit> {
        let (mut object, mut edits) = (base.clone(), Vec::<Edit>::new());
        let count = self.rng.choice([1, 1, 1, 2, 2, 3, 4]).unwrap_or(1);
        for _ in 0..count * 4 {
            let near = edits.last().filter(|_| self.rng.u8(..3) > 0);
            let near = near.map_or(&[][..], |edit| &edit.place[..edit.place.len() - self.rng.usize(..2)]);
            let mut sites = Vec::new();
            Site::root(guide).walk(&object, &mut |site, value| {
                let weight = if site.place.starts_with(near) { weight(site, aim) } else { 0 };
                sites.extend((weight > 0).then(|| (weight, site.clone(), value)));
            });
            let mut lot = self.rng.usize(..sites.iter().map(|(weight, ..)| weight).sum::<usize>().max(1));
            let drawn = sites.iter().find(|(weight, ..)| lot.checked_sub(*weight).map(|rest| lot = rest).is_none());
            let edit = drawn.and_then(|(_, site, value)| self.edit(site, value, &sites));
            if let Some(edit) = edit.filter(|edit| !is_off_limits(&edit.place, aim)) {
                edit.apply(&mut object);
                edits.push(edit);
            }
            if edits.len() == count {
                break;
            }
        }
        edits
    }

    fn edit(&mut self, site: &Site<'_>, value: &Json, others: &[(usize, Site<'_>, &Json)]) -> Option<Edit> {
        let here = |value| Some(Edit { place: site.place.clone(), value });
        match (self.rng.u8(..100), site.guide.form(), value) {
            (0..12, ..) => here(None),
            (12..15, ..) => here(Some(Json::Null)),
            (15..17, ..) if self.faults != Faults::Never => here(Some(self.anything())),
            (17..21, Form::Struct | Form::Map, _) => here(Some(json!({}))),
            (17..25, Form::List, _) => here(Some(json!([]))),
            (21, Form::Struct, _) if self.faults != Faults::Never => {
                let name = self.rng.choice(["extra", "Name", "metadata"])?;
                Some(Edit { place: below(&site.place, Step::Member(name.into())), value: Some(self.anything()) })
            }
            (22..90, Form::Struct, _) => {
                let missing = site.guide.fields().into_iter().filter(|(name, _)| value.get(name).is_none());
                let (name, _) = self.rng.choice(missing.collect::<Vec<_>>())?;
                self.addition(site, Step::Member(name.into()))
            }
            (21..90, Form::Map, _) => {
                let key = self.vocabulary.key(site, self.faults.strike(self.rng), self.rng);
                self.addition(site, Step::Member(key))
            }
            (25..55, Form::List, Json::Array(items)) => self.addition(site, Step::Index(items.len())),
            (55..80, Form::List, Json::Array(items)) => Some(Edit {
                place: below(&site.place, Step::Index(items.len())),
                value: self.rng.choice(items).cloned(),
            }),
            (80..86, Form::List, Json::Array(items)) => here(Some(items.iter().rev().cloned().collect())),
            (86..92, Form::List, Json::Array(items)) => {
                let item = self.rng.choice(items).filter(|item| item.to_string().len() < 400)?;
                here(Some((0..self.rng.choice(LONG_LISTS)?).map(|number| numbered(item, number)).collect()))
            }
            (17..35, Form::Integer, Json::Number(number)) => {
                here(Some(number.as_i64()?.saturating_add(self.rng.choice([-1, 1])?).into()))
            }
            (17..25, Form::Text(None), _) | (35..45, Form::Integer, _) => {
                let alike = others.iter().filter(|(_, other, _)| other.guide.form() == site.guide.form());
                here(Some(self.rng.choice(alike.collect::<Vec<_>>())?.2.clone()))
            }
            (_, Form::Bool, Json::Bool(flag)) => here(Some(json!(!flag))),
            _ => here(Some(self.value(site, 3))),
        }
    }

    fn addition(&mut self, parent: &Site<'_>, step: Step) -> Option<Edit> {
        let site = parent.child(step)?;
        Some(Edit { value: Some(self.value(&site, 3)), place: site.place })
    }

    /// A new value for a site. Below `depth` levels, structs get only their required fields.
    pub fn value(&mut self, site: &Site<'_>, depth: u8) -> Json {
        let (form, is_faulty) = (site.guide.form(), self.faults.strike(self.rng));
        let known =
            if is_faulty { None } else { self.vocabulary.sample(site, self.rng).filter(|_| self.rng.u8(..5) < 3) };
        let schema = site.guide.schema();
        if is_faulty && !schema.is_null() && self.rng.u8(..6) == 0 {
            return Json::Null;
        }
        if let Some(value) = known.or_else(|| self.vocabulary.suggested(schema, is_faulty, self.rng)) {
            return value;
        }
        match form {
            Form::Text(Some(pool)) => self.vocabulary.text(pool, is_faulty, self.rng).into(),
            Form::Text(None) => {
                let word = self.vocabulary.word(site, self.rng).filter(|_| self.rng.u8(..4) > 2 * u8::from(is_faulty));
                let pool = if site.field == "annotations" { "annotationsvalue" } else { site.field };
                word.unwrap_or_else(|| self.vocabulary.text(pool, is_faulty, self.rng)).into()
            }
            Form::IntOrString if self.rng.bool() => self.vocabulary.text("intorstring", is_faulty, self.rng).into(),
            Form::Float if self.rng.bool() => json!(self.rng.choice([0.5, -1.5, 2.25, 1e30])),
            Form::Integer | Form::IntOrString | Form::Float if is_faulty => {
                let edges = if self.rng.bool() { &EDGES[..3] } else { &EDGES };
                json!(self.rng.choice(edges))
            }
            Form::Integer | Form::IntOrString | Form::Float => json!(self.rng.choice([0, 1, 1, 2, 3, 5, 10, 80, 3600])),
            Form::Bool => self.rng.bool().into(),
            Form::Any => self.anything(),
            Form::Struct | Form::List | Form::Map => self.composite(site, depth),
        }
    }

    fn composite(&mut self, site: &Site<'_>, depth: u8) -> Json {
        // With a fault in every other leaf, no large value would get past decoding.
        let calmer = if let Faults::OneIn(odds) = self.faults { Faults::OneIn(odds.max(6)) } else { Faults::Never };
        let mut inner = Mutator { vocabulary: self.vocabulary, rng: self.rng, faults: calmer };
        let count = if depth == 0 { 0 } else { inner.rng.usize(1..4) };
        let steps: Vec<Step> = match site.guide.form() {
            Form::List => (0..count).map(Step::Index).collect(),
            Form::Map => {
                let key = |_| Step::Member(inner.vocabulary.key(site, calmer.strike(inner.rng), inner.rng));
                (0..count).map(key).collect()
            }
            _ => {
                let fields = site.guide.fields();
                let schema = site.guide.schema();
                let is_required =
                    |name: &str| schema["required"].as_array().is_some_and(|names| names.iter().any(|it| it == name));
                let is_chosen = |(name, _): &&(&str, _)| {
                    let chance = match *name {
                        _ if is_required(name) => return !calmer.strike(inner.rng),
                        "managedFields" => 0.0,
                        "name" | "apiVersion" | "kind" => 0.9,
                        _ if !schema.is_null() => 0.85,
                        _ => (4.0 / fields.len() as f32).min(0.75),
                    };
                    depth > 0 && inner.rng.f32() < chance
                };
                fields.iter().filter(is_chosen).map(|(name, _)| Step::Member((*name).into())).collect()
            }
        };
        let is_list = site.guide.form() == Form::List;
        let children = steps.into_iter().filter_map(|step| {
            let value = inner.value(&site.child(step.clone())?, depth.saturating_sub(u8::from(!is_list)));
            Some((step.name().unwrap_or_default().to_owned(), value))
        });
        if is_list { children.map(|(_, value)| value).collect() } else { children.collect() }
    }

    fn anything(&mut self) -> Json {
        let values = [
            json!("text"),
            json!("1"),
            json!(1),
            json!(1.5),
            json!(true),
            json!([]),
            json!(["a"]),
            json!({}),
            json!({"a": 1}),
        ];
        self.rng.choice(values).unwrap_or_default()
    }
}

fn weight(site: &Site<'_>, aim: Aim) -> usize {
    let by_part = match (aim == Aim::Status, site.is_under(&["status"])) {
        _ if !site.place.is_empty() && is_off_limits(&site.place, aim) => 0,
        (true, true) => 60,
        (true, false) | (false, true) => 1,
        (false, false) if site.is_under(&["metadata"]) => 2,
        (false, false) => 8,
    };
    // A struct stands for all the fields that it lacks.
    by_part * (1 + site.guide.fields().len().min(30) / 3)
}

/// What picks the URL, or is the server's own bookkeeping.
fn is_off_limits(place: &[Step], aim: Aim) -> bool {
    match (place.first().and_then(Step::name), place.get(1).and_then(Step::name)) {
        (None | Some("apiVersion" | "kind"), _)
        | (Some("metadata"), None | Some("resourceVersion" | "managedFields")) => true,
        (Some("metadata"), Some("name" | "namespace")) => aim != Aim::NewObject,
        _ => false,
    }
}

/// A copy of a list's item that differs from the other copies.
fn numbered(item: &Json, number: usize) -> Json {
    let mut item = item.clone();
    let label = if item.get("name").is_some() { &mut item["name"] } else { &mut item };
    match label {
        Json::String(text) => *text += &number.to_string(),
        Json::Number(_) => *label = number.into(),
        _ => {}
    }
    item
}
