//! IP addresses as Kubernetes' older fields read them: IPv4 numbers may have leading zeros, and are still decimal.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// An IPv4 address written inside IPv6 (`::ffff:1.2.3.4`) comes back as IPv4, as in Go.
pub fn parse_ip(text: &str) -> Option<IpAddr> {
    parse_as_written(text).map(|address| address.to_canonical())
}

/// The address as written, host bits included, and the length of the prefix.
pub fn parse_cidr(text: &str) -> Option<(IpAddr, u8)> {
    let (address, length) = text.split_once('/')?;
    let (address, length) = (parse_as_written(address)?, parse_decimal(length)?);
    (length <= if address.is_ipv4() { 32 } else { 128 }).then_some((address, length))
}

fn parse_as_written(text: &str) -> Option<IpAddr> {
    let Some((_, last)) = text.rsplit_once(':') else { return parse_v4(text).map(IpAddr::V4) };
    let tail = if last.contains('.') { parse_v4(last)?.to_string() } else { trim_group(last).to_owned() };
    let mut groups: Vec<&str> = text.split(':').map(trim_group).collect();
    groups.pop();
    format!("{}:{tail}", groups.join(":")).parse::<Ipv6Addr>().ok().map(IpAddr::V6)
}

/// An IPv6 group may have any number of leading zeros.
fn trim_group(mut group: &str) -> &str {
    while group.len() > 4
        && let Some(rest) = group.strip_prefix('0')
    {
        group = rest;
    }
    group
}

fn parse_v4(text: &str) -> Option<Ipv4Addr> {
    let mut parts = text.split('.');
    let mut next = || parse_decimal(parts.next()?);
    let address = Ipv4Addr::new(next()?, next()?, next()?, next()?);
    parts.next().is_none().then_some(address)
}

fn parse_decimal(text: &str) -> Option<u8> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leading_zeros_are_decimal() {
        assert_eq!(parse_ip("010.0.0.1"), "10.0.0.1".parse().ok());
        assert_eq!(parse_ip("::ffff:010.0.0.1"), "10.0.0.1".parse().ok());
        assert_eq!(parse_cidr("10.0.0.1/08"), Some(("10.0.0.1".parse().unwrap(), 8)));
    }

    #[test]
    fn refuses_what_is_no_address() {
        for text in ["", "1.2.3", "1.2.3.256", "1.2.3.+4", "fe80::1%eth0", "1.2.3.4/8", ":::"] {
            assert_eq!(parse_ip(text), None, "{text}");
        }
        assert_eq!(parse_cidr("10.0.0.0/33"), None);
    }
}
