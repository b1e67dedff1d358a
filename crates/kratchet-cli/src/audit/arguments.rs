//! The flags of `audit`.

use std::path::PathBuf;
use std::sync::LazyLock;

use clap::builder::{NonEmptyStringValueParser, PossibleValue, PossibleValuesParser};
use kratchet_analysis::trial::{Operation, Operations};

use crate::flags::{
    ADMISSION, AdmissionFlags, BaselineFlags, ClusterFlags, LiveFlags, READING_A_CLUSTER, SecretFlag, SettingsFlags,
};
use crate::report::Format;

const LEAVING_OUT: &str = "Leaving out";

#[derive(clap::Args)]
pub struct Arguments {
    /// Dumps of `kubectl get -o yaml` or `-o json`, folders such as an unpacked Velero backup, or - for standard input
    #[arg(value_name = "PATH", required_unless_present_any = ["cluster", "snapshot"])]
    pub paths: Vec<PathBuf>,

    #[command(flatten)]
    pub cluster: ClusterFlags,

    /// A folder with Go API types, to find objects that their Go client cannot write back; repeatable
    #[arg(long, value_name = "DIR")]
    pub types: Vec<PathBuf>,

    #[arg(long, short, value_enum, default_value_t, value_name = "FORMAT")]
    pub output: Output,

    /// Show every object, and not a few for each rule
    #[arg(long)]
    pub all: bool,

    /// The refused operations that fail the run
    #[arg(long, value_name = "OPERATIONS", value_delimiter = ',', default_value = "any", value_parser = fail_on())]
    fail_on: Vec<String>,

    /// Policies, limits, quotas or Namespaces to try on what is stored before they are applied; repeatable
    #[arg(long, value_name = "PATH", help_heading = ADMISSION)]
    pub with: Vec<PathBuf>,

    /// All that the cluster's admission reads, so that what it lacks does not exist. Without a PATH it is audited itself
    #[arg(long, value_name = "PATH", conflicts_with = "cluster", help_heading = ADMISSION)]
    pub snapshot: Vec<PathBuf>,

    #[command(flatten)]
    pub admission: AdmissionFlags,

    #[command(flatten)]
    pub live: LiveFlags,

    /// Read only the objects in this namespace [default: the whole cluster]
    #[arg(long, short, value_parser = NonEmptyStringValueParser::new())]
    #[arg(requires = "cluster", help_heading = READING_A_CLUSTER)]
    pub namespace: Option<String>,

    #[command(flatten)]
    pub secret: SecretFlag,

    /// Let objects pass that cannot be judged; they are still counted
    #[arg(long, help_heading = LEAVING_OUT)]
    pub ignore_unknown: bool,

    /// Paths to leave out, written as in a .gitignore
    #[arg(long, value_name = "PATTERN", help_heading = LEAVING_OUT)]
    pub exclude: Vec<String>,

    /// Kinds to leave out, such as Secret or apps/v1/Deployment
    #[arg(long, value_name = "KINDS", value_delimiter = ',', help_heading = LEAVING_OUT)]
    pub skip_kinds: Vec<String>,

    #[command(flatten)]
    pub baseline: BaselineFlags,

    #[command(flatten)]
    pub settings: SettingsFlags,
}

fn fail_on() -> PossibleValuesParser {
    let operations = Operation::ALL.map(|operation| PossibleValue::new(operation.as_str()).help(meaning(operation)));
    let others = [("any", "each of these"), ("none", "only report, also what cannot be judged")];
    PossibleValuesParser::new(
        operations.into_iter().chain(others.map(|(name, help)| PossibleValue::new(name).help(help))),
    )
}

/// What it is that is refused.
pub fn meaning(operation: Operation) -> &'static str {
    match operation {
        Operation::Create => "a restore or a re-create",
        Operation::Pods => "what its controller creates from it",
        Operation::Spec => "an unrelated edit",
        Operation::Status => "a write to its status",
        Operation::Apply => "a server-side apply",
        Operation::Metadata => "a change of labels or finalizers, so it is stuck",
    }
}

impl Arguments {
    pub fn failing(&self) -> Operations {
        let is_named = |it: &Operation| self.fail_on.iter().any(|name| name == "any" || name == it.as_str());
        Operation::ALL.into_iter().filter(is_named).collect()
    }
}

#[derive(Clone, Copy, Default)]
pub enum Output {
    #[default]
    Grouped,
    Html,
    Shared(Format),
}

impl clap::ValueEnum for Output {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Output>> = LazyLock::new(|| {
            let own = |&format| if format == Format::Human { Output::Grouped } else { Output::Shared(format) };
            Format::value_variants().iter().map(own).chain([Output::Html]).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Grouped => Some(PossibleValue::new("human").help("Findings by rule, the worst first")),
            Self::Html => Some(PossibleValue::new("html").help("One self-contained page, with a chart and a filter")),
            Self::Shared(format) => format.to_possible_value(),
        }
    }
}
