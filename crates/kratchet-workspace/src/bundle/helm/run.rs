//! The renders of one release.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kratchet_core::Releases;

use super::capabilities::{Capabilities, served_by};
use super::chart::{Chart, Shelf, has_in_action};
use super::failure::Failure;
use super::history::{History, Occasion, Sent};
use super::output::{self, Objects, Output};
use super::reinstall::{Reinstall, Target};
use super::tool::Helm;
use super::variants::{Redrawing, Variants};
use super::{Asker, ChartSource, Declaration, Manner, Release, crds, keys, lookup, storage};
use crate::bundle::{Bundle, Ruling, Tool};
use crate::input::{Rendering, Role, Source, Template};
use crate::outside::{HelmJob, Installation, RenderError, Tree, Values};
use crate::selection::Selection;

/// The base is rendered as revision 1, and the change as the next.
const NEXT_REVISION: u32 = 2;
/// For an upgrade that is not the one under test.
const OTHER_REVISION: u32 = 3;

#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub tree: &'a dyn Tree,
    pub shelf: &'a Shelf<'a>,
    pub release: &'a Release,
    pub asker: Asker,
    pub occasion: Occasion<'a>,
    pub selection: &'a Selection,
}

#[derive(Default)]
pub struct Done {
    pub sources: Vec<Source>,
    pub rulings: Vec<Ruling>,
    pub sent: Option<Sent>,
    /// What its CRDs serve.
    pub served: Vec<String>,
}

pub struct Attempt {
    pub result: Result<Done, Failure>,
    /// The templates that ask what the cluster serves.
    pub questions: String,
}

/// A run whose chart is at hand.
struct Ready<'a> {
    run: Run<'a>,
    folder: PathBuf,
    /// What reports call that folder. A fetched chart's place in the cache tells nothing.
    label: PathBuf,
    chart: Arc<Chart>,
    reinstall: Option<Reinstall<'a>>,
}

impl Run<'_> {
    pub(super) fn on(self, clusters: &[Capabilities]) -> Attempt {
        let folder = match &self.release.chart {
            ChartSource::Path(path) => path.clone(),
            ChartSource::Remote(chart) => match self.tree.fetch_chart(chart) {
                Ok(folder) => folder,
                Err(error) => return Attempt { result: Err(Failure::unfetched(error)), questions: String::new() },
            },
        };
        let chart = self.shelf.chart(&folder);
        let label = self.release.chart.path().map_or_else(|| chart.name_and_version().into(), Path::to_owned);
        let reinstall = self.occasion.last_release().and_then(|last| Reinstall::of(self.release, &chart, last));
        // What the last release has left behind may spare it the faults of a first install.
        let occasion = if reinstall.is_some() { Occasion::Either } else { self.occasion };
        let ready = Ready { run: Run { occasion, ..self }, folder, label, chart, reinstall };
        let result = ready.on(clusters).map_err(|error| Failure::of(error, &ready.chart));
        Attempt { result, questions: ready.chart.questions() }
    }
}

impl Ready<'_> {
    /// A source for each template, and for each group of Kubernetes releases on which the chart renders alike.
    fn on(&self, clusters: &[Capabilities]) -> Result<Done, RenderError> {
        let (mut groups, mut newest) = (Vec::<(Output, Releases)>::new(), None);
        for cluster in clusters {
            let (output, is_blind) = self.render(cluster)?;
            let release = Releases::from_iter([cluster.cluster.release]);
            let alike = groups.iter().position(|(other, _)| other.parts == output.parts);
            let earlier = alike.map_or(Releases::NONE, |index| groups.remove(index).1);
            groups.push((output, earlier.or(release)));
            newest = Some((cluster, is_blind));
        }
        let Some(((cluster, is_blind), (output, _))) = newest.zip(groups.last()) else { return Ok(Done::default()) };
        let (release, history) = (self.run.release, self.run.selection.history);
        let following = self.following(cluster, output);
        let next = following.as_ref().filter(|_| history != History::Itself);
        let variants = || Variants::new(&self.run, &self.chart, cluster, &output.objects, next, is_blind);
        let tool: Option<Arc<dyn Tool>> = match (release.bundle.tool.clone(), release.manner) {
            (Some(argo), Manner::Argo { .. }) if self.chart.can_be_random => {
                Some(Arc::new(Redrawing { argo, namespace: release.namespace().into(), variants: variants() }))
            }
            (None, Manner::Helm | Manner::Flux(_)) => {
                Some(Arc::new(Helm::new(&self.run, cluster, &output.objects, variants(), self.reinstall.is_some())))
            }
            (tool, _) => tool,
        };
        let (bundle, is_untouched) =
            (Arc::new(Bundle { tool, ..release.bundle.clone() }), self.run.occasion.is_untouched());
        let rulings = if is_untouched { Vec::new() } else { self.rulings(&bundle, cluster, output) };
        let (mut sources, mut objects) = (Vec::new(), Objects::default());
        for (output, releases) in groups {
            sources.extend(output.parts.into_iter().map(|(path, text)| self.source(&path, text, releases, &bundle)));
            objects = output.objects;
        }
        let crds = objects.iter().filter(|(identity, _)| identity.is_definition());
        let served = crds.flat_map(|(_, crd)| served_by(&crd.value)).collect();
        let sent = || Sent { by_install: objects, by_upgrade: following, target: Target::of(release, &self.chart) };
        let sent = (history == History::Itself && !is_untouched).then(sent);
        Ok(Done { sources, rulings, sent, served })
    }

    /// Also tells whether `lookup` may have missed what it finds in a cluster.
    fn render(&self, cluster: &Capabilities) -> Result<(Output, bool), RenderError> {
        let Some(last) = self.run.occasion.last_release() else {
            // An install creates the CRDs in `crds/` first, so the templates see them.
            let output = self.template(cluster, 1, &[])?;
            let own = self.with_crds_of(cluster, &output.objects, false);
            let is_news = self.chart.asks_for_apis && own.api_versions.len() > cluster.api_versions.len();
            let is_news = is_news && !self.run.release.manner.is_argo();
            return Ok((if is_news { self.template(&own, 1, &[])? } else { output }, false));
        };
        self.upgrade(cluster, NEXT_REVISION, &last.by_install)
    }

    fn upgrade(&self, cluster: &Capabilities, revision: u32, held: &Objects) -> Result<(Output, bool), RenderError> {
        let cluster = self.with_crds_of(cluster, held, true);
        if self.run.release.manner.is_argo() {
            return Ok((self.template(&cluster, revision, &[])?, false));
        }
        let found = if self.chart.looks_up { lookup::as_stored(held, self.run.release) } else { Vec::new() };
        match self.template(&cluster, revision, &found) {
            Ok(output) => Ok((output, self.values_look_up())),
            // The template may read what only a server fills in, such as a status.
            Err(error) if !found.is_empty() => Ok((self.template(&cluster, revision, &[]).map_err(|_| error)?, true)),
            Err(error) => Err(error),
        }
    }

    /// What a further upgrade with the same inputs sends, where that may be something else and matters.
    fn following(&self, cluster: &Capabilities, output: &Output) -> Option<Objects> {
        let Chart { can_be_random, looks_up, minds_history, .. } = *self.chart;
        let matters = match self.run.selection.history {
            _ if self.run.occasion.is_untouched() => false,
            history if self.run.release.manner.is_argo() => can_be_random && history != History::Itself,
            History::Itself => minds_history,
            History::Objects => can_be_random || minds_history || looks_up,
            History::Unknown => can_be_random || minds_history,
        };
        let (next, is_blind) = matters.then(|| self.upgrade(cluster, OTHER_REVISION, &output.objects).ok())??;
        (!is_blind).then_some(next.objects)
    }

    /// A `lookup` in a value is run by `tpl`, and finds nothing.
    fn values_look_up(&self) -> bool {
        self.values_call("lookup")
            || self.chart.files.iter().any(|it| it.name.ends_with("values.yaml") && has_in_action(&it.bytes, "lookup"))
    }

    fn values_call(&self, function: &str) -> bool {
        let Release { values, arguments, .. } = self.run.release;
        let calls = |text: &str| has_in_action(text.as_bytes(), function);
        arguments.iter().any(|it| calls(it))
            || values.iter().any(|values| match values {
                Values::File(file) => self.run.tree.read(file).is_ok_and(|text| calls(&text)),
                Values::Text(text) => calls(text),
            })
    }

    /// What Helm is told that the cluster serves.
    fn api_versions(&self, cluster: &Capabilities, revision: u32) -> Vec<String> {
        let Run { release, occasion, .. } = self.run;
        // A render that is kept then outlasts a change to the CRDs.
        if occasion.is_untouched() && !self.chart.mentions_apis && !self.values_call("APIVersions") {
            return Vec::new();
        }
        // Equal jobs give one output, and Argo CD has no revision to tell them apart.
        let draws_anew = release.manner.is_argo() && self.chart.can_be_random && revision > 1;
        cluster.api_versions.iter().cloned().chain(draws_anew.then(|| format!("kratchet/draw{revision}"))).collect()
    }

    fn with_crds_of(&self, cluster: &Capabilities, objects: &Objects, are_installed: bool) -> Capabilities {
        let crds =
            objects.iter().filter(|(identity, it)| identity.is_definition() && (are_installed || it.is_crd_file));
        cluster.with(&crds.flat_map(|(_, crd)| served_by(&crd.value)).collect::<Vec<_>>())
    }

    fn template(&self, cluster: &Capabilities, revision: u32, objects: &[String]) -> Result<Output, RenderError> {
        let Run { tree, release, .. } = self.run;
        let hides_unserved = self.chart.asks_for_apis && !self.chart.prints_kube_version;
        let installation = Installation { revision, objects, hides_unserved };
        let text = tree.helm(&HelmJob {
            chart: &self.folder,
            release_name: &release.name,
            namespace: release.namespace(),
            values: &release.values,
            arguments: &release.arguments,
            release: cluster.cluster.release,
            patch: cluster.patch,
            api_versions: &self.api_versions(cluster, revision),
            installation: Some(installation).filter(|_| !release.manner.is_argo()),
            hides_secrets: self.run.occasion.is_untouched(),
        })?;
        let mut parts = output::by_template(&text);
        parts.retain(|path, _| release.manner != Manner::Argo { skips_crds: true } || !output::is_crd_file(path));
        if !release.post_renderers.is_empty() {
            let patched = |takes_hooks| output::post_render(tree, &parts, &release.post_renderers, takes_hooks);
            // Before 2.9, Flux kept the hooks from them.
            let with_hooks = release.manner.settings().post_renders_hooks.then(|| patched(true).ok()).flatten();
            parts = with_hooks.map_or_else(|| patched(false), Ok)?;
        }
        Ok(Output::new(parts, release.namespace()))
    }

    fn rulings(&self, bundle: &Arc<Bundle>, cluster: &Capabilities, output: &Output) -> Vec<Ruling> {
        let Run { tree, release, occasion, .. } = self.run;
        let own = release.declaration.is_none().then(|| Declaration::of_chart(tree, &self.folder)).flatten();
        let Some(declaration) = release.declaration.as_ref().or(own.as_ref()) else { return Vec::new() };
        let mut rulings = keys::misspelled(tree, release, &self.chart, declaration, bundle);
        rulings.extend(
            self.reinstall.as_ref().map(|it| declaration.ruling(bundle.clone(), it.warning(declaration.position()))),
        );
        if !release.manner.is_argo() {
            let outcome = storage::review(&self.run, &self.chart, cluster, output, declaration.position());
            let has_findings = !outcome.causes.is_empty() || !outcome.warnings.is_empty();
            rulings.extend(has_findings.then(|| declaration.ruling(bundle.clone(), outcome)));
            let source = |path: &str, text: &str| self.source(path, text.to_owned(), Releases::ALL, bundle);
            rulings.extend(crds::unapplied(release, occasion, output, source));
        }
        rulings
    }

    fn source(&self, path: &str, text: String, releases: Releases, bundle: &Arc<Bundle>) -> Source {
        let (file, name) = (self.folder.join(path), self.label.join(path).to_string_lossy().into_owned());
        let template = self.run.tree.read(&file).map(|text| Template { name: name.clone(), text });
        let rendering =
            Rendering { program: "helm", releases, templates: template.into_iter().collect(), has_plain_inputs: false };
        Source::new(name, text, Role::Rendered(Arc::new(rendering)), bundle.clone())
    }
}
