//! Which server is trusted, and which certificate is shown to it.

use anyhow::{Context, bail, ensure};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use ureq::http::Uri;
use ureq::tls::{Certificate, ClientCert, PrivateKey, RootCerts, TlsConfig};
use ureq::unversioned::transport::{ConnectionDetails, Connector, RustlsConnector, Transport};

use crate::kubeconfig::Cluster;

/// Without an authority in the kubeconfig it trusts what the system trusts.
pub fn config(cluster: &Cluster, identity: Option<ClientCert>) -> anyhow::Result<TlsConfig> {
    let roots = match &cluster.authority {
        _ if cluster.skips_tls_verify => Vec::new(),
        Some(authority) => certificates(&authority.read()?, "certificate authority")?,
        None => rustls_native_certs::load_native_certs().certs,
    };
    let builder = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(provider().into())
        .root_certs(RootCerts::from(for_ureq(&roots)))
        .disable_verification(cluster.skips_tls_verify)
        .client_cert(identity);
    Ok(builder.build())
}

/// ureq would panic at a pair that rustls refuses. The parser's errors quote the key, so they are left out.
pub fn identity(chain: &[u8], key: &[u8]) -> anyhow::Result<ClientCert> {
    const NO_KEY: &str = "the client key is no whole, unencrypted private key in PEM";
    let chain = certificates(chain, "client certificate")?;
    match CertifiedKey::from_der(chain.clone(), PrivateKeyDer::from_pem_slice(key).ok().context(NO_KEY)?, &provider()) {
        Err(error) if error.to_string().contains("UnsupportedCertVersion") => bail!(
            "the client certificate is of X.509 version 1, which kratchet cannot use; \
             take a token or a newer certificate, or go through `kubectl proxy`"
        ),
        pair => pair.context("the client certificate cannot be used with its key")?,
    };
    Ok(ClientCert::new_with_certs(&for_ureq(&chain), PrivateKey::from_pem(key).ok().context(NO_KEY)?))
}

fn certificates(pem: &[u8], role: &str) -> anyhow::Result<Vec<CertificateDer<'static>>> {
    let certificates: Vec<_> = CertificateDer::pem_slice_iter(pem).collect::<Result<_, _>>().unwrap_or_default();
    ensure!(!certificates.is_empty(), "the {role} is no whole certificate in PEM");
    Ok(certificates)
}

fn for_ureq(certificates: &[CertificateDer<'_>]) -> Vec<Certificate<'static>> {
    certificates.iter().map(|der| Certificate::from_der(der).to_owned()).collect()
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds with a C compiler alone")]
fn provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// ureq's TLS, which asks the server for its `tls-server-name` if it has one.
#[derive(Debug)]
pub struct NamingConnector {
    name: Option<Uri>,
    proxy: Option<Uri>,
    tls: RustlsConnector,
}

impl NamingConnector {
    pub fn new(cluster: &Cluster, proxy: Option<Uri>) -> anyhow::Result<Self> {
        let bracketed = |name: &String| if name.contains(':') { format!("[{name}]") } else { name.clone() };
        let name = cluster.tls_server_name.as_ref().map(|name| format!("https://{}", bracketed(name)).parse());
        let name = name.transpose().context("its tls-server-name is malformed")?;
        Ok(Self { name, proxy, tls: RustlsConnector::default() })
    }
}

impl<In: Transport> Connector<In> for NamingConnector {
    type Out = <RustlsConnector as Connector<In>>::Out;

    fn connect(&self, details: &ConnectionDetails, chained: Option<In>) -> Result<Option<Self::Out>, ureq::Error> {
        let is_to_server = details.needs_tls() && self.proxy.as_ref() != Some(details.uri);
        let named = ConnectionDetails {
            uri: self.name.as_ref().filter(|_| is_to_server).unwrap_or(details.uri),
            addrs: details.addrs.clone(),
            current_time: details.current_time.clone(),
            run_connector: details.run_connector.clone(),
            register_shutdown: details.register_shutdown.clone(),
            ..*details
        };
        self.tls.connect(&named, chained)
    }
}
