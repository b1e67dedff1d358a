//! The worlds in which a suite's tests play: one for each release, with one edition of the CRD.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use kratchet_core::Release;
use kratchet_crd::rules::UNKNOWN_FIELD;
use kratchet_engine::{Coverage, Definitions, Identity, Layer, Source, World};
use kratchet_syntax::Value;
use rayon::prelude::*;

use super::coverage::Broken;
use super::crds::Crd;
use super::object::Object;
use super::plan::{Edition, Plan};
use super::play::Play;
use super::suite::{Setting, Test};
use super::verdict::Miss;

pub struct Stage<'a> {
    plan: &'a Plan<'a>,
    edition: Edition<'a>,
}

/// One test on one release, against one edition of its CRD.
pub struct Played {
    /// Its place in the suite.
    pub test: usize,
    pub release: Release,
    pub crd: Option<Arc<Crd>>,
    /// Why it fails, if it does. An error if it could not be set up.
    pub result: Result<Option<Miss>>,
    pub broken: Vec<Broken>,
}

impl<'a> Stage<'a> {
    pub fn play(plan: &'a Plan<'a>, edition: Edition<'a>) -> Result<Vec<Played>> {
        let stage = Self { plan, edition };
        stage.check_version()?;
        let place = || format!("{}:{}", plan.suite.file, plan.suite.line);
        let worlds = plan.target.worlds(stage.definitions(None)?).with_context(place)?;
        let played: Vec<_> = worlds.into_par_iter().map(|world| stage.play_in(world)).collect();
        joined(played)
    }

    fn play_in(&self, world: World) -> Result<Vec<Played>> {
        let release = world.cluster.release;
        let is_due = |test: &Test| {
            test.releases.contains(release) && self.edition.is_none_or(|(_, it)| it == self.plan.version_of(test))
        };
        let due: Vec<_> = self.plan.suite.tests.iter().enumerate().filter(|(_, test)| is_due(test)).collect();
        if due.is_empty() {
            return Ok(Vec::new());
        }
        // A Go client does not ask for strict validation, so the server drops the fields that it does not know.
        let admission = world.admission().clone().returning_objects();
        let world = within(world.with_admission(admission), &self.plan.suite.setting)?;
        let world = world.ignoring(&[UNKNOWN_FIELD.id.to_string()]);
        let crd = self.edition.map(|(crd, _)| crd);
        let refusals = crd.map(|crd| crd.refusals(&world.cluster)).transpose()?.unwrap_or_default();

        let play = |(number, test): (usize, &Test)| {
            let mut play = Play::new(test, self.plan.has_chosen_releases);
            let result = match &refusals[..] {
                [] => self.worlds_of(test, &world).map(|[earlier, world]| play.run(&earlier, &world).err()),
                [first, others @ ..] => Ok(Some(Miss::of_crd(test.line, first, others.len()))),
            };
            Played { test: number, release, crd: crd.cloned(), result, broken: play.broken }
        };
        Ok(due.into_par_iter().map(play).collect())
    }

    /// The world in which the test's initial object is stored, and that of its update.
    fn worlds_of(&self, test: &Test, world: &World) -> Result<[World; 2]> {
        let world = within(world.clone(), &test.setting)?;
        let earlier = match &test.patches {
            Some(patches) => world.clone().with_definitions(self.definitions(Some(patches))?),
            None => world.clone(),
        };
        Ok([earlier, world])
    }

    fn check_version(&self) -> Result<()> {
        let (Some((crd, _)), Some(version)) = (self.edition, &self.plan.suite.version) else { return Ok(()) };
        let versions = crd.whole()?.value.get("spec").get("versions").items();
        if versions.iter().any(|it| it.get("name").str() == version.value) {
            return Ok(());
        }
        Err(self
            .plan
            .suite
            .error(version.line, format!("the CRD in {} has no version {:?}", crd.file(), version.value)))
    }

    fn definitions(&self, patches: Option<&Object>) -> Result<Arc<Definitions>> {
        let subject = self.edition.map(|(crd, version)| crd.installed(version, patches));
        let mut definitions = subject.transpose()?.unwrap_or_default();
        let is_new = |definitions: &Definitions, kind| definitions.kinds().all(|known| known != kind);
        for crd in self.plan.suite.setting.objects.iter().filter(|it| Identity::of(&it.value, "").is_definition()) {
            let spec = crd.value.get("spec");
            if is_new(&definitions, (spec.get("group").str(), spec.get("names").get("kind").str())) {
                definitions.install(&crd.value, &format!("{}:{}", crd.lines.file, crd.line()))?;
            }
        }
        for crd in &self.plan.others {
            if is_new(&definitions, crd.group_and_kind()) {
                crd.add_to(&mut definitions)?;
            }
        }
        Ok(Arc::new(definitions))
    }
}

/// Of several errors it gives the first, where rayon would give any.
pub fn joined(parts: Vec<Result<Vec<Played>>>) -> Result<Vec<Played>> {
    Ok(parts.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// A context is all that the cluster holds, so that what a policy looks for in vain is missing and not just unseen.
fn within(mut world: World, setting: &Setting) -> Result<World> {
    if let Some(user) = &setting.user {
        let admission = world.admission().clone().with_user(user.clone());
        world = world.with_admission(admission);
    }
    if !setting.has_context {
        return Ok(world);
    }
    let (mut layer, strict) = (Layer::default(), world.ignoring(&[]));
    layer.cover(Coverage::AllBut(Vec::new()));
    if world.context().is_empty() {
        let metadata = Value::from([("name", "default".into())]);
        let default = Value::from([("apiVersion", "v1".into()), ("kind", "Namespace".into()), ("metadata", metadata)]);
        layer.add(&strict, &default, Source { origin: "every cluster", ..Source::default() })?;
    }
    for Object { value, lines } in &setting.objects {
        let origin = format!("{}:{}", lines.file, lines.at(value.position));
        let added = layer.add(&strict, value, Source { origin: &origin, ..Source::default() });
        let release = world.cluster.release;
        added.map_err(|it| lines.error(it.position, format!("Kubernetes {release} refuses this context: {it}")))?;
    }
    let context = world.context().with(layer);
    Ok(world.with_context(context))
}
