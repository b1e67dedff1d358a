//! Judges the objects of one piece of input, on every release.

use kratchet_core::{Finding, Outcome, Reason, Releases, Run};
use kratchet_engine::{Request, World};
use kratchet_syntax::read::Dropped;
use kratchet_syntax::{Path, Position, Segment, Value};

use super::gitops::{Placeholders, stand_in_for_decryption};
use super::judged::Judged;
use super::live::Gap;
use super::old::{Old, OldObjects};
use super::treatment::{Treatment, Treatments};
use crate::config::Write;
use crate::input::{Item, Piece, Role};
use crate::schemas::Schemas;

kratchet_core::rules! {
    /// The document is YAML or JSON that kubectl can read.
    SYNTAX = "syntax";
    /// A key is written twice in one mapping; kubectl keeps the last.
    REPEATED_KEY = "repeated-key".warning();
    /// kubectl reads one YAML document up to the next `---` line, and drops what follows that document's end.
    UNREAD = "unread-text".warning();
    /// The files of a kustomization can only be judged through its output.
    UNBUILT = "kustomization-not-built";
    /// Several old objects have the identity of an input, and lie equally near to it.
    OLD_TIE = "ambiguous-old-object";
}

pub struct Judge<'a> {
    pub worlds: &'a [World],
    pub old: &'a OldObjects,
    pub schemas: &'a Schemas,
    pub treatments: &'a Treatments<'a>,
    pub namespace: &'a str,
    pub expects_variables: bool,
}

/// What a piece of input came to.
#[expect(clippy::large_enum_variant, reason = "nearly every entry is the large one")]
pub enum Entry<'a> {
    Judged(Judged<'a>),
    SkippedKind,
    NoManifest,
}

impl Judge<'_> {
    pub fn piece<'a>(&self, piece: &Piece<'a>) -> Vec<Entry<'a>> {
        let (source, treatment) = (piece.source, self.treatments.of(&piece.source.name));
        let releases: Releases = self.worlds.iter().map(|world| world.cluster.release).collect();
        let releases = source.rendering().map_or(releases, |rendering| rendering.releases.and(releases));
        let mut entries = Vec::with_capacity(1);
        piece.read(|item| {
            entries.push(match item {
                Item::NoManifest => Entry::NoManifest,
                Item::Broken(error) => {
                    let judged = Judged::unnamed(source, piece.document, error.position, releases);
                    let cause = Finding::new(&SYNTAX, Reason::Invalid, Path::default(), error.position, &error);
                    let is_ignored = treatment.ignored_rules.iter().any(|id| *id == SYNTAX.id);
                    if is_ignored { Entry::NoManifest } else { Entry::Judged(judged.with(Outcome::denied(cause))) }
                }
                Item::Object { document, value, dropped } => {
                    let mut entry =
                        self.object(Judged::unnamed(source, document, value.position, releases), value, &treatment);
                    if let Entry::Judged(judged) = &mut entry {
                        for outcome in &mut judged.outcomes {
                            outcome.warnings.extend(dropped.iter().take(Run::MOST_FINDINGS).map(warn_of));
                            outcome.set_aside(&treatment.ignored_rules);
                        }
                    }
                    entry
                }
            });
        });
        entries
    }

    fn object<'a>(&self, mut judged: Judged<'a>, mut value: Value, treatment: &Treatment) -> Entry<'a> {
        self.identify(&mut judged, &mut value);
        if self.treatments.skips(&judged.api_version, &judged.identity) {
            return Entry::SkippedKind;
        }
        if matches!(judged.source.role, Role::Found) && self.is_settings_of_a_tool(&value) {
            return Entry::NoManifest;
        }
        if let Role::Unbuilt(why) = &judged.source.role {
            let doubt = Finding::new(&UNBUILT, Reason::Internal, Path::default(), judged.position, why);
            return Entry::Judged(judged.with(Outcome::unknown(doubt)));
        }
        let write = treatment.write(&value);
        let gap = self.old.gaps.get(&judged.identity).filter(|_| write != Write::Create);
        if let Some(outcome) = gap.and_then(|gap| gap.outcome(judged.position)) {
            return Entry::Judged(judged.with(outcome));
        }
        let placeholders = Placeholders::may_be_in(judged.document.text).then(|| Placeholders {
            object: value.clone(),
            is_encrypted: stand_in_for_decryption(&mut value),
            may_have_variables: self.expects_variables || write == Write::Apply,
            expects_variables: self.expects_variables,
        });
        let partners =
            if write == Write::Create { Vec::new() } else { self.old.partners(&judged.identity, judged.source) };
        let old_objects: Vec<Value> = partners.iter().filter_map(|old| old.object()).collect();
        judged.is_update = !partners.is_empty();

        let worlds = self.worlds.iter().filter(|world| judged.releases.contains(world.cluster.release));
        let copies = std::iter::repeat_n(value, judged.releases.iter().count());
        judged.outcomes.reserve_exact(copies.len());
        for (world, new) in worlds.zip(copies) {
            let lenient = (!treatment.ignored_rules.is_empty()).then(|| world.ignoring(&treatment.ignored_rules));
            let mut judge = |new, old| {
                let request = Request { new, old, way: write.into(), subresource: self.treatments.subresource };
                let (mut outcome, is_schema_only) = self.schemas.judge(lenient.as_ref().unwrap_or(world), request);
                judged.is_schema_only |= is_schema_only;
                placeholders.iter().for_each(|placeholders| placeholders.excuse(&mut outcome));
                outcome.warnings.extend(gap.map(|_| Gap::warning(judged.position)));
                outcome
            };
            let outcome = match old_objects.as_slice() {
                [] | [_] => judge(new, old_objects.first()),
                tied => after_tie(
                    tied.iter().map(|old| judge(new.clone(), Some(old))).collect(),
                    &partners,
                    judged.position,
                ),
            };
            judged.outcomes.push(outcome);
        }
        Entry::Judged(judged)
    }

    /// Tools such as kind and kubeadm give their own files an `apiVersion` and a `kind`.
    fn is_settings_of_a_tool(&self, value: &Value) -> bool {
        !value.has("metadata") && !value.has("spec") && self.worlds.iter().all(|it| it.lacks_definition(value))
    }

    /// Names the object, and gives it the namespace that kubectl would.
    fn identify(&self, judged: &mut Judged<'_>, value: &mut Value) {
        let namespace = judged.source.namespace(self.namespace);
        judged.identity = self.worlds.first().map(|world| world.identify(value, namespace)).unwrap_or_default();
        judged.api_version = value.get("apiVersion").str().into();
        judged.has_namespace = !value.get("metadata").get("namespace").is_empty();
        let lacks_one = |metadata: &&mut Value| metadata.as_map().is_some() && metadata.get("namespace").is_null();
        if namespace != "default"
            && !judged.identity.namespace.is_empty()
            && let Some(metadata) = value.get_mut("metadata").filter(lacks_one)
        {
            metadata.set("namespace", namespace);
        }
    }
}

/// The verdict stands if it is the same against each of the old objects.
fn after_tie(mut outcomes: Vec<Outcome>, partners: &[&Old], position: Position) -> Outcome {
    let files: Vec<&str> = partners.iter().map(|old| &*old.file).collect();
    let tie = |ending: &str| {
        let message = format!("has equally near old objects in {}{ending}", files.join(" and "));
        Finding::new(&OLD_TIE, Reason::Duplicate, Path::default(), position, message)
    };
    let mut outcome = outcomes.pop().unwrap_or_default();
    if outcomes.iter().any(|other| other.verdict() != outcome.verdict()) {
        return Outcome::unknown(tie(", and the verdict depends on which the cluster holds"));
    }
    outcome.warnings.push(tie("; the verdict is the same for each"));
    outcome
}

fn warn_of((dropped, position): &(Dropped, Position)) -> Finding {
    match dropped {
        Dropped::RepeatedKey(key) => {
            let message = "is written twice in this mapping; only the last one counts";
            Finding::new(&REPEATED_KEY, Reason::Duplicate, Path(vec![Segment::member(key)]), *position, message)
        }
        Dropped::Rest => {
            let message = "ends before this text, which kubectl drops; check the indentation, and that each `---` \
                           stands on a line of its own that ends in LF or CRLF";
            Finding::new(&UNREAD, Reason::Invalid, Path::default(), *position, message)
        }
    }
}
