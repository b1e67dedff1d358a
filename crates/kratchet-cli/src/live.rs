//! `--cluster`: the flags, and what every command reads from a running cluster.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use kratchet_analysis::remedy::quoted;
use kratchet_cluster::{Access, Connection, Discovery, Failure, Resource};
use kratchet_core::{Release, Releases};
use kratchet_engine::{Definitions, Offer, Tier, lists};
use kratchet_syntax::{Value, read};
use rustc_hash::FxHashSet;

pub const HEADING: &str = "Reading a cluster";

#[derive(clap::Args)]
pub struct LiveFlags {
    /// Read from the cluster of your kubeconfig. Nothing is ever written to it
    #[arg(long, help_heading = HEADING)]
    pub cluster: bool,

    /// The kubeconfig [default: the files in KUBECONFIG, or ~/.kube/config]
    #[arg(long, value_name = "FILE", requires = "cluster", help_heading = HEADING)]
    kubeconfig: Option<PathBuf>,

    /// The context in the kubeconfig [default: its current one]
    #[arg(long, value_name = "NAME", requires = "cluster", help_heading = HEADING)]
    context: Option<String>,

    /// How long to wait for one answer, such as 30s or 5m [default: 70s]
    #[arg(long, value_name = "TIME", value_parser = duration, requires = "cluster", help_heading = HEADING)]
    request_timeout: Option<Duration>,
}

#[derive(clap::Args)]
pub struct SecretFlag {
    /// Read Secrets from the cluster too. Their values are never shown
    #[arg(long, requires = "cluster", help_heading = HEADING)]
    pub secrets: bool,
}

/// A little longer than a server takes to give up by itself, since its message says more.
const TIMEOUT: Duration = Duration::from_secs(70);

/// As in kubectl, a bare number counts seconds and 0 sets no limit.
fn duration(text: &str) -> Result<Duration, &'static str> {
    let with_unit = || text.parse::<jiff::SignedDuration>().ok()?.try_into().ok();
    let time = text.parse().ok().map(Duration::from_secs).or_else(with_unit).ok_or("expected a time such as 30s")?;
    Ok(if time.is_zero() { Duration::MAX } else { time })
}

/// A cluster that has answered.
pub struct Live {
    pub connection: Connection,
    version: String,
}

impl LiveFlags {
    /// `None` without `--cluster`.
    pub fn connect(&self) -> anyhow::Result<Option<Live>> {
        if !self.cluster {
            return Ok(None);
        }
        let (kubeconfig, context) = (self.kubeconfig.clone(), self.context.clone());
        let connection =
            Connection::open(&Access { kubeconfig, context, timeout: self.request_timeout.unwrap_or(TIMEOUT) })?;
        let _progress = progress(&format!("connecting to {}", connection.server));
        let version =
            connection.version().with_context(|| format!("cannot read the cluster at {}", connection.server))?;
        Ok(Some(Live { connection, version }))
    }

    /// The start of a command line for the same cluster.
    pub fn kubectl(&self) -> String {
        let file = self.kubeconfig.iter().map(|file| format!(" --kubeconfig={}", quoted(&file.to_string_lossy())));
        let context = self.context.iter().map(|name| format!(" --context={}", quoted(name)));
        std::iter::once("kubectl".into()).chain(file).chain(context).collect()
    }
}

impl Live {
    pub fn release(&self) -> anyhow::Result<Release> {
        let advice =
            |error| anyhow!("the cluster runs {}: {error}; choose one with --kubernetes-version", self.version);
        self.version.parse().map_err(advice)
    }

    pub fn discover(&self, is_wanted: impl Fn(&str) -> bool) -> anyhow::Result<Discovery> {
        let _progress = progress("asking for the cluster's kinds");
        self.connection.discover(is_wanted).context("cannot ask the cluster for its API groups")
    }

    /// Hands on each object of a list, with its type.
    pub fn objects(
        &self,
        resource: &Resource,
        namespace: Option<&str>,
        mut take: impl FnMut(Value),
    ) -> Result<(), Failure> {
        let mut result = Ok(());
        self.connection.list(resource, namespace, |page| {
            let list = read::documents(&page.json).next().and_then(|text| Some((text.parse().ok()?.value, text)));
            let list = list.filter(|(list, _)| list.as_map().is_some()).ok_or(Failure::Malformed);
            result = list.map(|(list, text)| lists::flatten(list, text, &mut |object, _| take(object)));
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        result
    }

    pub fn each_definition(&self, mut take: impl FnMut(Value)) -> anyhow::Result<()> {
        let progress = progress("reading CRDs");
        let listed = self.objects(&Resource::definitions(), None, |crd| {
            progress.inc(1);
            take(crd);
        });
        listed.context("cannot list the cluster's CRDs")
    }
}

/// Adds a CRD of the cluster, which one from `--crd` or among the inputs overrides.
pub fn offer(crd: &Value, definitions: &mut Definitions) {
    // Text takes a fraction of the memory of a tree, and most CRDs are never needed.
    let json = crd.to_string();
    let load = Box::new(move || Ok((read::parse_json(&json).map_err(|it| it.to_string())?, Releases::NONE)));
    // A server holds no CRD without a group and a kind.
    let _ = definitions.add(crd, Offer { tier: Tier::Stored, origin: "the cluster".into(), load });
}

/// The group of a CRD has a dot.
pub fn is_built_in(resource: &Resource) -> bool {
    let mut namesakes = kratchet_catalog::Resource::of_kind(&resource.kind).iter();
    !resource.group().contains('.') || namesakes.any(|it| it.group() == resource.group())
}

/// The names of the CRDs that these resources would have, and that are not known yet.
pub fn without_definition<'a>(resources: impl IntoIterator<Item = &'a Resource>, known: &Definitions) -> Vec<String> {
    let known: FxHashSet<_> = known.kinds().collect();
    let lacks_one = |it: &&Resource| !is_built_in(it) && !known.contains(&(it.group(), it.kind.as_str()));
    Vec::from_iter(resources.into_iter().filter(lacks_one).map(Resource::to_string).collect::<BTreeSet<_>>())
}

pub fn is_secret(group: &str, kind: &str) -> bool {
    group.is_empty() && kind == "Secret"
}

/// A line on standard error, if that is a terminal. It goes when it is dropped.
pub fn progress(activity: &str) -> ProgressBar {
    let count = |state: &indicatif::ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = if state.pos() > 0 { write!(out, " ({} objects)", state.pos()) } else { Ok(()) };
    };
    let style = ProgressStyle::with_template("{spinner} {msg}{count}").map(|style| style.with_key("count", count));
    let bar = ProgressBar::new_spinner()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
        .with_message(crate::report::printable(activity).into_owned())
        .with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}
