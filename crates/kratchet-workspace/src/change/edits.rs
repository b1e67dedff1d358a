//! The lines that a change edits, and a guess at the one that brought a rendered line about.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use kratchet_syntax::Text;
use path_clean::PathClean;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::input::{self, Line, Outline, Source};
use crate::lexicon::Lexicon;
use crate::outside::{Base, Files};

/// Past this a change is no edit that a line could stand for.
const MOST_LINES: usize = 20_000;

/// Lines go by their index in `places`, and each list of them is in order.
#[derive(Default)]
pub(crate) struct Edits {
    /// By path, so that the lines of a folder lie together.
    files: Vec<EditedFile>,
    /// The file, number and column of each line.
    places: Vec<(usize, usize, usize)>,
    values: Vec<Text>,
    by_key: Lexicon,
    by_value: Lexicon,
    by_entry: FxHashMap<(Text, Text), Vec<usize>>,
    with_value: Vec<usize>,
    with_version: Vec<usize>,
    /// By the address of a source, the lines in its inputs.
    inputs: Mutex<FxHashMap<usize, Vec<Range<usize>>>>,
}

struct EditedFile {
    name: String,
    path: PathBuf,
    lines: Range<usize>,
}

impl Edits {
    pub fn since(base: &dyn Base, today: &dyn Files) -> anyhow::Result<Self> {
        let here = today.resolve(Path::new(""));
        let edited = |file: &PathBuf| {
            let (old, new) = (base.read(file).unwrap_or_default(), today.read(file).ok()?);
            Some((file.strip_prefix(&here).unwrap_or(file).to_owned(), new_lines(&old, &new)))
        };
        let mut files = base.edited_files()?;
        files.retain(|file| input::may_be_manifest(file) || file.extension().is_some_and(|it| it == "tpl"));
        let (mut files, mut edits) = (files.par_iter().filter_map(edited).collect::<Vec<_>>(), Self::default());
        if files.iter().map(|(_, lines)| lines.len()).sum::<usize>() <= MOST_LINES {
            files.sort_by(|left, right| left.0.cmp(&right.0));
            files.into_iter().for_each(|(path, lines)| edits.add(path, lines));
        }
        Ok(edits)
    }

    fn add(&mut self, path: PathBuf, lines: Vec<Line>) {
        let first = self.places.len();
        for (line, index) in lines.iter().zip(first..) {
            let (key, value) = (line.key.clone(), line.text());
            let value = value.split(" #").next().unwrap_or_default().trim_matches([' ', '"', '\'']);
            self.places.push((self.files.len(), line.number, line.column));
            self.values.push(value.into());
            self.by_key.add(&key, index);
            self.with_version.extend(matches!(&*key, "version" | "tag" | "targetRevision" | "ref").then_some(index));
            if !value.is_empty() {
                self.by_value.add(value, index);
                self.by_entry.entry((key, value.into())).or_default().push(index);
                self.with_value.push(index);
            }
        }
        self.files.push(EditedFile {
            name: path.to_string_lossy().into_owned(),
            path,
            lines: first..self.places.len(),
        });
    }

    /// The file, line and column of the edit that most likely changed a rendered line: one that brings its value, else
    /// one of its key, else one that sets a version, else the bundle's only one.
    pub fn cause_of(&self, source: &Source, wanted: &Line) -> Option<(&str, usize, usize)> {
        let mut inputs = self.inputs.lock().unwrap_or_else(PoisonError::into_inner);
        let own = &*inputs.entry(std::ptr::from_ref(source).addr()).or_insert_with(|| self.inputs_of(source));
        let (first_own, only_own) = (|lines| within(lines, own).next(), |lines| only(within(lines, own)));
        let with_entry = self.by_entry.get(&(wanted.key.clone(), wanted.text().into()));
        let with_its_value = self.by_value.get(wanted.text());
        let index = with_entry
            .and_then(|lines| first_own(lines.as_slice()))
            .or_else(|| first_own(with_its_value))
            // A value from far away, as from a parent's patch, is known only by being the same.
            .or_else(|| only(with_its_value.iter().copied()))
            .or_else(|| self.by_value.parts_of(wanted.text(), 2).into_iter().filter_map(first_own).min())
            .or_else(|| only_own(self.by_key.get(&wanted.key)))
            .or_else(|| only_own(&self.with_version))
            .or_else(|| only_own(&self.with_value))
            .or_else(|| only(self.with_value.iter().copied()).filter(|_| own.is_empty()))?;
        Some(self.place_of(index))
    }

    /// The same for a bundle that is refused as a whole, at the first of these lines of its declaration, which stands under
    /// the others: the one edit that brings that line's value, else the first in the bundle's one edited file, else the
    /// only one.
    pub fn cause_of_refusal<'r>(
        &self,
        source: &Source,
        mut upward: impl Iterator<Item = &'r Line>,
    ) -> Option<(&str, usize, usize)> {
        let all = 0..self.places.len();
        let index = match (upward.next(), upward.next()) {
            (Some(field), Some(_)) => {
                only(all.filter(|it| !field.text().is_empty() && self.values[*it].contains(field.text())))
            }
            _ => {
                let own = self.lines_under(&source.bundle.place).filter(|lines| !lines.is_empty());
                let is_one_file = |lines: &Range<usize>| self.places[lines.start].0 == self.places[lines.end - 1].0;
                own.filter(is_one_file).map(|lines| lines.start).or_else(|| only(all))
            }
        };
        index.map(|index| self.place_of(index))
    }

    fn place_of(&self, line: usize) -> (&str, usize, usize) {
        let (file, number, column) = self.places[line];
        (&self.files[file].name, number, column)
    }

    /// The lines of its templates, of its chart and at its bundle's place, as ranges that do not touch.
    fn inputs_of(&self, source: &Source) -> Vec<Range<usize>> {
        let templates = source.rendering().into_iter().flat_map(|rendering| rendering.templates.iter());
        let chart = source.name.split_once("/templates/").map(|(chart, _)| Path::new(chart).clean());
        let place = &source.bundle.place;
        let folder = if input::may_be_manifest(place) { place.parent().filter(|it| *it != "") } else { None };
        let paths =
            templates.map(|it| Path::new(&it.name).clean()).chain(chart).chain([folder.unwrap_or(place).into()]);
        let mut ranges: Vec<_> = paths.filter_map(|path| self.lines_under(&path)).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|later, earlier| {
            let touch = later.start <= earlier.end;
            if touch {
                earlier.end = earlier.end.max(later.end);
            }
            touch
        });
        ranges
    }

    /// `None` if no file there is edited.
    fn lines_under(&self, path: &Path) -> Option<Range<usize>> {
        let later = &self.files[self.files.partition_point(|file| file.path.as_path() < path)..];
        let under = &later[..later.partition_point(|file| file.path.starts_with(path))];
        Some(under.first()?.lines.start..under.last()?.lines.end)
    }
}

fn new_lines(old: &str, new: &str) -> Vec<Line> {
    let mut counts = FxHashMap::<_, usize>::default();
    Outline::of(old).0.into_iter().for_each(|line| *counts.entry((line.path, line.value)).or_default() += 1);
    let Outline(mut lines) = Outline::of(new);
    lines.retain(|line| match counts.get_mut(&(line.path, line.value.clone())) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    });
    lines
}

fn within(lines: &[usize], ranges: &[Range<usize>]) -> impl Iterator<Item = usize> {
    let from = |start: usize| lines.partition_point(move |line| *line < start);
    ranges.iter().flat_map(move |range| &lines[from(range.start)..from(range.end)]).copied()
}

fn only(mut lines: impl Iterator<Item = usize>) -> Option<usize> {
    lines.next().filter(|_| lines.next().is_none())
}
