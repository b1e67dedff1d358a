//! `kratchet lsp`.

use kratchet_host::Trust;

use crate::Status;
use crate::flags::ClusterFlags;

#[derive(clap::Args)]
pub struct Arguments {
    /// Judge edits as updates of the merge base with this ref
    #[arg(long, value_name = "GIT-REF", default_value = "HEAD")]
    base: String,

    #[command(flatten)]
    cluster: ClusterFlags,

    /// Let kratchet.toml name paths outside the repository. The server still renders and fetches nothing
    #[arg(long)]
    trust: bool,

    /// Many clients pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(Arguments { base, cluster, trust, .. }: &Arguments) -> anyhow::Result<Status> {
    let trust = Trust { trusts_settings: *trust, paths: cluster.paths(), ..Trust::default() };
    let was_shut_down =
        kratchet_lsp::serve(kratchet_lsp::Options { base: base.clone(), cluster: cluster.options(), trust })?;
    Ok(if was_shut_down { Status::Clean } else { Status::Findings })
}
