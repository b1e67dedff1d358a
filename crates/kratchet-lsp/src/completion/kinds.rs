//! The values of `apiVersion` and `kind`. Each narrows the other.

use std::collections::BTreeSet;

use kratchet_engine::served_built_ins;
use lsp_types::{CompletionItem, CompletionItemKind, CompletionList};

use super::{Site, complete};

/// A CRD has to be parsed for its versions. Of more than these in several groups, only the groups are offered.
const MOST_PARSED: usize = 64;

impl Site<'_> {
    pub(super) fn api_versions(&self, object: Option<usize>) -> CompletionList {
        let (kind, typed) =
            (self.outline.value_of(self.outline.head(object).kind), self.outline.unquoted(&self.replaced));
        let fits = |group: &str, own: &str| match kind {
            "" => group.starts_with(typed.split('/').next().unwrap_or_default()),
            kind => own == kind,
        };
        let (served, is_cut) = self.served(fits);
        let api_versions: BTreeSet<_> =
            served.into_iter().filter(|it| kind.is_empty() || it.0 == kind).map(|it| it.1).collect();
        let items = api_versions.iter().map(|name| self.value(name, self.spelled(name))).collect();
        CompletionList { is_incomplete: is_cut || kind.is_empty(), items }
    }

    pub(super) fn kinds(&self, object: Option<usize>) -> CompletionList {
        let written = self.outline.head(object).api_version;
        let api_version = self.outline.value_of(written);
        let (mut served, _) =
            self.served(|group, _| api_version.is_empty() || api_version.split('/').next() == Some(group));
        served.retain(|(_, own)| {
            api_version.is_empty() || own == api_version || api_version.starts_with(own) && own.ends_with('/')
        });

        let (buffer, node) = (self.view.buffer, self.outline.node(self.node));
        let line_start = buffer.line_start(node.key.start);
        let indent = &buffer.text()[line_start..node.key.start];
        let adds_version = written.is_none() && !node.is_in_brackets && indent.trim().is_empty();
        let item = |(kind, api_version): (&str, String)| {
            let line = format!("{indent}apiVersion: {}{}", self.spelled(&api_version), buffer.line_end());
            CompletionItem {
                kind: Some(CompletionItemKind::CLASS),
                additional_text_edits: adds_version.then(|| vec![buffer.edit(line_start..line_start, line)]),
                detail: Some(api_version),
                ..self.value(kind, self.spelled(kind))
            }
        };
        complete(served.into_iter().map(item).collect())
    }

    /// Each kind with an API version: all built-in ones, and those of the CRDs whose group and kind fit. If they are too
    /// many, a version is only `GROUP/`, and it says so.
    fn served(&self, fits: impl Fn(&str, &str) -> bool) -> (BTreeSet<(&str, String)>, bool) {
        let world = self.view.world;
        let stored = served_built_ins(&world.cluster).filter(|it| !it.is_transient);
        let mut served: BTreeSet<_> = stored.map(|it| (it.kind, it.api_version.to_owned())).collect();
        let customs: Vec<_> = world.definitions.kinds().filter(|(group, kind)| fits(group, kind)).collect();
        let is_cut = customs.len() > MOST_PARSED && customs.windows(2).any(|pair| pair[0].0 != pair[1].0);
        for (group, kind) in customs {
            if is_cut {
                served.insert((kind, format!("{group}/")));
            } else if let Some(definition) = world.definitions.definition(group, kind) {
                let versions = definition.versions().iter().filter(|version| version.is_served());
                served.extend(versions.map(|version| (kind, format!("{group}/{}", version.name()))));
            }
        }
        (served, is_cut)
    }
}
