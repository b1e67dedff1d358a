//! The flags of `check`.

use std::path::PathBuf;

use kratchet_core::Subresource;
use kratchet_host::Trust;
use kratchet_workspace::check::Options;
use kratchet_workspace::context::AdmissionOptions;
use kratchet_workspace::settings::{Chart, Remote, Tolerated, Write};
use kratchet_workspace::{ClusterOptions, Inputs};

use crate::flags::{
    ADMISSION, AdmissionFlags, BaselineFlags, ClusterFlags, LiveFlags, SecretFlag, SettingsFlags, named_paths,
};
use crate::report::Format;

const SCHEMAS: &str = "Kinds without a CRD";
const OLD: &str = "What the cluster holds";
const WAY: &str = "Way of writing";
const RENDERING: &str = "Helm, Kustomize and Flux";
const LEAVING_OUT: &str = "Leaving out";

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders of manifests, or - for standard input [default: what kratchet.toml names]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// The namespace of objects that name none [default: that of the --cluster context, or default]
    #[arg(long, short)]
    pub namespace: Option<String>,

    #[command(flatten)]
    pub cluster: ClusterFlags,

    #[arg(long, short, value_enum, default_value_t, value_name = "FORMAT")]
    pub output: Format,

    /// Mend in place what has exactly one remedy, and report what remains
    #[arg(long)]
    pub fix: bool,

    /// Print what --fix would change as a patch, and write nothing
    #[arg(long, conflicts_with_all = ["output", "update_baseline"])]
    pub diff: bool,

    /// Earlier manifests or a dump. An input with no partner is a create
    #[arg(long, value_name = "PATH", help_heading = OLD)]
    pub old: Vec<PathBuf>,

    /// The same paths at the merge base with this ref
    #[arg(long, value_name = "GIT-REF", help_heading = OLD)]
    pub base: Option<String>,

    /// A cluster's objects, as `kratchet snapshot` or `kubectl get -o yaml` writes them. What it lacks does not exist
    #[arg(long, value_name = "PATH", conflicts_with = "cluster", help_heading = OLD)]
    snapshot: Vec<PathBuf>,

    #[command(flatten)]
    admission: AdmissionFlags,

    /// Add each object as the server would return it to --output jsonl
    #[arg(long, help_heading = ADMISSION)]
    admitted: bool,

    #[command(flatten)]
    pub live: LiveFlags,

    #[command(flatten)]
    pub secret: SecretFlag,

    /// The write is exactly `kubectl apply`
    #[arg(long, group = "way", help_heading = WAY)]
    client_side: bool,

    /// The write is `kubectl apply --server-side --force-conflicts`
    #[arg(long, group = "way", help_heading = WAY)]
    server_side: bool,

    /// The write is a PUT over the stored object, or a POST where there is none
    #[arg(long, group = "way", help_heading = WAY)]
    replace: bool,

    /// The write goes to this subresource
    #[arg(long, value_parser = ["status", "scale"], help_heading = WAY)]
    pub subresource: Option<String>,

    /// A chart to render with your helm
    #[arg(long, value_name = "CHART", help_heading = RENDERING)]
    pub helm: Vec<PathBuf>,

    /// A values file for every --helm chart
    #[arg(long, value_name = "FILE", requires = "helm", help_heading = RENDERING)]
    pub values: Vec<PathBuf>,

    /// The release name of every --helm chart [default: release-name]
    #[arg(long, value_name = "NAME", requires = "helm", help_heading = RENDERING)]
    pub release_name: Option<String>,

    /// One more argument for `helm template`, such as --set=replicas=3
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, help_heading = RENDERING)]
    pub helm_arg: Vec<String>,

    /// A folder to build with your kustomize or kubectl
    #[arg(long, value_name = "DIR", help_heading = RENDERING)]
    pub kustomize: Vec<PathBuf>,

    /// One more argument for `kustomize build`
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, help_heading = RENDERING)]
    pub kustomize_arg: Vec<String>,

    /// Let remote bases and charts be downloaded. With hosts: only from those, and with your logins for them
    #[arg(long, value_name = "HOSTS", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    #[arg(help_heading = RENDERING)]
    pub allow_remote: Option<Vec<String>>,

    /// Expand ${NAME} and ${NAME:=default} as Flux does
    #[arg(long, help_heading = RENDERING)]
    pub expand_vars: bool,

    /// The value of such a variable; implies --expand-vars
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment, help_heading = RENDERING)]
    pub var: Vec<(String, String)>,

    /// Let objects pass that cannot be judged, or only those of these API groups; they are still counted
    #[arg(long, alias = "ignore-missing-schemas", value_name = "GROUPS", num_args = 0..=1, require_equals = true)]
    #[arg(value_delimiter = ',', help_heading = LEAVING_OUT)]
    ignore_unknown: Option<Vec<String>>,

    /// Report only what the change since --base can affect
    #[arg(long, requires = "base", help_heading = LEAVING_OUT)]
    changed: bool,

    /// Paths to leave out, written as in a .gitignore
    #[arg(long, value_name = "PATTERN", help_heading = LEAVING_OUT)]
    pub exclude: Vec<String>,

    /// Kinds to leave out, such as Secret or apps/v1/Deployment
    #[arg(long, alias = "skip", value_name = "KINDS", value_delimiter = ',', help_heading = LEAVING_OUT)]
    pub skip_kinds: Vec<String>,

    /// List each file and document that is not judged, with the reason, on standard error
    #[arg(long, help_heading = LEAVING_OUT)]
    pub show_skipped: bool,

    /// JSON Schemas, as a kubeconform template such as 'schemas/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json'
    #[arg(long, value_name = "TEMPLATE", help_heading = SCHEMAS)]
    schema_location: Vec<String>,

    /// A folder that keeps downloaded schemas
    #[arg(long, alias = "cache", value_name = "DIR", help_heading = SCHEMAS)]
    schema_cache: Option<PathBuf>,

    #[command(flatten)]
    pub baseline: BaselineFlags,

    #[command(flatten)]
    pub settings: SettingsFlags,
}

impl Arguments {
    /// All that the command line grants.
    pub fn trust(&self) -> anyhow::Result<Trust> {
        let Self { paths, old, snapshot, helm, values, kustomize, cluster, settings, .. } = self;
        let others = [cluster.paths(), settings.paths(), self.baseline.paths()].concat();
        Ok(Trust {
            paths: named_paths([paths, old, snapshot, helm, values, kustomize, &others])?,
            remote: match &self.allow_remote {
                Some(hosts) if !hosts.is_empty() => Remote::Hosts(hosts.clone()),
                flag => Remote::Anywhere(flag.is_some()),
            },
            schema_locations: self.schema_location.clone(),
            schema_cache: self.schema_cache.clone(),
            helm_arguments: self.helm_arg.clone(),
            kustomize_arguments: self.kustomize_arg.clone(),
            ..settings.trust()
        })
    }

    pub fn options<'a>(&self) -> Options<'a> {
        let admission = AdmissionOptions { returns_objects: self.admitted, ..self.admission.options() };
        Options {
            inputs: self.inputs(),
            cluster: ClusterOptions { admission, ..self.cluster.options() },
            snapshot: self.snapshot.clone(),
            old: self.old.clone(),
            write: self.write(),
            subresource: match self.subresource.as_deref() {
                Some("scale") => Subresource::Scale,
                Some(_) => Subresource::Status,
                None => Subresource::None,
            },
            skip_kinds: self.skip_kinds.clone(),
            tolerated: self
                .ignore_unknown
                .clone()
                .map(|it| if it.is_empty() { Tolerated::All(true) } else { Tolerated::Groups(it) }),
            only_changed: self.changed,
            keeps_changes: self.output == Format::Markdown,
            schema_locations: self.schema_location.clone(),
            ..Options::default()
        }
    }

    fn inputs(&self) -> Inputs {
        let chart = |chart: &PathBuf| Chart {
            chart: chart.clone(),
            values: self.values.clone(),
            release_name: self.release_name.clone(),
            ..Chart::default()
        };
        Inputs {
            paths: self.paths.clone(),
            charts: self.helm.iter().map(chart).collect(),
            kustomizations: self.kustomize.clone(),
            exclude: self.exclude.clone(),
            namespace: self.namespace.clone(),
            variables: (self.expand_vars || !self.var.is_empty()).then(|| self.var.clone()),
        }
    }

    fn write(&self) -> Option<Write> {
        let flags = [
            (self.client_side, Write::ClientSide),
            (self.server_side, Write::ServerSide),
            (self.replace, Write::Replace),
        ];
        flags.into_iter().find_map(|(is_given, write)| is_given.then_some(write))
    }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("expected NAME=VALUE")
}
