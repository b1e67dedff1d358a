//! The server's certificate, which follows its files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use rustls::{Error, InconsistentKeys, ServerConfig};

use crate::log;
use crate::metrics::Metrics;

/// Reading by path also follows the symlinks that the kubelet swaps in a mounted Secret, which file watches miss.
const POLL: Duration = Duration::from_millis(250);

/// What the two files held at one moment, or why they could not be read.
type Contents = Result<[Vec<u8>; 2], String>;

#[derive(Debug)]
struct Current(RwLock<Arc<CertifiedKey>>);

impl ResolvesServerCert for Current {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(Arc::clone(&self.0.read().unwrap_or_else(PoisonError::into_inner)))
    }
}

pub struct Certificate {
    files: Files,
    current: Arc<Current>,
    /// The contents that were last loaded or refused.
    tried: Contents,
}

struct Files {
    chain: PathBuf,
    key: PathBuf,
}

impl Certificate {
    pub fn load(chain: &Path, key: &Path, metrics: &Metrics) -> Result<Self> {
        let files = Files { chain: chain.to_owned(), key: key.to_owned() };
        let tried = files.read();
        let current = Arc::new(Current(RwLock::new(files.pair(&tried, metrics)?)));
        Ok(Self { files, current, tried })
    }

    pub fn server_config(&self) -> Result<ServerConfig> {
        let builder = ServerConfig::builder_with_provider(provider().into());
        let builder = builder.with_safe_default_protocol_versions()?.with_no_client_auth();
        let mut config = builder.with_cert_resolver(self.current.clone());
        config.alpn_protocols = vec![b"http/1.1".to_vec()];
        Ok(config)
    }

    /// Never returns. Files that do not make a pair leave the last good certificate in use.
    pub fn follow(mut self, metrics: &Metrics) {
        let mut before = self.tried.clone();
        loop {
            std::thread::sleep(POLL);
            let now = self.files.read();
            // A chain that is still being written can parse without its last certificates, so it has to stand still.
            if now == before && now != self.tried {
                let pair = self.files.pair(&now, metrics);
                metrics.count_reload(pair.is_ok());
                match pair {
                    Ok(pair) => {
                        *self.current.0.write().unwrap_or_else(PoisonError::into_inner) = pair;
                        log::info("certificate reloaded", &[]);
                    }
                    Err(error) => log::warn("certificate kept", &[("error", format!("{error:#}").into())]),
                }
                self.tried = now.clone();
            }
            before = now;
        }
    }
}

impl Files {
    fn read(&self) -> Contents {
        let read = |path: &Path| std::fs::read(path).map_err(|it| format!("cannot read {}: {it}", path.display()));
        Ok([read(&self.chain)?, read(&self.key)?])
    }

    /// The parser's errors quote lines of the file, which may be those of a key, so they are left out.
    fn pair(&self, contents: &Contents, metrics: &Metrics) -> Result<Arc<CertifiedKey>> {
        let [chain, key] = contents.as_ref().map_err(|why| anyhow::Error::msg(why.clone()))?;
        let (chain_name, key_name) = (self.chain.display(), self.key.display());
        let chain: Vec<_> = CertificateDer::pem_slice_iter(chain).collect::<Result<_, _>>().unwrap_or_default();
        let expiry = chain.first().and_then(|leaf| kratchet_builtin::certificate_expiry(leaf));
        let expiry = expiry.with_context(|| format!("{chain_name} holds no whole certificate in PEM"))?;
        let key = PrivateKeyDer::from_pem_slice(key).ok();
        let key = key.with_context(|| format!("{key_name} holds no whole, unencrypted private key in PEM"))?;
        let pair = match CertifiedKey::from_der(chain, key, &provider()) {
            Err(Error::InconsistentKeys(InconsistentKeys::KeyMismatch)) => {
                bail!("{key_name} is not the key of the certificate in {chain_name}")
            }
            other => other.with_context(|| format!("cannot use {chain_name} with {key_name}"))?,
        };
        metrics.certificate_expiry.set(expiry);
        Ok(pair.into())
    }
}

#[allow(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but is the one crypto library that kratchet builds"
)]
fn provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}
