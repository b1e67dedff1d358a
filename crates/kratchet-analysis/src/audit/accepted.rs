//! Takes the causes that a baseline accepts out of an audit.

use std::path::Path;

use kratchet_engine::World;
use kratchet_workspace::baseline::{self, Acceptance, Baseline, Choice, Command, Entry, OTHER_INPUTS, Scope, Sighting};
use rustc_hash::{FxHashMap, FxHashSet};

use super::examine::Examined;
use super::{Audit, Gate, Problem};
use crate::trial::Operations;

const SECRETS: &str = "--secrets";

pub struct Acceptor<'a> {
    baseline: Baseline<'a>,
    names: FxHashSet<String>,
    gate: Gate,
    is_live: bool,
    /// What every finding of this run may need.
    needs: Vec<String>,
    /// The objects that were examined, by name, uid and file, and whether as far as when their entries were made.
    examined: FxHashMap<[String; 3], bool>,
    /// The last dump, and its spelling.
    file: (String, String),
}

impl<'a> Acceptor<'a> {
    pub fn new(audit: &Audit<'_>, choice: Choice<'a>) -> anyhow::Result<Self> {
        let options = audit.options;
        let packs = audit.worlds.first().map(World::packs).unwrap_or_default();
        let mut needs: Vec<_> = packs.iter().map(|pack| format!("--pack {}", pack.name())).collect();
        needs.extend(options.types.map(|_| "--types".to_owned()));
        needs.extend(options.live.map(|live| format!("cluster {}", baseline::cluster_mark(live))));
        let reads_secrets = options.live.is_none_or(|live| live.reads_secrets());
        let flags = [
            ("--exclude", &options.exclude[..]),
            ("--skip-kinds", &options.skip_kinds),
            ("--namespace", options.namespace.as_slice()),
            ("--disable-admission-plugins", &options.cluster.admission.disabled_plugins),
        ];
        let scope = Scope {
            releases: Some(audit.releases()),
            inputs: [&options.paths[..], &options.snapshot, &options.with].concat(),
            without: Scope::flags(&flags),
            conditions: needs.iter().cloned().chain(reads_secrets.then(|| SECRETS.into())).collect(),
            is_partial: audit.unreadable > 0,
            ..Scope::default()
        };
        let (baseline, is_live) = (Baseline::open(choice, Command::Audit, scope)?, options.live.is_some());
        Ok(Self {
            names: baseline.names(),
            baseline,
            gate: audit.gate(),
            is_live,
            needs,
            examined: FxHashMap::default(),
            file: Default::default(),
        })
    }

    /// Tells how many causes it took out.
    pub fn sift(&mut self, examined: &mut Examined) -> usize {
        let Examined::Object { file, identity, uid, problems, .. } = examined else { return 0 };
        // A uid tells an object from its namesakes in other clusters, whichever dump has it.
        let has_file = uid.is_empty() && !self.is_live;
        if has_file && self.file.0 != **file {
            self.file = (file.to_string(), self.baseline.spell(Path::new(&**file)));
        }
        let file = if has_file { self.file.1.clone() } else { String::new() };
        let is_secret = kratchet_workspace::live::is_secret(&identity.group, &identity.kind);
        let subject = Entry { name: baseline::name_of(identity), uid: uid.to_string(), file, ..Entry::default() };

        let (mut count, mut is_examined_in_full) = (0, true);
        for Problem { releases, diagnosis, .. } in problems.iter_mut() {
            let accepted = diagnosis.causes.extract_if(.., |cause| {
                let more =
                    [(cause.is_of_admission(), OTHER_INPUTS), (is_secret, SECRETS)].into_iter().filter(|it| it.0);
                let needs = self.needs.iter().cloned().chain(more.map(|it| it.1.into())).collect();
                let has_moved = &mut |baseline: &Baseline<'_>, entry: &Entry| has_file && baseline.is_gone(&entry.file);
                let sighting = Sighting { releases: *releases, is_wanted: self.gate.fails(cause), has_moved };
                let acceptance = self.baseline.accept(cause.fault.clone().entry(&subject).needing(needs), sighting);
                is_examined_in_full &= !cause.is_doubt() || acceptance == Some(Acceptance::Known);
                acceptance.is_some()
            });
            count = count.max(accepted.count());
            diagnosis.blocked = diagnosis.causes.iter().fold(Operations::default(), |all, it| all.or(it.blocked));
            if diagnosis.blocked.is_empty() {
                (diagnosis.patch, diagnosis.commands, diagnosis.patch_notes) = Default::default();
            }
        }
        problems.retain(|problem| !problem.diagnosis.causes.is_empty());
        if self.names.contains(&subject.name) {
            self.examined.insert([subject.name, subject.uid, subject.file], is_examined_in_full);
        }
        count
    }

    pub fn close(mut self, is_whole: bool) -> anyhow::Result<Vec<String>> {
        if !is_whole {
            self.baseline.saw_only_a_part();
        }
        self.baseline.close(|entry| {
            let examined = self.examined.get(&[&entry.name, &entry.uid, &entry.file].map(String::clone));
            examined.copied().unwrap_or_else(|| self.baseline.covers(entry))
        })
    }
}
