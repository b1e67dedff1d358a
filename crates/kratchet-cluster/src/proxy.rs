//! Chooses the proxy as Go does. ureq's own choice ignores the scheme, and knows no subdomains or address ranges.

use std::env;
use std::net::IpAddr;

use anyhow::Context;
use ureq::Proxy;
use ureq::http::Uri;

/// The kubeconfig's, or else the environment's. A URL may hold a password, so no error shows it.
pub fn choose(named: Option<&str>, server: &Uri) -> anyhow::Result<Option<Proxy>> {
    let Some(url) = named.map(String::from).or_else(|| from_environment(server)) else { return Ok(None) };
    // Go leaves it to a SOCKS proxy to look up the name.
    Proxy::new(&url.replacen("socks5://", "socks5h://", 1)).ok().context("the proxy's URL is malformed").map(Some)
}

pub fn is_loopback(server: &Uri) -> bool {
    host_of(server) == "localhost" || host_of(server).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

fn from_environment(server: &Uri) -> Option<String> {
    let set = |name: &str| env::var(name).ok().filter(|value| !value.is_empty());
    let variable = |name: &str| set(name).or_else(|| set(&name.to_lowercase()));
    let (name, usual_port) =
        if server.scheme_str() == Some("https") { ("HTTPS_PROXY", 443) } else { ("HTTP_PROXY", 80) };
    let (host, port) = (host_of(server), server.port_u16().unwrap_or(usual_port));
    let exceptions = variable("NO_PROXY").unwrap_or_default().to_lowercase();
    let is_direct = is_loopback(server) || exceptions.split(',').any(|entry| covers(entry.trim(), &host, port));
    variable(name).filter(|_| !is_direct)
}

fn host_of(server: &Uri) -> String {
    server.host().unwrap_or_default().trim_matches(['[', ']']).to_lowercase()
}

/// Whether an entry of `NO_PROXY` is for this server.
fn covers(entry: &str, host: &str, port: u16) -> bool {
    let name = entry.strip_suffix(&format!(":{port}")).filter(|_| entry.parse::<IpAddr>().is_err()).unwrap_or(entry);
    let name = name.trim_matches(['[', ']']);
    match (host.parse::<IpAddr>(), name.split_once('/')) {
        _ if entry == "*" => true,
        (Ok(address), Some((network, bits))) => is_in_range(address, network, bits).unwrap_or(false),
        (Ok(address), None) => name.parse() == Ok(address),
        (Err(_), _) => match name.trim_start_matches('*').strip_prefix('.') {
            Some(domain) => host.ends_with(&format!(".{domain}")),
            None => host == name || host.ends_with(&format!(".{name}")),
        },
    }
}

fn is_in_range(address: IpAddr, network: &str, bits: &str) -> Option<bool> {
    let shared_bits = match (address, network.parse().ok()?) {
        (IpAddr::V4(address), IpAddr::V4(network)) => (address.to_bits() ^ network.to_bits()).leading_zeros(),
        (IpAddr::V6(address), IpAddr::V6(network)) => (address.to_bits() ^ network.to_bits()).leading_zeros(),
        _ => return None,
    };
    Some(shared_bits >= bits.parse().ok()?)
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_proxy_has_domains_addresses_ranges_and_ports() {
        for (host, covering, others) in [
            (
                "api.example.com",
                "* example.com .example.com *.example.com api.example.com:443",
                " ample.com .api.example.com example.com:80 10.0.0.0/0",
            ),
            ("10.96.0.1", "10.96.0.1 10.96.0.1:443 10.0.0.0/8 10.96.0.1/32", "0.1 10.97.0.0/16 ::/0 10.0.0.0/x"),
            ("fd00::443", "fd00:0::443 [fd00::443]:443 fd00::/8", "fd00::1 [fd00::443]:80 fe00::/8"),
        ] {
            covering.split(' ').for_each(|entry| assert!(super::covers(entry, host, 443), "{entry}"));
            others.split(' ').for_each(|entry| assert!(!super::covers(entry, host, 443), "{entry}"));
        }
    }
}
