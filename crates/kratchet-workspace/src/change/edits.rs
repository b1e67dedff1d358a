//! The lines that a change edits, and a guess at the one that brought a rendered line about.

use std::path::{Path, PathBuf};

use path_clean::PathClean;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::input::{self, Source, outline};
use crate::outside::{Base, Files};

/// Past this a change is no edit that a line could stand for.
const MOST_LINES: usize = 20_000;

#[derive(Default)]
pub(crate) struct Edits(Vec<EditedFile>);

struct EditedFile {
    name: String,
    path: PathBuf,
    lines: Vec<EditedLine>,
}

struct EditedLine {
    number: usize,
    column: usize,
    key: String,
    value: String,
}

impl Edits {
    pub fn since(base: &dyn Base, today: &dyn Files) -> anyhow::Result<Self> {
        let here = today.resolve(Path::new(""));
        let edited = |file: &PathBuf| {
            let (old, new) = (base.read(file).unwrap_or_default(), today.read(file).ok()?);
            let path = file.strip_prefix(&here).unwrap_or(file).to_owned();
            Some(EditedFile { name: path.to_string_lossy().into_owned(), path, lines: new_lines(&old, &new) })
        };
        let mut files = base.edited_files()?;
        files.retain(|file| input::may_be_manifest(file) || file.extension().is_some_and(|it| it == "tpl"));
        let files: Vec<_> = files.par_iter().filter_map(edited).collect();
        let is_small = files.iter().map(|file| file.lines.len()).sum::<usize>() <= MOST_LINES;
        Ok(if is_small { Self(files) } else { Self::default() })
    }

    /// The file, line and column of the edit that most likely changed the last of the `rendered` lines: one that
    /// brings its value, else one of its key, else one that sets a version, else the bundle's only one.
    pub fn cause_of<'r>(
        &self,
        source: &Source,
        rendered: impl Iterator<Item = &'r str>,
    ) -> Option<(&str, usize, usize)> {
        let (_, open) = outline(rendered);
        let wanted = open.last()?;
        let (own, others): (Vec<_>, Vec<_>) = self.0.iter().partition(|file| is_input_of(source, &file.path));
        // A value from far away, as from a parent's patch, is known only by being the same.
        let brings_value = |line: &EditedLine| !wanted.text().is_empty() && line.value == wanted.text();
        let is_part_of_value = |line: &EditedLine| line.value.len() > 1 && wanted.text().contains(&line.value);
        let sets_version =
            |line: &EditedLine| matches!(line.key.as_str(), "version" | "tag" | "targetRevision" | "ref");
        first(&own, |line| brings_value(line) && line.key == wanted.key)
            .or_else(|| first(&own, brings_value))
            .or_else(|| only(&others, brings_value))
            .or_else(|| first(&own, is_part_of_value))
            .or_else(|| only(&own, |line| line.key == wanted.key))
            .or_else(|| only(&own, sets_version))
            .or_else(|| only(&own, |line| !line.value.is_empty()))
            .or_else(|| own.is_empty().then(|| only(&others, |line| !line.value.is_empty()))?)
    }

    /// The same for a bundle that is refused as a whole, at the last of these lines of its declaration: the one edit
    /// that brings that line's value, else the first in the bundle's one edited file, else the only one.
    pub fn cause_of_refusal<'r>(
        &self,
        source: &Source,
        declared: impl Iterator<Item = &'r str>,
    ) -> Option<(&str, usize, usize)> {
        let ((_, open), all) = (outline(declared), Vec::from_iter(&self.0));
        if let [_, .., field] = &open[..] {
            return only(&all, |line| !field.text().is_empty() && line.value.contains(field.text()));
        }
        let mut own = all.clone();
        own.retain(|file| !file.lines.is_empty() && file.path.starts_with(&source.bundle.place));
        first(&own, |_| own.len() == 1).or_else(|| only(&all, |_| true))
    }
}

fn new_lines(old: &str, new: &str) -> Vec<EditedLine> {
    let mut counts = FxHashMap::<_, usize>::default();
    outline(old.lines()).0.iter().for_each(|line| *counts.entry((line.path, line.value)).or_default() += 1);
    let mut lines = outline(new.lines()).0;
    lines.retain(|line| match counts.get_mut(&(line.path, line.value)) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    });
    let owned = |line: input::Line<'_>| {
        let value = line.text().split(" #").next().unwrap_or_default().trim_matches([' ', '"', '\'']);
        EditedLine { number: line.number, column: line.column, key: line.key.into(), value: value.into() }
    };
    lines.into_iter().map(owned).collect()
}

/// One of its templates, or a file of its chart or at its bundle's place.
fn is_input_of(source: &Source, file: &Path) -> bool {
    let templates = source.rendering().into_iter().flat_map(|rendering| &rendering.templates);
    let chart = source.name.split_once("/templates/").map(|(chart, _)| Path::new(chart).clean());
    let place = &source.bundle.place;
    let folder = if input::may_be_manifest(place) { place.parent().filter(|it| *it != "") } else { None };
    file.starts_with(folder.unwrap_or(place))
        || chart.is_some_and(|chart| file.starts_with(chart))
        || templates.into_iter().any(|template| Path::new(&template.name).clean() == file)
}

fn matching<'e>(
    files: &[&'e EditedFile],
    test: impl Fn(&EditedLine) -> bool,
) -> impl Iterator<Item = (&'e str, usize, usize)> {
    let lines = files.iter().flat_map(|file| file.lines.iter().map(|line| (file.name.as_str(), line)));
    lines.filter(move |(_, line)| test(line)).map(|(name, line)| (name, line.number, line.column))
}

fn first<'e>(files: &[&'e EditedFile], test: impl Fn(&EditedLine) -> bool) -> Option<(&'e str, usize, usize)> {
    matching(files, test).next()
}

fn only<'e>(files: &[&'e EditedFile], test: impl Fn(&EditedLine) -> bool) -> Option<(&'e str, usize, usize)> {
    let mut found = matching(files, test);
    found.next().filter(|_| found.next().is_none())
}
