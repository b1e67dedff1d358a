//! Reads schemas from the cache folder and from servers.

use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, anyhow, bail, ensure};
use ring::digest::{SHA256, digest};
use rustc_hash::FxHashMap;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Error};

use crate::lock;
use crate::trust::{Endpoint, Grants, Network, shown};

const LARGEST: u64 = 64 << 20;
const TIME_LIMIT: Duration = Duration::from_secs(30);
const PAUSES_BEFORE_RETRY: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(800)];
const MOST_REDIRECTS: u32 = 10;

#[derive(Default)]
pub struct Downloads {
    agent: OnceLock<Agent>,
    /// The first failure of each server that gave no answer, so that thirty kinds do not each wait for it.
    unreachable: Mutex<FxHashMap<Endpoint, String>>,
}

impl Downloads {
    /// `None` if there is nothing at that address.
    pub fn get(&self, url: &str, grants: &Grants) -> anyhow::Result<Option<Vec<u8>>> {
        let server = Endpoint::of(url).context("a schema location gives a malformed URL")?;
        ensure!(!grants.only_reads, "the language server does not download {}", shown(url));
        let (network, is_named) = (grants.network(), grants.is_schema_server(&server));
        ensure!(is_named || network.reaches(&server), "cannot download {} without --allow-remote", shown(url));

        // kubeconform names its copies in the same way, so one folder serves both.
        let name: String = digest(&SHA256, url.as_bytes()).as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
        let cache = grants.schema_cache();
        if let Some(copy) = cache.as_ref().and_then(|cache| fs::read(cache.join(&name)).ok()).filter(|it| is_json(it)) {
            return Ok(Some(copy));
        }
        // A redirect could lead past a list of hosts.
        let redirects = if is_named || network == Network::Open { MOST_REDIRECTS } else { 0 };
        let answer = self.download(url, server, redirects)?;
        if let Some((cache, bytes)) = cache.zip(answer.as_ref().filter(|it| is_json(it))) {
            keep(&cache, &name, bytes).with_context(|| format!("cannot write to the cache {}", cache.display()))?;
        }
        Ok(answer)
    }

    fn download(&self, url: &str, server: Endpoint, redirects: u32) -> anyhow::Result<Option<Vec<u8>>> {
        if let Some(failure) = lock(&self.unreachable).get(&server) {
            bail!("{failure}");
        }
        let get = || {
            let mut response =
                self.agent.get_or_init(agent).get(url).config().max_redirects(redirects).build().call()?;
            if response.status().is_redirection() {
                return Err(Error::StatusCode(response.status().as_u16()));
            }
            response.body_mut().with_config().limit(LARGEST).read_to_vec()
        };
        let mut answer = get();
        for pause in PAUSES_BEFORE_RETRY {
            if matches!(answer, Err(Error::StatusCode(429 | 500..) | Error::Io(_))) {
                thread::sleep(pause);
                answer = get();
            }
        }
        let address = shown(url);
        match answer {
            Ok(bytes) => Ok(Some(bytes)),
            Err(Error::StatusCode(404)) => Ok(None),
            Err(Error::StatusCode(status)) => bail!("cannot download {address}: the server answered {status}"),
            Err(Error::BodyExceedsLimit(_)) => bail!("cannot download {address}: it has over {} MiB", LARGEST >> 20),
            Err(error) => {
                let origin = address.split('/').take(3).collect::<Vec<_>>().join("/");
                let failure = format!("cannot download schemas from {origin}: {error}");
                Err(anyhow!(lock(&self.unreachable).entry(server).or_insert(failure).clone()))
            }
        }
    }
}

fn is_json(bytes: &[u8]) -> bool {
    serde_json::from_slice::<serde::de::IgnoredAny>(bytes).is_ok()
}

/// It trusts what the system trusts, and heeds `SSL_CERT_FILE` and `HTTPS_PROXY`.
fn agent() -> Agent {
    let system = rustls_native_certs::load_native_certs().certs;
    let roots = RootCerts::from(system.iter().map(|root| Certificate::from_der(root).to_owned()));
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds with a C compiler alone")]
    let provider = rustls::crypto::ring::default_provider().into();
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider).root_certs(roots).build();
    Agent::config_builder().tls_config(tls).timeout_global(Some(TIME_LIMIT)).build().into()
}

/// Another run that shares the folder sees the whole file or none.
fn keep(cache: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(cache)?;
    let mut copy = tempfile::Builder::new().make_in(cache, |path| fs::File::create_new(path))?;
    copy.write_all(bytes)?;
    copy.persist(cache.join(name))?;
    Ok(())
}
