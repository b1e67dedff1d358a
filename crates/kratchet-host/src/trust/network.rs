//! The hosts that may be asked.

use std::fmt;
use std::net::IpAddr;

use kratchet_workspace::settings::Remote;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Network {
    #[default]
    Closed,
    Open,
    /// Each is `HOST` or `HOST:PORT`, in lower case.
    Hosts(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Endpoint {
    pub host: String,
    pub port: u16,
}

impl From<&Remote> for Network {
    fn from(remote: &Remote) -> Self {
        match remote {
            Remote::Anywhere(true) => Self::Open,
            Remote::Hosts(hosts) if !hosts.is_empty() => {
                Self::Hosts(hosts.iter().map(|host| host.to_ascii_lowercase()).collect())
            }
            _ => Self::Closed,
        }
    }
}

impl Network {
    pub fn reaches(&self, endpoint: &Endpoint) -> bool {
        *self == Self::Open || self.names(endpoint)
    }

    /// Only such a host gets the user's login.
    pub fn names(&self, endpoint: &Endpoint) -> bool {
        matches!(self, Self::Hosts(hosts) if hosts.contains(&endpoint.host) || hosts.contains(&endpoint.to_string()))
    }
}

impl Endpoint {
    /// Go asks such a host directly, whatever proxy it is given.
    pub fn is_loopback(&self) -> bool {
        let address = self.host.trim_matches(['[', ']']).parse::<IpAddr>();
        self.host == "localhost" || address.is_ok_and(|it| it.to_canonical().is_loopback())
    }

    /// Of a URL, of git's `USER@HOST:PATH`, or of `HOST/PATH`. `None` where two programs might disagree on the host.
    pub fn of(address: &str) -> Option<Self> {
        let (scheme, rest) = address.split_once("://").unwrap_or(("", address));
        let authority = rest.split(['/', '?', '#']).next()?;
        let (user, place) = authority.rsplit_once('@').unwrap_or(("", authority));
        let (host, port) = place.rsplit_once(':').filter(|_| !place.ends_with(']')).unwrap_or((place, ""));
        let port = match (scheme.to_ascii_lowercase().trim_start_matches("git::"), port) {
            ("", _) if !user.is_empty() => 22,
            ("", port) => port.parse().unwrap_or(443),
            ("http", "") => 80,
            ("https" | "oci", "") => 443,
            ("ssh", "") => 22,
            ("http" | "https" | "oci" | "ssh", port) => port.parse().ok()?,
            _ => return None,
        };
        let is_plain = |it: char| it.is_ascii_alphanumeric() || ".-_[:]".contains(it);
        let is_clear = !host.is_empty() && host.chars().all(is_plain) && !user.contains('\\');
        is_clear.then(|| Self { host: host.to_ascii_lowercase(), port })
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.host, self.port)
    }
}

/// An address without its login and query, where a token may stand.
pub fn shown(address: &str) -> String {
    let address = address.split(['?', '\n']).next().unwrap_or_default();
    match address.split_once("://") {
        Some((scheme, rest)) => {
            let authority = rest.split('/').next().unwrap_or_default();
            format!("{scheme}://{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..])
        }
        None => address.to_owned(),
    }
}
