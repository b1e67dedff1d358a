//! A write to `/scale`, given as a manifest of the scaled kind. Only its replica count is sent.

use kratchet_core::{Model, Outcome, Reason, Subresource, Write, pipeline};
use kratchet_syntax::Value;

use crate::identity::group_and_version;
use crate::{Request, World, finding_at};

kratchet_core::rules! {
    /// A write to `/scale` needs a kind that has that subresource, an object that exists, and a replica count.
    SCALE_WRITE = "scale-subresource";
}

const BUILT_IN: [(&str, &str); 4] =
    [("apps", "Deployment"), ("apps", "ReplicaSet"), ("apps", "StatefulSet"), ("", "ReplicationController")];

impl World {
    pub(crate) fn scale(&self, model: &dyn Model, Request { new, old, .. }: Request<'_>) -> Outcome {
        let refuse = |path: &[&str], why: &str| {
            let message = format!("cannot be written through /scale, since {why}");
            Outcome::denied(finding_at(&new, path, &SCALE_WRITE, Reason::NotFound, message))
        };
        let Some(path) = self.replicas_path(&new) else {
            return refuse(&["kind"], "this kind has no such subresource");
        };
        let path: Vec<&str> = path.trim_start_matches('.').split('.').collect();
        let count = path.iter().fold(&new, |parent, name| parent.get(name));
        let (Some(old), Some((last, parents))) = (old, path.split_last()) else {
            return refuse(&path, "there is no old object");
        };
        if count.as_int().is_none() {
            return refuse(&path, "it is not given as a whole number");
        }
        let chain = self.chain(model, &new);
        let stored = match self.recall(model, old, &new) {
            Ok(stored) => chain.as_created(stored, &new),
            Err(doubt) => return Outcome::unknown(*doubt),
        };
        let mut scaled = stored.served_form(model, &self.cluster).into_owned();
        scaled.position = new.position;
        parents.iter().fold(&mut scaled, |parent, name| parent.child(name)).set(last, count.clone());

        let write = Write { cluster: &self.cluster, old: Some(&stored.hub_form), subresource: Subresource::None };
        let mut outcome = pipeline::judge(model, &mut scaled.clone(), write, pipeline::Arrival::default());
        if outcome.causes.is_empty() {
            chain.judge_scale(&scaled, &stored, &path, &mut outcome);
            outcome.append(self.hooks(&new).scale(
                &scaled,
                &path,
                Write { subresource: Subresource::Scale, ..write },
                Some(&scaled),
            ));
            chain.scale(&scaled, &path, &stored, &mut outcome);
        }
        outcome
    }

    fn replicas_path(&self, object: &Value) -> Option<&str> {
        let ((group, version), kind) = (group_and_version(object), object.get("kind").str());
        let Some(definition) = self.definitions.definition(group, kind) else {
            let is_in_pack = self.hooks(object).all.iter().any(|hook| hook.scale_rules.is_some());
            return (is_in_pack || BUILT_IN.contains(&(group, kind))).then_some(".spec.replicas");
        };
        let version = definition.versions().iter().find(|it| it.name() == version)?;
        version.source().get("subresources").get("scale").get("specReplicasPath").as_str()
    }
}
