//! The files in which the faults of a source stand, as far as those may be edited.

use std::path::Path;
use std::sync::Arc;

use kratchet_core::Fix;
use kratchet_syntax::read::{self, Bookmark};
use kratchet_syntax::{Segment, Value};

use super::File;
use super::spelling::{Site, objects_of};
use super::step::Step;
use crate::gitops::is_encrypted;
use crate::input::Source;
use crate::outside::Files;
use crate::selection::Selection;

/// Each of its items would have all of a larger `List` read again.
const LARGEST_LIST: usize = 256 * 1024;

const TEMPLATE_ENDINGS: [&str; 8] = ["tpl", "tmpl", "gotmpl", "template", "j2", "jinja", "jinja2", "erb"];
/// Not `{{` alone, which alerts and workflows have too.
const TEMPLATE_MARKS: [&str; 4] = [".Values.", ".Release.", ".Chart.", "include \""];

pub enum Origin {
    /// The text that is judged is the file's.
    Itself(Arc<File>),
    /// Kustomize or Flux's variables made it from these. What Helm made comes from none.
    Made(Vec<Written>),
}

/// A document of a file.
pub struct Written {
    pub file: Arc<File>,
    pub bookmark: Bookmark,
    pub objects: Vec<Value>,
}

impl Origin {
    pub fn of(source: &Source, files: &dyn Files, selection: &Selection) -> Self {
        let is_file = |name: &str| files.is_file(Path::new(name));
        match source.rendering() {
            Some(rendering) if rendering.has_plain_inputs => {
                let inputs = rendering.templates.iter().filter(|input| is_file(&input.name));
                let made_from: Vec<_> =
                    inputs.filter_map(|it| editable(&it.name, &it.text, files, selection)).collect();
                Self::Made(made_from.iter().flat_map(documents_of).collect())
            }
            None if is_file(&source.name) => {
                let unexpanded = selection.variables.as_ref().and_then(|_| files.read(source.path()).ok());
                Self::of_text(source, unexpanded.as_ref().unwrap_or(&source.text), files, selection)
            }
            _ => Self::Made(Vec::new()),
        }
    }

    /// `written` is the text of the source's file, before any variable is expanded.
    pub fn of_text(source: &Source, written: &str, files: &dyn Files, selection: &Selection) -> Self {
        match editable(&source.name, written, files, selection) {
            Some(file) if file.text == source.text => Self::Itself(file),
            file => Self::Made(file.iter().flat_map(documents_of).collect()),
        }
    }
}

fn editable(name: &str, text: &str, files: &dyn Files, selection: &Selection) -> Option<Arc<File>> {
    let path = Path::new(name);
    let is_off_limits = selection.exclude.matches(path, false) || is_template(files, path, text) || is_encrypted(text);
    (!is_off_limits).then(|| Arc::new(File { name: name.into(), text: text.into() }))
}

fn documents_of(file: &Arc<File>) -> impl Iterator<Item = Written> {
    read::documents(&file.text).filter_map(|document| {
        let objects = objects_of(document);
        let is_too_large = objects.len() > 1 && document.text.len() > LARGEST_LIST;
        (!is_too_large).then(|| Written { file: file.clone(), bookmark: document.bookmark(&file.text), objects })
    })
}

fn is_template(files: &dyn Files, path: &Path, text: &str) -> bool {
    let real = files.resolve(path);
    let is_of_chart =
        |folder: &Path| folder.ends_with("templates") && files.is_file(&folder.with_file_name("Chart.yaml"));
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let mut actions = text.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0));
    real.ancestors().any(is_of_chart)
        || name.split('.').skip(1).any(|ending| TEMPLATE_ENDINGS.contains(&ending))
        || actions.any(|action| TEMPLATE_MARKS.iter().any(|mark| action.contains(mark)))
        // ytt keeps its code in comments.
        || text.contains("#@ ")
        || text.contains("#@overlay/")
}

/// Where the fault of a step in a built object was written, each with the number of its document.
///
/// An overlay adds to names, so the objects of the longest name within this one count: a resource, and its patches.
/// A patch with a `target` may have any name, and counts if the fault stands nowhere else.
pub fn trace(documents: &[Written], built: &Value, step: &Step) -> Vec<(usize, Site)> {
    let (kind, name) = (built.get("kind"), name_of(built));
    let objects = documents.iter().enumerate().flat_map(|(document, Written { objects, .. })| {
        objects.iter().enumerate().map(move |(object, written)| (document, object, written))
    });
    let with_fault = |(document, object, written): (usize, usize, &Value)| {
        let path = (written.get("kind") == kind).then(|| same_fault(built, written, &step.path, &step.fix))??;
        Some((name_of(written).len(), document, Site { object, step: Step { path, fix: step.fix.clone() } }))
    };
    let namesakes = objects.clone().filter(|(_, _, written)| name.contains(name_of(written)));
    let mut found: Vec<_> = namesakes.filter_map(with_fault).collect();
    match found.iter().map(|(length, ..)| *length).max() {
        Some(longest) => found.retain(|(length, ..)| *length == longest),
        None => {
            let mut others = objects.filter_map(with_fault);
            found.extend(others.next().filter(|_| others.next().is_none()));
        }
    }
    found.into_iter().map(|(_, document, site)| (document, site)).collect()
}

fn name_of(object: &Value) -> &str {
    object.get("metadata").get("name").str()
}

/// The path in `written` that has the fault which `built` has at `path`. A patch moves the items of a list.
fn same_fault(built: &Value, written: &Value, path: &[Segment], fix: &Fix) -> Option<Vec<Segment>> {
    let Some((first, rest)) = path.split_first() else {
        return (if matches!(fix, Fix::RenameKey(_)) { written.is_set() } else { written == built }).then(Vec::new);
    };
    let built = built.below(first);
    let below = |segment: Segment| {
        let rest = same_fault(built, written.below(&segment), rest, fix)?;
        Some([vec![segment], rest].concat())
    };
    let Segment::Index(index) = first else { return below(first.clone()) };
    let is_same_item = |item: &Value| item == built || (item.has("name") && item.get("name") == built.get("name"));
    let mut same = written.items().iter().enumerate().filter(|(_, item)| is_same_item(item)).map(|(at, _)| at);
    let by_index = || below(Segment::Index(*index));
    if is_same_item(written.below(first)) {
        by_index()
    } else {
        same.find_map(|at| below(Segment::Index(at))).or_else(by_index)
    }
}
