//! How the objects of one input are written, and which rules count for them.

use kratchet_core::Subresource;
use kratchet_engine::Way;
use kratchet_syntax::Value;

use super::Options;
use crate::Workspace;
use crate::gitops::{ForcedPaths, requested_write};
use crate::input::{Piece, Source};
use crate::settings::{Kinds, Override, Patterns, Write};

pub struct Treatments {
    given: Option<Write>,
    pub subresource: Subresource,
    overrides: Vec<(Patterns, Override)>,
    forced: ForcedPaths,
    pub skipped_kinds: Kinds,
}

pub struct Treatment {
    write: Write,
    heeds_annotations: bool,
    pub ignored_rules: Vec<String>,
}

impl Treatments {
    pub fn new(workspace: &Workspace<'_>, options: &Options<'_>, pieces: &[Piece<'_>]) -> anyhow::Result<Self> {
        let Workspace { tree, settings, .. } = workspace;
        let compile = |it: &Override| anyhow::Ok((Patterns::new(*tree, &settings.folder, &it.paths)?, it.clone()));
        Ok(Self {
            given: options.write,
            subresource: options.subresource,
            overrides: settings.overrides.iter().map(compile).collect::<Result<_, _>>()?,
            forced: ForcedPaths::among(*tree, pieces),
            skipped_kinds: settings.skipped_kinds(&options.skip_kinds),
        })
    }

    /// Of several overrides the last decides the write, and all add their ignored rules.
    pub fn of(&self, source: &Source) -> Treatment {
        let matching =
            || self.overrides.iter().filter(|(paths, _)| paths.matches(source.path(), false)).map(|it| &it.1);
        let write = self.given.or_else(|| matching().filter_map(|it| it.write).next_back()).unwrap_or(Write::Apply);
        // Argo CD and Flux write in the other two ways; kubectl knows nothing of their annotations.
        let heeds_annotations =
            matches!(write, Write::Apply | Write::ServerSide) && self.subresource == Subresource::None;
        Treatment {
            write: if heeds_annotations && self.forced.cover(source.path()) { Write::Create } else { write },
            heeds_annotations,
            ignored_rules: matching().flat_map(|it| it.ignore_rules.iter().cloned()).collect(),
        }
    }
}

impl Treatment {
    pub fn write(&self, object: &Value) -> Write {
        self.heeds_annotations.then(|| requested_write(object)).flatten().unwrap_or(self.write)
    }
}

impl From<Write> for Way {
    fn from(write: Write) -> Self {
        match write {
            Write::Apply => Self::AnyApply,
            Write::ClientSide => Self::ClientSide,
            Write::ServerSide => Self::ServerSide,
            Write::Replace | Write::Create => Self::Replace,
        }
    }
}
