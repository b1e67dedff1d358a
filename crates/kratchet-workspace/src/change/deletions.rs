//! The objects that the base sent, and that nothing sends any more.

use std::path::Path;

use kratchet_core::{Finding, Outcome, Reason};
use kratchet_engine::Identity;
use kratchet_syntax::{Position, Text, Value};

use crate::bundle::Bundle;
use crate::input::{Outline, Role, Source};
use crate::pairing::{Old, OldObjects};

kratchet_core::rules! {
    /// Deleting a claim, a volume, a namespace or a CRD loses data, unless the object is kept from pruning.
    DATA_LOSS = "deletion-loses-data".warning();
    /// What holds data does not move between Flux Kustomizations while the one that it leaves prunes.
    MOVED = "move-may-lose-data".warning();
}

pub(crate) struct Deletion {
    /// Its file at the base, without the text.
    pub source: Source,
    pub line: usize,
    pub api_version: Text,
    pub identity: Identity,
    pub outcome: Outcome,
}

/// In the order of their files. `is_in_doubt` tells of old objects whose heirs may have gone unseen.
pub(crate) fn deletions(
    old: &OldObjects,
    is_in_doubt: impl Fn(&Old, &Value) -> bool,
    fails_on_data_loss: bool,
) -> Vec<Deletion> {
    let deletion = |(identity, old): (&Identity, &Old)| {
        let object = old.object().filter(|object| !is_in_doubt(old, object))?;
        let bundle = &old.sender.bundle;
        let is_pruned = bundle.tool.as_ref().map_or_else(|| !is_marked_to_stay(&object), |tool| tool.prunes(&object));
        let loss = loss(identity, &object).filter(|_| is_pruned).map(|lost| {
            let when = if bundle.tool.is_some() { "" } else { "if it is pruned, " };
            let message = format!("is removed by this change, and {when}{lost} will be lost");
            Finding::new(&DATA_LOSS, Reason::Forbidden, Default::default(), Position::NONE, message)
        });
        let mut outcome = Outcome::default();
        if fails_on_data_loss { &mut outcome.causes } else { &mut outcome.warnings }.extend(loss);
        let ((file, line), api_version) = (written_at(identity, old), object.get("apiVersion").str().into());
        let source = Source::new(file.into(), String::new(), Role::Named, bundle.clone());
        Some(Deletion { source, line, api_version, identity: identity.clone(), outcome })
    };
    let mut all: Vec<_> = old.all().filter(|(_, old)| old.is_orphan()).filter_map(deletion).collect();
    all.sort_by(|left, right| order(left).cmp(&order(right)));
    all
}

fn written_at<'a>(Identity { kind, name, .. }: &Identity, old: &'a Old) -> (&'a str, usize) {
    let Role::Rendered(rendering) = &old.sender.role else { return (&old.sender.file, old.line as usize) };
    let traced = rendering.templates.trace(kind, name, Outline::of(&format!("kind: {kind}")).upward_from(1));
    traced.map_or((&old.sender.file, 1), |(file, line, _)| (file, line))
}

/// Flux deletes what a Kustomization no longer has, unless the one that it has moved to is quicker to take it over.
pub(crate) fn risk_of_move(identity: &Identity, old: &Old, bundle: &Bundle, position: Position) -> Option<Finding> {
    let earlier = &old.sender.bundle;
    let has_moved = [earlier.id.kind, bundle.id.kind] == ["flux"; 2] && earlier.id.name != bundle.id.name;
    let object = (has_moved && earlier.cluster == bundle.cluster).then(|| old.object())??;
    let of_release = (identity.kind == "HelmRelease").then_some("the claims of its release");
    let lost = loss(identity, &object).or(of_release).filter(|_| earlier.tool.iter().any(|it| it.prunes(&object)))?;
    let message = format!(
        "moves here from {}, which may prune it first, and then {lost} will be lost; turn off prune there in an earlier change",
        earlier.id
    );
    Some(Finding::new(&MOVED, Reason::Forbidden, Default::default(), position, message))
}

fn order(deletion: &Deletion) -> (&Path, usize, &Identity) {
    (deletion.source.path(), deletion.line, &deletion.identity)
}

fn loss(identity: &Identity, object: &Value) -> Option<&'static str> {
    let is_retained = object.get("spec").get("persistentVolumeReclaimPolicy").str() == "Retain";
    match (identity.group.as_str(), identity.kind.as_str()) {
        ("", "PersistentVolumeClaim") => Some("the data of its volume"),
        ("", "PersistentVolume") if !is_retained => Some("the way to its data"),
        ("", "Namespace") => Some("all that is in it"),
        _ if identity.is_definition() => Some("all objects of its kind"),
        _ => None,
    }
}

/// For Helm, Flux or Argo CD, where it is not known which of them sends it.
fn is_marked_to_stay(object: &Value) -> bool {
    const FLUX: &str = "kustomize.toolkit.fluxcd.io/prune";
    let (annotations, labels) = (object.get("metadata").get("annotations"), object.get("metadata").get("labels"));
    annotations.get("helm.sh/resource-policy").str() == "keep"
        || [annotations, labels].iter().any(|marks| marks.get(FLUX).str().eq_ignore_ascii_case("disabled"))
        || annotations.get("argocd.argoproj.io/sync-options").str().split(',').any(|it| it.trim() == "Prune=false")
}
