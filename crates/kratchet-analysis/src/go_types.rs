//! `--types`: the Go type of each version of each CRD.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use kratchet_crd::{Definition, Version};
use kratchet_engine::Definitions;
use kratchet_go::Sources;
use kratchet_go::types::{Reader, Structs, Type};
use kratchet_workspace::Notices;

use crate::trial::Clients;

pub struct GoTypes<'a> {
    pub structs: Structs,
    /// In the order of their groups and kinds.
    pub roots: Vec<Root<'a>>,
}

pub struct Root<'a> {
    pub definition: &'a Definition,
    pub version: &'a Version,
    pub kind: Type,
}

impl<'a> GoTypes<'a> {
    /// It is an error if no CRD has a type there.
    pub fn read(
        sources: &dyn Sources,
        folders: &[PathBuf],
        definitions: &'a Definitions,
        Notices { errors, notes, .. }: &mut Notices,
    ) -> anyhow::Result<Self> {
        let mut reader = Reader::of(sources, folders).context("--types")?;
        let mut kinds: Vec<_> = definitions.kinds().collect();
        kinds.sort_unstable();
        let (mut roots, mut untyped) = (Vec::new(), Vec::new());
        for (group, kind) in kinds {
            let Some(definition) = definitions.definition(group, kind) else {
                errors.push(anyhow::anyhow!("cannot read the CRD of {kind}.{group}; `kratchet check` on it says why"));
                continue;
            };
            for version in definition.versions().iter().filter(|version| version.is_served()) {
                let name = format!("{kind} of {group}/{}", version.name());
                match reader.root(group, version.name(), kind).with_context(|| name.clone()) {
                    Ok(Some(kind)) => roots.push(Root { definition, version, kind }),
                    Ok(None) => untyped.push(name),
                    Err(error) => errors.push(error),
                }
            }
        }
        let untyped = match untyped.split_at_checked(SHOWN) {
            Some((shown, rest @ [_, ..])) => format!("{} and {} more", shown.join(", "), rest.len()),
            _ => untyped.join(", "),
        };
        if !untyped.is_empty() {
            let message = format!("--types has no Go type for {untyped}");
            ensure!(!roots.is_empty() || !errors.is_empty(), message);
            notes.push(message);
        }
        ensure!(
            !roots.is_empty() || !errors.is_empty(),
            "--types needs a CRD with a served version; give it with --crd"
        );
        Ok(Self { structs: reader.finish(), roots })
    }

    pub fn into_clients(self) -> Clients {
        let keyed = |Root { definition, version, kind }: Root<'_>| {
            ((format!("{}/{}", definition.group(), version.name()), definition.kind().to_owned()), kind)
        };
        Clients { structs: self.structs, roots: self.roots.into_iter().map(keyed).collect() }
    }
}

const SHOWN: usize = 5;
