//! Reads schemas from files, the cache folder and servers.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, anyhow, bail};
use ring::digest::{SHA256, digest};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Error};

use super::location::Address;

const LARGEST: u64 = 64 << 20;
const TIME_LIMIT: Duration = Duration::from_secs(30);
const PAUSES_BEFORE_RETRY: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(800)];

pub struct Store {
    cache: Option<PathBuf>,
    agent: OnceLock<Agent>,
    /// The first failure of each server that gave no answer, so that thirty kinds do not each wait for it.
    unreachable: Mutex<FxHashMap<String, String>>,
}

impl Store {
    pub fn new(cache: Option<PathBuf>) -> Self {
        Self { cache, agent: OnceLock::new(), unreachable: Mutex::default() }
    }

    /// `None` if there is nothing at that address.
    pub fn read(&self, address: &Address) -> anyhow::Result<Option<Json>> {
        let parse = |bytes: &[u8]| serde_json::from_slice(bytes).with_context(|| format!("{address} is not JSON"));
        let url = match address {
            Address::Url(url) => url,
            Address::File(path) => {
                return match fs::read(path) {
                    Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
                    bytes => parse(&bytes.with_context(|| format!("cannot read {address}"))?).map(Some),
                };
            }
        };
        // kubeconform names its copies in the same way, so one folder serves both.
        let name: String = digest(&SHA256, url.as_bytes()).as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
        if let Some(copy) = self.cache.as_ref().and_then(|cache| parse(&fs::read(cache.join(&name)).ok()?).ok()) {
            return Ok(Some(copy));
        }
        let Some(bytes) = self.download(address, url)? else { return Ok(None) };
        let document = parse(&bytes)?;
        if let Some(cache) = &self.cache {
            keep(cache, &name, &bytes).with_context(|| format!("cannot write to the cache {}", cache.display()))?;
        }
        Ok(Some(document))
    }

    fn download(&self, address: &Address, url: &str) -> anyhow::Result<Option<Vec<u8>>> {
        let origin = address.origin().context("a schema location gives a malformed URL")?;
        let unreachable = || self.unreachable.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(failure) = unreachable().get(&origin) {
            bail!("{failure}");
        }
        let get =
            || self.agent.get_or_init(agent).get(url).call()?.body_mut().with_config().limit(LARGEST).read_to_vec();
        let mut answer = get();
        for pause in PAUSES_BEFORE_RETRY {
            if matches!(answer, Err(Error::StatusCode(429 | 500..) | Error::Io(_))) {
                thread::sleep(pause);
                answer = get();
            }
        }
        match answer {
            Ok(bytes) => Ok(Some(bytes)),
            Err(Error::StatusCode(404)) => Ok(None),
            Err(Error::StatusCode(status)) => bail!("cannot download {address}: the server answered {status}"),
            Err(Error::BodyExceedsLimit(_)) => bail!("cannot download {address}: it has over {} MiB", LARGEST >> 20),
            Err(error) => {
                let failure = format!("cannot download schemas from {origin}: {error}");
                Err(anyhow!(unreachable().entry(origin).or_insert(failure).clone()))
            }
        }
    }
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
