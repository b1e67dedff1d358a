//! The flags that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use kratchet_analysis::remedy::quoted;
use kratchet_host::cluster::{Access, Live};
use kratchet_host::{Host, Trust};
use kratchet_workspace::Version;
use kratchet_workspace::baseline::Choice;
use kratchet_workspace::context::AdmissionOptions;
use kratchet_workspace::settings::SettingsFile;
use kratchet_workspace::{ClusterOptions, Workspace};

pub const READING_A_CLUSTER: &str = "Reading a cluster";
pub const ADMISSION: &str = "Admission";
const SETTINGS: &str = "Settings";

/// A little longer than a server takes to give up by itself, since its message says more.
const TIMEOUT: Duration = Duration::from_secs(70);

#[derive(clap::Args)]
pub struct SettingsFlags {
    /// The settings to use [default: the nearest kratchet.toml from the working folder upward]
    #[arg(long, value_name = "FILE", help_heading = SETTINGS)]
    config: Option<PathBuf>,

    /// Read no kratchet.toml
    #[arg(long, conflicts_with = "config", help_heading = SETTINGS)]
    no_config: bool,

    /// Let kratchet.toml pass any argument to a program, use the network, and name paths outside the repository
    #[arg(long, help_heading = SETTINGS)]
    trust: bool,
}

#[derive(clap::Args)]
pub struct ClusterFlags {
    /// The release to judge for, such as 1.34, or several with commas [default: that of the settings or of a cluster that is read, or the newest known]
    #[arg(long, value_name = "VERSION", value_delimiter = ',')]
    kubernetes_version: Vec<Version>,

    /// Gates that differ from the release's defaults, such as A=true,B=false
    #[arg(long, value_name = "GATES", value_delimiter = ',')]
    feature_gates: Vec<String>,

    /// A file or folder with CRDs that the cluster has
    #[arg(long, value_name = "PATH")]
    pub crd: Vec<PathBuf>,

    #[command(flatten)]
    packs: PackFlags,
}

#[derive(clap::Args)]
pub struct PackFlags {
    /// Webhook rules on top of a CRD: karmada, cluster-api, NAME@REVISION, or a pack's file
    #[arg(long, value_name = "NAME|FILE")]
    pub pack: Vec<String>,
}

#[derive(clap::Args)]
pub struct AdmissionFlags {
    /// Admission plugins that the server runs besides the default ones, as in its flag
    #[arg(long, value_name = "PLUGINS", value_delimiter = ',', help_heading = ADMISSION)]
    enable_admission_plugins: Vec<String>,

    /// Default admission plugins that it does not run
    #[arg(long, value_name = "PLUGINS", value_delimiter = ',', help_heading = ADMISSION)]
    disable_admission_plugins: Vec<String>,

    /// Who sends the requests, for policies and exemptions that ask
    #[arg(long = "as", value_name = "USER", help_heading = ADMISSION)]
    user: Option<String>,

    /// A group of that user; repeatable
    #[arg(long = "as-group", value_name = "GROUP", requires = "user", help_heading = ADMISSION)]
    groups: Vec<String>,
}

#[derive(clap::Args)]
pub struct LiveFlags {
    /// Read from the cluster of your kubeconfig. Nothing is ever written to it
    #[arg(long, help_heading = READING_A_CLUSTER)]
    pub cluster: bool,

    /// The kubeconfig [default: the files in KUBECONFIG, or ~/.kube/config]
    #[arg(long, value_name = "FILE", requires = "cluster", help_heading = READING_A_CLUSTER)]
    kubeconfig: Option<PathBuf>,

    /// The context in the kubeconfig [default: its current one]
    #[arg(long, value_name = "NAME", requires = "cluster", help_heading = READING_A_CLUSTER)]
    context: Option<String>,

    /// How long to wait for one answer, such as 30s or 5m [default: 70s]
    #[arg(long, value_name = "TIME", value_parser = duration, requires = "cluster", help_heading = READING_A_CLUSTER)]
    request_timeout: Option<Duration>,
}

#[derive(clap::Args)]
pub struct SecretFlag {
    /// Read Secrets from the cluster too. Their values are never shown
    #[arg(long, requires = "cluster", help_heading = READING_A_CLUSTER)]
    pub secrets: bool,
}

#[derive(clap::Args)]
pub struct BaselineFlags {
    /// Findings that were read and accepted; only others are reported
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    baseline: Option<PathBuf>,

    /// Accept every finding that fails the run, drop stale entries, and write the baseline
    #[arg(long, requires = "baseline", help_heading = "Baseline")]
    pub update_baseline: bool,
}

impl BaselineFlags {
    pub fn paths(&self) -> Vec<PathBuf> {
        Vec::from_iter(self.baseline.clone())
    }

    pub fn choice<'a>(&'a self, host: &'a Host) -> Option<Choice<'a>> {
        self.baseline.as_deref().map(|path| Choice { store: host, path, updates: self.update_baseline })
    }
}

impl SettingsFlags {
    pub fn trust(&self) -> Trust {
        Trust {
            trusts_settings: self.trust,
            paths: self.paths(),
            cache: kratchet_host::users_cache(),
            ..Trust::default()
        }
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        Vec::from_iter(self.config.clone())
    }

    pub fn open<'a>(&self, host: &'a Host) -> anyhow::Result<Workspace<'a>> {
        let otherwise = if self.no_config { SettingsFile::None } else { SettingsFile::Nearest };
        Workspace::open(host, self.config.clone().map_or(otherwise, SettingsFile::Named))
    }
}

impl ClusterFlags {
    pub fn paths(&self) -> Vec<PathBuf> {
        [self.crd.clone(), self.packs.paths()].concat()
    }

    pub fn options(&self) -> ClusterOptions {
        ClusterOptions {
            versions: self.kubernetes_version.clone(),
            feature_gates: self.feature_gates.clone(),
            crds: self.crd.clone(),
            packs: self.packs.pack.clone(),
            ..ClusterOptions::default()
        }
    }
}

impl AdmissionFlags {
    pub fn options(&self) -> AdmissionOptions {
        AdmissionOptions {
            enabled_plugins: self.enable_admission_plugins.clone(),
            disabled_plugins: self.disable_admission_plugins.clone(),
            user: self.user.clone(),
            groups: self.groups.clone(),
            returns_objects: false,
        }
    }
}

impl PackFlags {
    /// Any of them may be a file.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.pack.iter().map(PathBuf::from).collect()
    }
}

impl LiveFlags {
    /// `None` without `--cluster`.
    pub fn connect(&self, reads_secrets: bool) -> anyhow::Result<Option<Live>> {
        let (kubeconfig, context) = (self.kubeconfig.clone(), self.context.clone());
        let access = Access { kubeconfig, context, timeout: self.request_timeout.unwrap_or(TIMEOUT) };
        self.cluster.then(|| Live::connect(&access, reads_secrets)).transpose()
    }

    /// The start of a command line for the same cluster.
    pub fn kubectl(&self) -> String {
        let file = self.kubeconfig.iter().map(|file| format!(" --kubeconfig={}", quoted(&file.to_string_lossy())));
        let context = self.context.iter().map(|name| format!(" --context={}", quoted(name)));
        std::iter::once("kubectl".into()).chain(file).chain(context).collect()
    }
}

/// All these paths, of which only one may be `-`.
pub fn named_paths<const N: usize>(paths: [&Vec<PathBuf>; N]) -> anyhow::Result<Vec<PathBuf>> {
    let all: Vec<_> = paths.into_iter().flatten().cloned().collect();
    ensure!(all.iter().filter(|path| *path == "-").count() < 2, "standard input (-) can be read only once");
    Ok(all)
}

/// As in kubectl, a bare number counts seconds and 0 sets no limit.
fn duration(text: &str) -> Result<Duration, &'static str> {
    let with_unit = || text.parse::<jiff::SignedDuration>().ok()?.try_into().ok();
    let time = text.parse().ok().map(Duration::from_secs).or_else(with_unit).ok_or("expected a time such as 30s")?;
    Ok(if time.is_zero() { Duration::MAX } else { time })
}
