//! Judges the text that an editor has for one file.

use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;

use kratchet_core::Outcome;
use kratchet_syntax::edit;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Kept;
use super::part::Part;
use super::remark::{Caveats, Remark, remarks_on};
use super::standing::Standing;
use super::text::{self, Expansion, offset_in};
use crate::check::judge::{Judge, SYNTAX, UNBUILT};
use crate::check::{Entry, Judged};
use crate::fix::Origin;
use crate::input::{self, Cuts, Piece, Role, Source};
use crate::pairing::Pairing;

/// A round mends one stage of faults, such as a misspelled key before its value.
const MOST_ROUNDS: usize = 20;

/// The remarks on the documents of a file's last text, so that a keystroke judges one. It is good for one [`Kept`].
#[derive(Clone, Default)]
pub struct Memo(FxHashMap<u64, Vec<Remark>>);

/// One way to read a text.
struct Reading {
    source: Arc<Source>,
    is_part: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Want {
    Remarks,
    /// Proving them judges an object several times.
    Fixes,
}

impl Reading {
    fn of_part(part: Part, name: &str, text: &str) -> Self {
        Self { source: Arc::new(part.source(name, text.into())), is_part: true }
    }
}

/// Every `file` is resolved.
impl Kept<'_> {
    /// What there is to say of a file if it had this text, in the order of the text.
    pub fn remarks(&self, file: &Path, text: &str, memo: &mut Memo) -> Vec<Remark> {
        self.judge_text(file, text, memo, Want::Remarks)
    }

    pub fn remarks_with_fixes(&self, file: &Path, text: &str, memo: &mut Memo) -> Vec<Remark> {
        self.judge_text(file, text, memo, Want::Fixes)
    }

    /// The text with all its fixes, and with those that they bring to light. It keeps its lines.
    pub fn mended(&self, file: &Path, text: &str, memo: &Memo) -> String {
        let (mut text, mut memo) = (text.to_owned(), memo.clone());
        for _ in 0..MOST_ROUNDS {
            let remarks = self.remarks_with_fixes(file, &text, &mut memo);
            let edits = remarks.iter().filter_map(|remark| remark.fix.as_ref()).flat_map(|fix| &fix.edits);
            let Some(next) = edit::apply(&text, edits).filter(|next| *next != text) else { break };
            text = next;
        }
        text
    }

    fn judge_text(&self, file: &Path, marked: &str, memo: &mut Memo, want: Want) -> Vec<Remark> {
        let written = marked.trim_start_matches('\u{feff}');
        let expanded = self.expanded(written);
        let text = expanded.as_deref().unwrap_or(written);
        let readings = if text::has_ytt_code(text) { Vec::new() } else { self.readings(file, text) };
        for Reading { source, .. } in readings.iter().filter(|_| want == Want::Fixes) {
            source.origin.get_or_init(|| Origin::of_text(source, written, self.check.tree, &self.check.selection));
        }
        let earlier = std::mem::take(memo);
        let mut remarks: Vec<_> = readings.iter().flat_map(|it| self.remarks_in(it, &earlier, memo, want)).collect();
        if remarks.iter().any(|it| it.rule == &SYNTAX) && !is_meant_to_parse(&readings, text) {
            remarks.retain(|it| it.rule != &SYNTAX);
        }

        let (start, expansion) =
            (offset_in(marked, written), expanded.as_deref().map(|it| Expansion::between(written, it)));
        let back = |at| start + expansion.as_ref().map_or(at, |it| it.written_offset(at));
        for remark in &mut remarks {
            remark.range = back(remark.range.start)..back(remark.range.end);
            remark.move_fix(0, start);
        }
        remarks.sort_by(|left, right| (left.range.start, &left.message).cmp(&(right.range.start, &right.message)));
        remarks.dedup_by(|later, earlier| (&later.range, &later.message) == (&earlier.range, &earlier.message));
        remarks
    }

    /// With the variables of the settings, if that changes the text and keeps its lines.
    fn expanded(&self, written: &str) -> Option<String> {
        let variables = self.check.selection.variables.as_ref()?;
        let mut text = written.to_owned();
        variables.expand(&mut text);
        (text != written && text.lines().count() == written.lines().count()).then_some(text)
    }

    fn readings(&self, file: &Path, text: &str) -> Vec<Reading> {
        let name = self.standings.name_of(file);
        let whole = |source| Reading { source: Arc::new(source), is_part: false };
        match self.standings.get(file) {
            Standing::Silent => Vec::new(),
            Standing::Whole { role, bundle } => vec![whole(Source::new(name, text.into(), role, bundle))],
            Standing::Resource(tool) => vec![Reading::of_part(Part::Resource(tool), &name, text)],
            Standing::Patch(why_unsent) => {
                let unsent = why_unsent.map(|why| whole(Source::loose(name.clone(), text.into(), Role::Unsent(why))));
                [Reading::of_part(Part::Patch, &name, text)].into_iter().chain(unsent).collect()
            }
        }
    }

    fn remarks_in(&self, reading: &Reading, earlier: &Memo, memo: &mut Memo, want: Want) -> Vec<Remark> {
        let start = |piece: &Piece<'_>| offset_in(&reading.source.text, piece.document.text);
        let suffices = |remarks: &&Vec<Remark>| want == Want::Remarks || !remarks.iter().any(|it| it.is_fixable);
        let (mut all, mut changed, mut keys) = (Vec::new(), Vec::new(), Vec::new());
        for piece in input::pieces(std::slice::from_ref(&reading.source)) {
            let key = FxBuildHasher.hash_one((reading.is_part, piece.document.text));
            if let Some(remarks) = earlier.0.get(&key).filter(suffices) {
                all.extend(remarks.iter().map(|it| it.moved(0, start(&piece))));
                memo.0.insert(key, remarks.clone());
            } else {
                changed.push(piece);
                keys.push(key);
            }
        }
        for ((piece, key), remarks) in changed.iter().zip(keys).zip(self.remarks_on_pieces(reading, &changed, want)) {
            // An alias can lead a finding out of its item of a list.
            if remarks.iter().all(|it| it.range.start >= start(piece)) {
                let to_keep = |remark: &Remark| Remark { fix: None, ..remark.clone() }.moved(start(piece), 0);
                memo.0.insert(key, remarks.iter().map(to_keep).collect());
            }
            all.extend(remarks);
        }
        all
    }

    fn remarks_on_pieces(&self, reading: &Reading, pieces: &[Piece<'_>], want: Want) -> Vec<Vec<Remark>> {
        let remarks = |judged: &Judged<'_>| {
            let tolerates_unknown = self.check.tolerated.covers(&judged.identity.group);
            let caveats = Caveats { is_part: reading.is_part, has_unrendered: self.has_unrendered, tolerates_unknown };
            let is_unbuilt = |outcome: &Outcome| outcome.doubts.iter().any(|doubt| doubt.is_of(&UNBUILT));
            if judged.outcomes.iter().any(is_unbuilt) {
                self.remarks_as_resource(judged, want)
            } else {
                remarks_on(judged, caveats)
            }
        };
        let mut all = Vec::new();
        self.judge(pieces, want, &mut |entries| all.push(objects(entries).flat_map(remarks).collect()));
        all
    }

    /// For an object that Kustomize reads otherwise than kubectl. Its text is no longer the file's if variables were
    /// expanded, so then it gets no fix.
    fn remarks_as_resource(&self, Judged { source, document, .. }: &Judged<'_>, want: Want) -> Vec<Remark> {
        let want = if self.check.selection.variables.is_some() { Want::Remarks } else { want };
        let reading = Reading::of_part(Part::Resource(source.bundle.tool.clone()), &source.name, document.text);
        let remarks = self.remarks_in(&reading, &Memo::default(), &mut Memo::default(), want);
        remarks.iter().map(|it| it.moved(0, offset_in(&source.text, document.text))).collect()
    }

    /// Hands on the entries of each piece. The pieces are of one source.
    fn judge(&self, pieces: &[Piece<'_>], want: Want, take: &mut dyn FnMut(&[Entry<'_>])) {
        let check = &self.check;
        let identify = |source: &Source, object: &_| check.worlds.identify(source, object);
        let own = Cuts::from(pieces.to_vec());
        let alone = Judge { check, pairing: Pairing::new(&check.old, &own, &identify) };
        let entries: Vec<_> = pieces.iter().map(|piece| alone.entries_of(piece, want == Want::Fixes)).collect();

        // An object is the heir of a namesake elsewhere only if that has left, which takes a look at its slot.
        let slots: FxHashSet<_> =
            entries.iter().flat_map(|it| objects(it)).flat_map(|it| self.other_slots(it)).collect();
        let own_name = pieces.first().map(|piece| &piece.source.name);
        let others = slots.iter().filter_map(|slot| self.slots.get(slot)).flatten();
        let others: Vec<_> = others.filter(|source| Some(&source.name) != own_name).cloned().collect();
        if others.is_empty() {
            return entries.iter().for_each(|entries| take(entries));
        }
        let together = Cuts::from([pieces, &input::pieces(&others)].concat());
        let judge = Judge { check, pairing: Pairing::new(&check.old, &together, &identify) };
        pieces.iter().for_each(|piece| take(&judge.entries_of(piece, want == Want::Fixes)));
    }

    /// The slots of an object's old namesakes, unless its own is among them.
    fn other_slots(&self, judged: &Judged<'_>) -> impl Iterator<Item = u32> {
        let (namesakes, own) = (self.check.old.namesakes(&judged.identity), self.check.old.slot_of(judged.source));
        let has_own = namesakes.iter().any(|old| Some(old.sender.slot) == own);
        namesakes.iter().filter(move |_| !has_own).map(|old| old.sender.slot)
    }
}

fn objects<'e, 'a>(entries: &'e [Entry<'a>]) -> impl Iterator<Item = &'e Judged<'a>> {
    entries.iter().filter_map(|entry| if let Entry::Judged(judged) = entry { Some(judged) } else { None })
}

fn is_meant_to_parse(readings: &[Reading], text: &str) -> bool {
    let is_listed = readings.iter().any(|reading| matches!(reading.source.role, Role::Listed(_)));
    let has_variable_in_brackets = |line: &str| line.find("${").is_some_and(|at| line[..at].contains(['[', '{']));
    (is_listed || text::has_manifest_head(text))
        && !text::has_template_actions(text)
        && !text.lines().any(has_variable_in_brackets)
}
