//! How Helm sends the objects of one release.

use std::sync::Arc;

use kratchet_core::{Finding, Outcome, Reason};
use kratchet_engine::{Definitions, Identity, LAST_APPLIED_SIZE, World};
use kratchet_syntax::{Path, Segment, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::capabilities::Capabilities;
use super::history::Occasion;
use super::hooks::{self, Hook, Phase, Schedule};
use super::output::{Object, Objects};
use super::reinstall::is_kept;
use super::run::Run;
use super::twice::Twice;
use super::variants::Variants;
use super::{Asker, CrdPolicy, FluxManner, Manner, crds};
use crate::bundle::{Sending, Tool, unknown_fields};
use crate::gitops::requested_write;
use crate::settings::Write;

kratchet_core::rules! {
    /// Helm 4 applies on the server side, and conflicts with the controller that fills in an aggregated role's rules.
    AGGREGATED = "helm-aggregated-rules".warning();
    /// A hook that its delete policy leaves in the cluster stands in the way of its next run under Helm 3.
    LEFT_OVER = "hook-left-over".warning();
    /// Helm refuses to take an object into its manifest that it made as a hook or from `crds/`.
    UNOWNED = "helm-ownership".warning();
}

pub struct Helm {
    namespace: String,
    manner: Manner,
    /// Both where it is not known which it is.
    phases: &'static [Phase],
    /// The user has said how objects are written, so it does not matter which Helm writes them.
    is_exact: bool,
    /// The last release is uninstalled first.
    starts_anew: bool,
    crd_files: FxHashSet<Identity>,
    /// For a chart that a walk has met, the `crds/` of its last release. They serve only the chart's own objects,
    /// since nothing says that it is Helm that brings the other inputs their CRDs.
    own_crds: Option<Arc<Definitions>>,
    order: FxHashMap<Identity, Place>,
    variants: Variants,
}

/// What follows from an object's place in the release.
struct Place {
    outcome: Outcome,
    later_guards: Vec<&'static str>,
    twice: Option<Twice>,
}

impl Helm {
    pub(super) fn new(
        run: &Run<'_>,
        cluster: &Capabilities,
        objects: &Objects,
        variants: Variants,
        starts_anew: bool,
    ) -> Self {
        let Run { release, asker, occasion, selection, .. } = *run;
        let phases: &[Phase] = match occasion {
            Occasion::Install => &[Phase::Install],
            Occasion::Upgrade(_) => &[Phase::Upgrade],
            Occasion::Either | Occasion::Variant | Occasion::Untouched(_) => &[Phase::Install, Phase::Upgrade],
        };
        let crd_files = objects.iter().filter(|(_, it)| it.is_crd_file).map(|(identity, _)| identity.clone()).collect();
        let (namespace, manner) = (release.namespace().to_owned(), release.manner);
        let mut helm = Self {
            namespace,
            manner,
            phases,
            is_exact: selection.is_write_chosen,
            own_crds: occasion
                .last_release()
                .filter(|_| asker == Asker::Walk)
                .map(|last| crds::installed(&last.by_install)),
            starts_anew,
            crd_files,
            order: FxHashMap::default(),
            variants,
        };
        let late_kinds = crds::late_kinds(release, occasion, cluster, objects);
        let last = occasion.last_release();
        let is_there = |needed: &Identity| match (needed.kind.as_str(), needed.name.as_str()) {
            ("Namespace", name) if name == release.namespace() => true,
            ("ServiceAccount", "default") => true,
            _ => last.is_some_and(|last| last.may_have(needed)),
        };
        let schedule = Schedule::of(objects, phases[0], is_there);
        for (identity, object) in objects {
            let mut outcome = Outcome::default();
            for (finding, is_refused) in schedule.unmet_needs(identity, object) {
                if is_refused { &mut outcome.causes } else { &mut outcome.stalls }.push(finding);
            }
            if let Some((finding, is_sure)) = crds::too_late(&object.value, &late_kinds).filter(|_| object.is_managed())
            {
                if is_sure { &mut outcome.causes } else { &mut outcome.warnings }.push(finding);
            }
            if phases.len() > 1 {
                let on_install = |it: Finding| Finding { message: format!("on a first install, {}", it.message), ..it };
                outcome.warnings.extend(outcome.causes.drain(..).chain(outcome.stalls.drain(..)).map(on_install));
            }
            let left_over = helm.left_over(object, last.and_then(|last| last.by_install.get(identity)));
            outcome.warnings.extend(aggregated_rules(&object.value).into_iter().chain(left_over));
            let later_guards = schedule.later_guards(object);
            helm.order.insert(identity.clone(), Place { outcome, later_guards, twice: object.twice });
        }
        helm
    }

    /// What the last release has left under this name, outside its manifest.
    fn left_over(&self, object: &Object, last: Option<&Object>) -> Option<Finding> {
        let last = last.filter(|last| !last.is_managed())?;
        let may_have_run = |hook: &Hook<'_>| hook.runs_on(Phase::Install) || hook.runs_on(Phase::Upgrade);
        Hook::of(&last.value).is_none_or(|hook| may_have_run(&hook) && hook.stays_after_success()).then_some(())?;
        let warning = |rule: &'static kratchet_core::Rule, message: &str| {
            Finding::new(rule, Reason::Duplicate, Path::default(), object.value.position, message)
        };
        match Hook::of(&object.value) {
            Some(hook) if !hook.replaces_the_last() => Some(warning(
                &LEFT_OVER,
                "is still there from its last run, which Helm 3 refuses; add before-hook-creation to its delete policy",
            )),
            // Flux takes over what it finds.
            None if object.is_managed() && self.manner == Manner::Helm => Some(warning(
                &UNOWNED,
                "was made outside the release's manifest, so Helm refuses to upgrade it without --take-ownership",
            )),
            _ => None,
        }
    }

    fn in_any_phase<T: Ord>(&self, on_install: T, on_upgrade: T) -> T {
        match self.phases {
            [Phase::Install] => on_install,
            [Phase::Upgrade] => on_upgrade,
            _ => on_install.max(on_upgrade),
        }
    }

    fn is_crd_file(&self, object: &Value) -> bool {
        !self.crd_files.is_empty() && self.crd_files.contains(&Identity::of(object, &self.namespace))
    }
}

impl Tool for Helm {
    fn sending(&self, object: &Value) -> Sending {
        let FluxManner { crds_on_install, crds_on_upgrade, hooks_on_install, hooks_on_upgrade, forces, .. } =
            self.manner.settings();
        if self.is_crd_file(object) {
            return match self.in_any_phase(crds_on_install, crds_on_upgrade) {
                _ if self.own_crds.is_some() => Sending::Always(Write::ServerSide),
                CrdPolicy::CreateReplace => Sending::Always(Write::Replace),
                // One that is new is judged all the same, since it will have to be applied by hand.
                CrdPolicy::Skip if crds_on_install != CrdPolicy::Skip => Sending::UnlessPresent(Write::Replace),
                CrdPolicy::Skip => Sending::Never,
                CrdPolicy::Create => Sending::UnlessPresent(Write::Replace),
            };
        }
        let Some(hook) = Hook::of(object) else {
            if self.starts_anew && !is_kept(object) {
                return Sending::Always(Write::Create);
            }
            // A chart that no Flux object names may be meant for any tool.
            let requested = (self.manner == Manner::Helm).then(|| requested_write(object)).flatten();
            return Sending::Always(requested.unwrap_or(if forces { Write::Replace } else { Write::Apply }));
        };
        let runs = self.in_any_phase(
            hooks_on_install && hook.runs_on(Phase::Install),
            hooks_on_upgrade && hook.runs_on(Phase::Upgrade),
        );
        if runs { Sending::Always(Write::Create) } else { Sending::Never }
    }

    fn prunes(&self, object: &Value) -> bool {
        !self.is_crd_file(object) && Hook::of(object).is_none() && !is_kept(object)
    }

    fn settings(&self) -> String {
        format!("{:?}", self.manner)
    }

    fn world_for(&self, object: &Value, world: &World) -> Option<World> {
        // Helm 3 has the server drop an unknown field.
        let world = if self.is_exact { world.clone() } else { unknown_fields::dropped_in(world) };
        let Identity { group, kind, .. } = Identity::of(object, "");
        match self.own_crds.as_ref().filter(|crds| crds.definition(&group, &kind).is_some()) {
            Some(crds) => Some(world.with_definitions(crds.clone())),
            None => Some(world),
        }
    }

    fn review(&self, object: &Value, old: Option<&Value>, outcome: &mut Outcome) {
        // Helm keeps the last manifest in its Secret, not in an annotation.
        outcome.warnings.retain(|warning| !warning.is_of(&LAST_APPLIED_SIZE));
        unknown_fields::warn(outcome, "Helm 4 refuses it, and Helm 3 drops it");
        let identity = Identity::of(object, &self.namespace);
        if matches!(self.sending(object), Sending::Always(write) if write != Write::Create) {
            self.variants.weigh(&identity, object, old, outcome);
        }
        if let Some(place) = self.order.get(&identity) {
            hooks::excuse(outcome, &place.later_guards);
            outcome.append(place.outcome.clone());
            place.twice.inspect(|twice| twice.review(object, self.manner, old.is_none(), outcome));
        }
        if !outcome.causes.is_empty() {
            outcome.stalls.clear();
        }
    }
}

fn aggregated_rules(role: &Value) -> Option<Finding> {
    let rules = role.get("rules");
    (role.get("kind").str() == "ClusterRole" && role.has("aggregationRule") && rules.as_list().is_some()).then(|| {
        let message = "is filled in by a controller, with which Helm 4 conflicts at an upgrade; leave it out";
        Finding::new(&AGGREGATED, Reason::Forbidden, Path(vec![Segment::member("rules")]), rules.position, message)
    })
}
