//! How the objects of one input are written, and which rules count for them.

use std::sync::Arc;

use kratchet_core::Subresource;
use kratchet_engine::Way;
use kratchet_syntax::Value;

use super::Options;
use crate::Workspace;
use crate::bundle::{Sending, Tool};
use crate::gitops::requested_write;
use crate::input::Source;
use crate::settings::{Kinds, Override, Patterns, Write};

pub struct Treatments {
    given: Option<Write>,
    pub subresource: Subresource,
    overrides: Vec<(Patterns, Override)>,
    pub skipped_kinds: Kinds,
}

pub struct Treatment {
    write: Write,
    heeds_annotations: bool,
    tool: Option<Arc<dyn Tool>>,
    /// The user has said how to write, which wins over the tool's own way of applying.
    pub is_chosen: bool,
    pub ignored_rules: Vec<String>,
}

impl Treatments {
    pub fn new(workspace: &Workspace<'_>, options: &Options<'_>) -> anyhow::Result<Self> {
        let Workspace { tree, settings, .. } = workspace;
        let compile = |it: &Override| anyhow::Ok((Patterns::new(*tree, &settings.folder, &it.paths)?, it.clone()));
        Ok(Self {
            given: options.write,
            subresource: options.subresource,
            overrides: settings.overrides.iter().map(compile).collect::<Result<_, _>>()?,
            skipped_kinds: settings.skipped_kinds(&options.skip_kinds),
        })
    }

    /// Of several overrides the last decides the write, and all add their ignored rules.
    pub fn of(&self, source: &Source) -> Treatment {
        let matching =
            || self.overrides.iter().filter(|(paths, _)| paths.matches(source.path(), false)).map(|it| &it.1);
        let chosen = self.given.or_else(|| matching().filter_map(|it| it.write).next_back());
        let write = chosen.unwrap_or(Write::Apply);
        // Argo CD and Flux write in the other two ways; kubectl knows nothing of their annotations.
        let heeds_annotations =
            matches!(write, Write::Apply | Write::ServerSide) && self.subresource == Subresource::None;
        Treatment {
            write,
            heeds_annotations,
            tool: source.bundle.tool.clone().filter(|_| heeds_annotations),
            is_chosen: chosen.is_some(),
            ignored_rules: matching().flat_map(|it| it.ignore_rules.iter().cloned()).collect(),
        }
    }
}

impl Treatment {
    pub fn sending(&self, object: &Value) -> Sending {
        let requested = || self.heeds_annotations.then(|| requested_write(object)).flatten();
        match self.tool.as_ref().map(|tool| tool.sending(object)) {
            Some(Sending::Always(Write::Apply | Write::ClientSide)) if self.is_chosen => Sending::Always(self.write),
            Some(sending) => sending,
            None => Sending::Always(requested().unwrap_or(self.write)),
        }
    }

    pub fn write(&self, object: &Value) -> Write {
        self.sending(object).write()
    }
}

impl Sending {
    pub(super) fn write(self) -> Write {
        match self {
            Self::Always(write) | Self::UnlessPresent(write) => write,
            Self::Never => Write::Create,
        }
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
