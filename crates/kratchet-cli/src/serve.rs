//! `kratchet serve`.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use kratchet_host::{Host, Trust};
use kratchet_webhook::Settings;
use kratchet_workspace::packs;

use crate::Status;
use crate::flags::{ClusterFlags, SettingsFlags};
use crate::notices::Told;

#[derive(clap::Args)]
pub struct Arguments {
    /// HOST:PORT, or a port on loopback; 0.0.0.0:8443 is every interface
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8443", value_parser = address)]
    listen: SocketAddr,

    /// The certificate and its chain in PEM, which is read again when it changes
    #[arg(long, value_name = "FILE")]
    tls_cert: PathBuf,

    /// Its private key in PEM
    #[arg(long, value_name = "FILE")]
    tls_key: PathBuf,

    /// Allow every write, with a warning for each cause that would deny it
    #[arg(long)]
    warn_only: bool,

    /// Also log the reviews that have no finding
    #[arg(long)]
    log_all: bool,

    /// How long a client may take for the handshake and the first head, and for each body
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=60))]
    timeout: u64,

    /// How long to go on accepting connections after SIGTERM, while the Service learns that this replica ends
    #[arg(long, value_name = "SECONDS", default_value_t = 0)]
    drain_delay: u16,

    #[command(flatten)]
    cluster: ClusterFlags,

    #[command(flatten)]
    settings: SettingsFlags,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let Arguments { cluster, settings, .. } = arguments;
    let host = Host::new(Trust { paths: [cluster.paths(), settings.paths()].concat(), ..settings.trust() });
    let (mut workspace, mut told) = (settings.open(&host)?, Told::default());
    if workspace.settings.packs.is_empty() {
        workspace.settings.packs.extend(packs::current().map(|pack| pack.name().into()));
    }
    let target = workspace.target(&cluster.options(), None)?;
    ensure!(target.clusters.len() == 1, "a webhook serves one cluster; name one release with --kubernetes-version");
    let known = told.during(|notices| target.installed(notices))?;
    if !told.errors.is_empty() {
        return Ok(Status::Trouble);
    }
    let world = target.worlds(Arc::new(known))?.pop().context("no release to judge for")?;
    let settings = Settings {
        address: arguments.listen,
        certificate: arguments.tls_cert.clone(),
        key: arguments.tls_key.clone(),
        warns_only: arguments.warn_only,
        logs_every_review: arguments.log_all,
        timeout: Duration::from_secs(arguments.timeout),
        drain_delay: Duration::from_secs(arguments.drain_delay.into()),
    };
    kratchet_webhook::serve(world, &settings).map(|()| Status::Clean)
}

fn address(text: &str) -> Result<SocketAddr, String> {
    if let Ok(port) = text.parse::<u16>() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    if text.starts_with(':') && text[1..].parse::<u16>().is_ok() {
        return Err(format!("name the host: 127.0.0.1{text} for loopback, or 0.0.0.0{text} for every interface"));
    }
    let addresses = text.to_socket_addrs().map_err(|error| format!("{error}; write it like 127.0.0.1:8443"))?;
    addresses.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "the host has no address".into())
}
