//! How the objects of one input are written, and which rules count for them.

use std::path::Path;

use kratchet_core::Subresource;
use kratchet_engine::{Identity, Way};
use kratchet_syntax::Value;

use super::Arguments;
use super::gitops::{ForcedPaths, requested_write};
use crate::config::{Config, Override, Patterns, Write};

pub struct Treatments<'a> {
    flag: Option<Write>,
    pub subresource: Subresource,
    overrides: Vec<(Patterns, &'a Override)>,
    forced: ForcedPaths,
    skipped_kinds: &'a [String],
}

pub struct Treatment {
    write: Write,
    heeds_annotations: bool,
    pub ignored_rules: Vec<String>,
}

impl<'a> Treatments<'a> {
    pub fn new(arguments: &'a Arguments, config: &'a Config, forced: ForcedPaths) -> anyhow::Result<Self> {
        let compile = |it: &'a Override| anyhow::Ok((Patterns::new(&config.folder, &it.paths)?, it));
        Ok(Self {
            flag: arguments.write(),
            subresource: match arguments.subresource.as_deref() {
                Some("scale") => Subresource::Scale,
                Some(_) => Subresource::Status,
                None => Subresource::None,
            },
            overrides: config.overrides.iter().map(compile).collect::<Result<_, _>>()?,
            forced,
            skipped_kinds: if arguments.skip_kinds.is_empty() { &config.skip_kinds } else { &arguments.skip_kinds },
        })
    }

    /// Of several overrides the last decides the write, and all add their ignored rules.
    pub fn of(&self, file: &str) -> Treatment {
        let matching =
            || self.overrides.iter().filter(|(paths, _)| paths.matches(Path::new(file), false)).map(|(_, it)| it);
        let write = self.flag.or_else(|| matching().filter_map(|it| it.write).next_back()).unwrap_or(Write::Apply);
        // Argo CD and Flux write in the other two ways; kubectl knows nothing of their annotations.
        let heeds_annotations =
            matches!(write, Write::Apply | Write::ServerSide) && self.subresource == Subresource::None;
        Treatment {
            write: if heeds_annotations && self.forced.cover(file) { Write::Create } else { write },
            heeds_annotations,
            ignored_rules: matching().flat_map(|it| it.ignore_rules.iter().cloned()).collect(),
        }
    }

    pub fn skips(&self, api_version: &str, identity: &Identity) -> bool {
        crate::config::names_kind(self.skipped_kinds, api_version, identity)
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
