//! The `kratchet` command.

mod audit;
mod check;
mod crds;
mod diff;
mod export;
mod flags;
mod lifted;
mod lsp;
mod manuals;
mod notices;
mod report;
mod roundtrip;
mod rules;
mod serve;
mod snapshot;
mod test;

use std::io::{self, Write};

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The Kubernetes API server's validation, without the API server.
#[derive(Parser)]
#[command(name = "kratchet", version, after_help = EXIT_STATUS, defer = true)]
enum Command {
    /// Would the cluster accept these manifests, as creates or as updates?
    #[command(after_help = "Example: kratchet check deploy/ --base origin/main --kubernetes-version 1.34")]
    Check(Box<check::Arguments>),
    /// Which stored objects are trapped, now or after an upgrade, and what frees them?
    #[command(after_help = "Example: kratchet audit --cluster --kubernetes-version 1.35")]
    Audit(Box<audit::Arguments>),
    /// Saves a cluster's CRDs in a small form to commit, so that CI needs no cluster
    #[command(after_help = "Example: kratchet crds --cluster crds/")]
    Crds(crds::Arguments),
    /// Saves what a cluster's admission reads, with its CRDs and its release, so that CI needs no cluster
    #[command(after_help = "Example: kratchet snapshot --cluster snapshot/")]
    Snapshot(snapshot::Arguments),
    /// Runs suites of API tests for a CRD, a pack or an admission policy, with no API server
    #[command(after_help = "Example: kratchet test api/ --crd config/crd/bases --kubernetes-version 1.30,1.34")]
    Test(Box<test::Arguments>),
    /// Finds values that a Go client cannot write back, since its types change them
    #[command(after_help = "Example: kratchet roundtrip --types api --crd config/crd/bases")]
    Roundtrip(roundtrip::Arguments),
    /// What does this change of a CRD break?
    #[command(after_help = "Example: kratchet diff old/widgets.yaml new/widgets.yaml")]
    Diff(diff::Arguments),
    /// Finds Go code, copied from upstream, that has missed a change there
    #[command(after_help = "Example: kratchet lifted pkg/lifted --upstream kubernetes/kubernetes=../kubernetes")]
    Lifted(lifted::Arguments),
    /// Give the packs' verdicts and defaults as an admission webhook
    ///
    /// Without --pack it serves the current revision of every built-in pack.
    #[command(after_help = "Example: kratchet serve --pack karmada --tls-cert tls.crt --tls-key tls.key")]
    Serve(Box<serve::Arguments>),
    /// Writes a pack's CEL rules, with their ratcheting, as ValidatingAdmissionPolicies and their bindings
    ///
    /// What a policy cannot have is named on standard error, and the exit status is then 1.
    #[command(after_help = "Example: kratchet export pack.yaml --crd crds/ --kubernetes-version 1.34 > policies.yaml")]
    Export(export::Arguments),
    /// Findings, fixes, completion and hover in an editor: the language server, on standard input and output
    ///
    /// Paths lead from the nearest folder above the edited file that has kratchet.toml or .git.
    #[command(after_help = "Example: kratchet lsp --base origin/main --kubernetes-version 1.34")]
    Lsp(lsp::Arguments),
    /// Which rules exist, since when, and with which ratcheting policy?
    #[command(after_help = "Example: kratchet rules --output jsonl")]
    Rules(rules::ListArguments),
    /// What does one rule ask, and when is a failure forgiven?
    #[command(after_help = "Example: kratchet explain workload-selector-immutable")]
    Explain(rules::ExplainArguments),
    /// Prints the script that completes kratchet's commands in a shell
    #[command(after_help = "Example: kratchet completions bash")]
    Completions(manuals::CompletionsArguments),
    /// Writes a man page for each command
    #[command(after_help = "Example: kratchet man ~/.local/share/man/man1")]
    Man(manuals::ManArguments),
}

const EXIT_STATUS: &str =
    "Exit status: 0 nothing found; 1 a denial, an unknown or a finding; 2 the command could not run.";

/// How a command ended; the worst of its parts counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    #[default]
    Clean = 0,
    Findings = 1,
    Trouble = 2,
}

impl Status {
    fn exit(self) -> ! {
        let _ = io::stdout().flush();
        kratchet_host::interrupt::exit(self as i32)
    }

    /// `errors` are about input that could not be read.
    fn of(has_findings: bool, errors: &[anyhow::Error]) -> Self {
        match (has_findings, errors) {
            (_, [_, ..]) => Self::Trouble,
            (true, []) => Self::Findings,
            (false, []) => Self::Clean,
        }
    }
}

fn main() {
    let command = Command::parse();
    // The webhook drains on Ctrl-C, and the language server leaves nothing behind.
    if !matches!(command, Command::Serve(_) | Command::Lsp(_)) {
        kratchet_host::interrupt::watch(|| notices::tell("error", "interrupted, so the report is incomplete"));
    }
    let result = match command {
        Command::Check(arguments) => check::run(&arguments),
        Command::Audit(arguments) => audit::run(&arguments),
        Command::Crds(arguments) => crds::run(&arguments),
        Command::Snapshot(arguments) => snapshot::run(&arguments),
        Command::Test(arguments) => test::run(&arguments),
        Command::Roundtrip(arguments) => roundtrip::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Lifted(arguments) => lifted::run(&arguments),
        Command::Serve(arguments) => serve::run(&arguments),
        Command::Export(arguments) => export::run(&arguments),
        Command::Lsp(arguments) => lsp::run(&arguments),
        Command::Rules(arguments) => rules::list(&arguments),
        Command::Explain(arguments) => rules::explain(&arguments),
        Command::Completions(arguments) => manuals::completions(&arguments),
        Command::Man(arguments) => manuals::man(&arguments),
    };
    let status = result.unwrap_or_else(|error| {
        notices::tell_failure(&error);
        Status::Trouble
    });
    status.exit()
}
