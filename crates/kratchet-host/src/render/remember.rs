//! Runs an equal render once: in a run always, and across runs where its output follows from its cell alone.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::secrets::holds_secret;
use super::{Rendered, Site, no_scratch};
use crate::cache::Key;
use crate::child::{Needs, Program};
use crate::files::Storage;
use crate::lock;
use crate::trust::Network;

/// What a render is given beside the files in its cell.
pub struct Call<'a> {
    pub programs: &'a [&'a Program],
    /// Its arguments, in any spelling that tells them apart.
    pub words: String,
    /// Not if it has any leave, or is given a Secret.
    pub may_be_kept: bool,
}

impl<S: Storage> Site<'_, S> {
    pub(super) fn remembered(&self, call: &Call<'_>, render: impl Fn() -> Rendered) -> Rendered {
        let (machine, key) = (&self.state.machine, self.key_of(call)?);
        let may_be_kept =
            || call.may_be_kept && self.cell.network == Network::Closed && call.programs.iter().all(|it| is_itself(it));
        let mut unshared = None;
        let shared = machine.renders.get(key.name(), || {
            let may_be_kept = may_be_kept();
            if let Some(output) = may_be_kept.then(|| machine.cache().render(&key)).flatten() {
                return Some(Ok(output));
            }
            // A remote base can ask for more than the key tells of.
            let (copies, sources) = (self.mirror.count_from_tree(), lock(&self.sources).len());
            let output = render();
            if self.mirror.count_from_tree() > copies {
                unshared = Some(output);
                return None;
            }
            let may_be_kept = may_be_kept && lock(&self.sources).len() == sources;
            if let Some(text) = output.as_ref().ok().filter(|text| may_be_kept && !holds_secret(text)) {
                machine.cache().keep_render(&key, text);
            }
            Some(output)
        });
        shared.or(unshared).unwrap_or_else(render)
    }

    fn key_of(&self, call: &Call<'_>) -> Rendered<Key> {
        let words = call.words.replace(&*self.cell.path().to_string_lossy(), "\0");
        let (network, sources) = (format!("{:?}", self.cell.network), format!("{:?}", *lock(&self.sources)));
        let mut key = Key::of(&[&words, &network, &sources]);
        key.add(identity(&std::env::current_exe().unwrap_or_default()));
        call.programs.iter().for_each(|program| key.add(identity(&program.path)));
        for folder in [self.mirror.root(), &self.cell.path().join("tmp")].into_iter().filter(|it| it.exists()) {
            key.add_folder(folder).map_err(no_scratch)?;
        }
        Ok(key)
    }
}

/// To hash a program would take longer than to run it.
fn identity(program: &Path) -> String {
    let stamp = program.metadata().ok().map(|it| (it.len(), it.modified().ok()));
    format!("{:?}", (program.canonicalize().ok(), stamp))
}

/// A wrapper stays the same when what it runs changes.
fn is_itself(program: &Program) -> bool {
    let mut start = [0; 2];
    let is_read = File::open(&program.path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    program.needs == Needs::Nothing && is_read && start != *b"#!"
}
