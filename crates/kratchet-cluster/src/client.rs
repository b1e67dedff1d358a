//! Prepares a request for one server, with credentials that are still good.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, bail};
use ureq::http::Uri;
use ureq::typestate::WithoutBody;
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{ConnectProxyConnector, Connector, SocksConnector, TcpConnector};
use ureq::{Agent, Proxy, RequestBuilder};

use crate::connection::CONCURRENCY;
use crate::credentials::{Credentials, token_from_file};
use crate::kubeconfig::{Cluster, User};
use crate::proxy;
use crate::tls::{self, NamingConnector};

/// A longer timeout is none, and would overflow the clock.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);

pub struct Client {
    /// The host and port.
    pub server: String,
    /// What each path is added to. It has a path of its own behind a gateway such as Rancher.
    root: String,
    route: Route,
    user: User,
    login: Mutex<Login>,
}

struct Route {
    cluster: Cluster,
    proxy: Option<Proxy>,
    timeout: Duration,
}

/// A connection keeps the certificate that it was opened with, so new credentials get a new agent.
struct Login {
    credentials: Credentials,
    agent: Agent,
}

impl Client {
    pub fn new(cluster: Cluster, user: User, timeout: Duration) -> anyhow::Result<Self> {
        let url: Uri = cluster.server.parse().context("its server is no URL")?;
        let server = url.authority().and_then(|it| it.as_str().rsplit('@').next()).unwrap_or_default().to_owned();
        let Some(scheme @ ("https" | "http")) = url.scheme_str() else {
            bail!("the server {server} must start with https:// or http://");
        };
        let root = format!("{scheme}://{server}{}", url.path().trim_end_matches('/'));
        let proxy = proxy::choose(cluster.proxy_url.as_deref(), &url)?;
        // Credentials do not cross a network in the clear.
        let is_private = scheme == "https" || (proxy::is_loopback(&url) && proxy.is_none());
        let user = if is_private { user } else { User::default() };
        let route = Route { cluster, proxy, timeout };
        let login = Mutex::new(route.log_in(&user)?);
        Ok(Self { server, root, route, user, login })
    }

    /// It fails if a credential plugin has to run again, and fails.
    pub fn get(&self, path: &str) -> anyhow::Result<RequestBuilder<WithoutBody>> {
        let mut login = self.login.lock().unwrap_or_else(PoisonError::into_inner);
        if login.credentials.are_expiring() {
            *login = self.route.log_in(&self.user)?;
        }
        // While the file is being replaced, the last token stays in use.
        if let Ok(Some(token)) = token_from_file(&self.user) {
            login.credentials.authorization = Some(token);
        }
        let mut request = login.agent.get(format!("{}{path}", self.root));
        if let Some(authorization) = &login.credentials.authorization {
            request = request.header("authorization", authorization);
        }
        Ok(self.user.impersonation.iter().fold(request, |request, (name, value)| request.header(name, value)))
    }
}

impl Route {
    fn log_in(&self, user: &User) -> anyhow::Result<Login> {
        let credentials = Credentials::of(user, &self.cluster)?;
        let config = Agent::config_builder()
            .tls_config(tls::config(&self.cluster, credentials.identity.clone())?)
            .proxy(self.proxy.clone())
            .timeout_global(Some(self.timeout).filter(|timeout| *timeout <= LONGEST_TIMEOUT))
            .user_agent(concat!("kratchet/", env!("CARGO_PKG_VERSION")))
            .accept("application/json")
            .accept_encoding(if self.cluster.disables_compression { "identity" } else { "gzip" })
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections_per_host(CONCURRENCY);
        let connector = SocksConnector::default()
            .chain(ConnectProxyConnector::default())
            .chain(TcpConnector::default())
            .chain(NamingConnector::new(&self.cluster, self.proxy.as_ref().map(|proxy| proxy.uri().clone()))?);
        Ok(Login { credentials, agent: Agent::with_parts(config.build(), connector, DefaultResolver::default()) })
    }
}
