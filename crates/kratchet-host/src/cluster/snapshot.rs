//! Saves what admission reads of a cluster, with its CRDs and its release.

use std::path::Path;

use anyhow::{Context, bail};
use kratchet_cluster::Resource;
use kratchet_cluster::saved::{Changes, Files, slim};
use kratchet_workspace::Notices;
use kratchet_workspace::context::{Capture, Index};
use kratchet_workspace::live::LiveCluster;

use super::{Live, progress, refusal};

const DEFINITIONS: &str = "CustomResourceDefinition.apiextensions.k8s.io";

pub struct Saved {
    pub objects: usize,
    pub definitions: usize,
    pub changes: Changes,
}

impl Live {
    /// Only a lack of rights leaves a kind out. Any other failure changes no file, since it may pass.
    pub fn save_snapshot(&self, folder: &Path, notices: &mut Notices) -> anyhow::Result<Saved> {
        let (mut capture, counted) = Capture::whole(self)?;
        let (mut files, mut crds) = (Files::of("snapshot"), Vec::new());
        let reading = progress("reading CRDs");
        let mut add = |crd| {
            let name = format!("crd.{}.yaml", kratchet_engine::Identity::of(&crd, "").name);
            crds.push(files.add(&name, &slim::stored_definition(crd)));
        };
        let listed = self.objects(&Resource::definitions(), None, &mut add);
        drop(reading);
        capture.unlisted.extend(listed.err().map(|failure| (DEFINITIONS.into(), refusal(&failure))));
        let definitions = crds.into_iter().collect::<anyhow::Result<Vec<()>>>()?.len();
        if let Some((kind, refusal)) = capture.unlisted.iter().find(|(_, refusal)| !refusal.is_forbidden) {
            bail!("cannot list {kind}: {}", refusal.reason);
        }
        notices.warnings.extend(capture.warning());

        // A patch release changes no verdict, and so no file.
        let mut index = Index::new(self.release().map_or_else(|_| self.version.clone(), |it| it.to_string()));
        index.listed = capture.listed().cloned().collect();
        index.unlisted = capture.unlisted.into_iter().map(|(kind, refusal)| (kind, refusal.reason)).collect();
        let objects = capture.objects.len();
        for (identity, object) in capture.objects {
            let name = match (identity.group.as_str(), identity.kind.as_str(), identity.namespace.as_str()) {
                ("", "Namespace", _) => format!("namespace.{}.yaml", identity.name),
                ("", kind, "") => format!("cluster.{}.yaml", kind.to_lowercase()),
                (group, kind, "") => format!("cluster.{}.{group}.yaml", kind.to_lowercase()),
                (_, _, namespace) => format!("namespace.{namespace}.yaml"),
            };
            files.add(&name, &slim::object(object)).with_context(|| format!("cannot save {identity}"))?;
        }
        (index.counted, index.files) = (counted, files.names().cloned().collect());
        files.add(Index::FILE_NAME, &index.to_value()?)?;
        Ok(Saved { objects, definitions, changes: files.save(folder)? })
    }
}
