use std::fs;
use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use kratchet_core::Release;
use kratchet_syntax::read;
use serde_json::Value as Json;
use ureq::http::{Request, Uri};
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

/// A blocking client that keeps its connections, and can be shared between threads.
#[derive(Clone)]
pub struct Client {
    agent: ureq::Agent,
    server: String,
    authorization: String,
}

/// Any answer of the server, also a refusal.
#[derive(Debug)]
pub struct Response {
    pub status: u16,
    /// A body that is not JSON is a string.
    pub body: Json,
    /// The values of the `Warning` headers.
    pub warnings: Vec<String>,
}

impl Client {
    /// Takes the current context, which needs a `certificate-authority` file, a `token` and a server on loopback.
    pub fn from_kubeconfig(path: &Path) -> Result<Self> {
        Self::configured(path).with_context(|| format!("reading {}", path.display()))
    }

    fn configured(path: &Path) -> Result<Self> {
        let config = read::parse(&fs::read_to_string(path)?)?;
        let entry = |kind: &str, name: &str| {
            let found = config.get(&format!("{kind}s")).items().iter().find(|entry| entry.get("name").str() == name);
            found.map(|entry| entry.get(kind)).with_context(|| format!("it has no {kind} named {name:?}"))
        };
        let context = entry("context", config.get("current-context").str())?;
        let (cluster, user) =
            (entry("cluster", context.get("cluster").str())?, entry("user", context.get("user").str())?);
        let server = cluster.get("server").str().trim_end_matches('/');
        // Tests write and delete freely, so a kubeconfig that leads to a real cluster is a mistake.
        ensure!(is_loopback(server), "{server} is not on loopback; the testbed writes only to throwaway servers");
        let token = user.get("token").as_str().context("its user has no token")?;
        let authority =
            cluster.get("certificate-authority").as_str().context("it has no certificate-authority file")?;
        let authority = path.with_file_name(authority);
        let pem = fs::read(&authority).with_context(|| format!("reading {}", authority.display()))?;
        Ok(Self { agent: agent(&pem), server: server.into(), authorization: format!("Bearer {token}") })
    }

    pub fn get(&self, path: &str) -> Result<Response> {
        self.send("GET", path, "application/json", Vec::new())
    }

    pub fn post(&self, path: &str, object: &Json) -> Result<Response> {
        self.send("POST", path, "application/json", serde_json::to_vec(object)?)
    }

    pub fn put(&self, path: &str, object: &Json) -> Result<Response> {
        self.send("PUT", path, "application/json", serde_json::to_vec(object)?)
    }

    /// A JSON merge patch.
    pub fn patch(&self, path: &str, patch: &Json) -> Result<Response> {
        self.send("PATCH", path, "application/merge-patch+json", serde_json::to_vec(patch)?)
    }

    /// Server-side apply. The query must name a `fieldManager`.
    pub fn apply(&self, path: &str, manifest: &Json) -> Result<Response> {
        self.send("PATCH", path, "application/apply-patch+yaml", serde_json::to_vec(manifest)?)
    }

    pub fn delete(&self, path: &str) -> Result<Response> {
        self.send("DELETE", path, "application/json", Vec::new())
    }

    /// The release that the server says it is.
    pub fn release(&self) -> Result<Release> {
        let version = self.get("/version")?.success()?;
        let number = |name: &str| version[name].as_str().unwrap_or_default();
        Ok(number("gitVersion").parse().or_else(|_| format!("{}.{}", number("major"), number("minor")).parse())?)
    }

    /// `path` starts with a slash and may have a query. Only a failure to get any answer is an error.
    pub fn send(&self, method: &str, path: &str, content_type: &str, body: Vec<u8>) -> Result<Response> {
        let request = Request::builder().method(method).uri(format!("{}{path}", self.server));
        let request = request.header("authorization", &self.authorization).header("accept", "application/json");
        let request = request.header("content-type", content_type);
        let sent =
            if body.is_empty() { self.agent.run(request.body(())?) } else { self.agent.run(request.body(body)?) };
        let mut response = sent.with_context(|| format!("{method} {path}"))?;
        let bytes = response.body_mut().with_config().read_to_vec()?;
        let warnings = response.headers().get_all("warning").iter();
        Ok(Response {
            status: response.status().as_u16(),
            body: serde_json::from_slice(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into()),
            warnings: warnings.map(|value| String::from_utf8_lossy(value.as_bytes()).into()).collect(),
        })
    }
}

impl Response {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The server's words for a refusal.
    pub fn message(&self) -> &str {
        self.body["message"].as_str().or(self.body.as_str()).unwrap_or_default()
    }

    /// The body, or the refusal as an error.
    pub fn success(self) -> Result<Json> {
        ensure!(self.is_success(), "the server answered {}: {}", self.status, self.message());
        Ok(self.body)
    }
}

fn is_loopback(server: &str) -> bool {
    let is_local = |host: &str| {
        host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
    };
    server.parse::<Uri>().is_ok_and(|uri| uri.host().is_some_and(is_local))
}

fn agent(pem: &[u8]) -> ureq::Agent {
    let roots =
        parse_pem(pem).filter_map(|item| if let Ok(PemItem::Certificate(root)) = item { Some(root) } else { None });
    #[allow(deprecated, reason = "a test on loopback needs no post-quantum key exchange")]
    let provider = rustls::crypto::ring::default_provider().into();
    let config = ureq::Agent::config_builder()
        .tls_config(
            TlsConfig::builder()
                .unversioned_rustls_crypto_provider(provider)
                .root_certs(RootCerts::from(roots))
                .build(),
        )
        .proxy(None)
        .http_status_as_error(false)
        .max_redirects(0)
        .max_idle_connections(32)
        .max_idle_connections_per_host(32)
        // The server sends a header for each warning.
        .max_response_header_size(1 << 20)
        .input_buffer_size(1 << 20)
        .timeout_global(Some(Duration::from_secs(90)));
    config.build().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_counts_as_a_throwaway_server() {
        for server in ["https://127.0.0.1:6443", "https://localhost", "https://[::1]:6443"] {
            assert!(is_loopback(server), "{server}");
        }
        for server in ["https://192.0.2.1", "https://127.0.0.1.example.com", "https://localhost@example.com", ""] {
            assert!(!is_loopback(server), "{server}");
        }
    }
}
