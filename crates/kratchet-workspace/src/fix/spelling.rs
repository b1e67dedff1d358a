//! Turns steps into edits of a document, and reads the edited text to see that it holds just what was meant.
//!
//! So a value under an anchor changes only if each place that uses it asks for that.

use std::cmp::Reverse;

use indexmap::IndexMap;
use kratchet_engine::lists::flatten;
use kratchet_syntax::Value;
use kratchet_syntax::edit::{self, Edit, Editor};
use kratchet_syntax::read::Document;

use super::sift::{Refuted, sift, trials_for};
use super::step::Step;

/// A document of a file.
pub struct Sheet<'a> {
    pub document: Document<'a>,
    /// As [`objects_of`] gives them.
    pub objects: &'a [Value],
    pub editor: &'a Editor<'a>,
    /// It is an item that was cut from a list, so the aliases of its anchors are out of sight.
    pub is_cut: bool,
}

/// A step in one of a sheet's objects.
pub struct Site {
    pub object: usize,
    pub step: Step,
}

/// The object of a document, or the items of its `List`. It has none if it cannot be read.
pub fn objects_of(document: Document<'_>) -> Vec<Value> {
    let mut objects = Vec::new();
    if let Ok(parsed) = document.parse_manifest() {
        flatten(parsed.value, document, &mut |object, _| objects.push(object));
    }
    objects
}

impl Sheet<'_> {
    /// For each site its edits, in bytes of the document, or nothing if none were found that hold.
    pub fn spell(&self, sites: &[&Site]) -> Vec<Option<Vec<Edit>>> {
        let mut groups = IndexMap::<Vec<Edit>, Vec<usize>>::new();
        for (number, site) in sites.iter().enumerate() {
            self.edits(site).into_iter().for_each(|edits| groups.entry(edits).or_default().push(number));
        }
        let groups = Vec::from_iter(groups);
        let trial = |tried: &[usize]| {
            let edits = tried.iter().flat_map(|group| &groups[*group].0);
            let sites = tried.iter().flat_map(|group| &groups[*group].1).map(|number| sites[*number]);
            self.reads_as_meant(edits, sites.collect()).ok_or_else(Refuted::default)
        };
        let mut spelled = vec![None; sites.len()];
        for group in sift((0..groups.len()).collect(), trials_for(self.document.text), trial) {
            let (edits, numbers) = &groups[group];
            numbers.iter().for_each(|number| spelled[*number] = Some(edits.clone()));
        }
        spelled
    }

    fn edits(&self, Site { object, step }: &Site) -> Option<Vec<Edit>> {
        let position = step.target(self.objects.get(*object)?).position;
        self.editor.edits(position, step.change()?).filter(|_| !(self.is_cut && self.editor.is_anchored(position)))
    }

    fn reads_as_meant<'e>(&self, edits: impl Iterator<Item = &'e Edit>, mut sites: Vec<&Site>) -> Option<()> {
        let mut meant = self.objects.to_vec();
        // A path leads through keys as they are before any is renamed.
        sites.sort_by_key(|site| Reverse(site.step.path.len()));
        sites.iter().try_for_each(|site| site.step.apply(meant.get_mut(site.object)?, self.editor))?;

        let text = edit::apply(self.document.text, edits)?;
        let mut edited = self.document;
        edited.text = &text;
        (objects_of(edited) == meant).then_some(())
    }
}
