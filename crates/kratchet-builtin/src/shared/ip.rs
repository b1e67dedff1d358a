//! IP addresses, CIDR ranges and port numbers.
//!
//! Old fields take loose spellings until a gate refuses them; new fields take only the canonical one.

use std::fmt::{self, Display};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use kratchet_catalog::gates::StrictIPCIDRValidation;
use kratchet_core::formats::PORT_NAME;
use kratchet_core::net::{parse_cidr, parse_ip};
use kratchet_core::{Cursor, Rule};

kratchet_core::rules! {
    /// An IP address has no leading zeros and is no IPv4 address inside IPv6; a CIDR range also has no host bits.
    pub STRICT_IP = "strict-ip".with_gate(&StrictIPCIDRValidation);
    /// An IP address or CIDR range in a list is valid, and spelled strictly where `strict-ip` holds.
    pub LISTED_IP = "listed-ip".since(33).forgive(InOldList).loosens();
    /// An IP address or CIDR range is spelled in the one way that all programs read alike.
    IP_SPELLING = "ip-spelling".since(33).warning();
}

pub const PROTOCOLS: &[&str] = &["TCP", "UDP", "SCTP"];

const NO_ADDRESS: &str = "must be an IP address, like 10.0.0.1 or 2001:db8::1";
const NO_RANGE: &str = "must be a CIDR range, like 10.0.0.0/24 or 2001:db8::/64";

pub fn port_number(port: Cursor) -> bool {
    port.in_range(1..=65535)
}

/// A port given by its number or by its name.
pub fn port_number_or_name(port: Cursor) -> bool {
    if port.value().as_str().is_some() { port.check(&PORT_NAME) } else { port_number(port) }
}

/// An address in an old field, never forgiven.
pub fn legacy_ip(address: Cursor) {
    if lenient_ip(address) {
        address.rule(&STRICT_IP, unambiguous_ip);
    }
}

/// A range in an old field, never forgiven.
pub fn legacy_cidr(range: Cursor) {
    if lenient_cidr(range) {
        range.rule(&STRICT_IP, unambiguous_cidr);
    }
}

/// An address in an old field, under a rule such as [`LISTED_IP`]. Where that does not hold, nothing is forgiven.
pub fn ratcheted_ip(address: Cursor, rule: &'static Rule) {
    ratcheted(address, rule, lenient_ip, unambiguous_ip);
}

/// Like [`ratcheted_ip`], for a range.
pub fn ratcheted_cidr(range: Cursor, rule: &'static Rule) {
    ratcheted(range, rule, lenient_cidr, unambiguous_cidr);
}

fn ratcheted(place: Cursor, rule: &'static Rule, parses: fn(Cursor) -> bool, unambiguous: fn(Cursor)) {
    place.forgiving(rule, |it| {
        if parses(it) && it.holds(&STRICT_IP) {
            unambiguous(it);
        }
    });
}

/// An address to which traffic from other machines can be sent.
pub fn routable_ip(address: Cursor) {
    let Some(parsed) = parse_ip(address.str()) else { return address.invalid(NO_ADDRESS) };
    let is_link_local = match parsed {
        IpAddr::V4(v4) => v4.is_link_local() || matches!(v4.octets(), [224, 0, 0, _]),
        IpAddr::V6(v6) => v6.is_unicast_link_local() || v6.segments()[0] & 0xff0f == 0xff02,
    };
    if parsed.is_unspecified() || parsed.is_loopback() || is_link_local {
        address.invalid("must be reachable from other machines: no unspecified, loopback or link-local address");
    }
}

/// An address in a new field.
pub fn canonical_ip(address: Cursor) {
    match parse_ip(address.str()) {
        Some(parsed) => spelled_as(address, parsed),
        None => address.invalid(NO_ADDRESS),
    }
}

/// A range in a new field.
pub fn canonical_cidr(range: Cursor) {
    match Network::parse(range.str()) {
        Some(network) => spelled_as(range, network),
        None => range.invalid(NO_RANGE),
    }
}

/// An address with the length of its network's prefix, like `10.0.0.5/24`, in a new field.
pub fn interface_address(place: Cursor) {
    match parse_cidr(place.str()) {
        Some((address, length)) => spelled_as(place, Network::unmapped(address, length)),
        None => place.invalid("must be an IP address with a prefix length, like 10.0.0.5/24 or 2001:db8::5/64"),
    }
}

/// Warns of an address that is valid in an old field, but not canonical.
pub fn warn_of_odd_ip(address: Cursor) {
    address.rule(&IP_SPELLING, ip_spelling);
}

/// Warns of a range that is valid in an old field, but not canonical.
pub fn warn_of_odd_cidr(range: Cursor) {
    range.rule(&IP_SPELLING, cidr_spelling);
}

/// Like [`warn_of_odd_ip`], under the caller's rule.
pub fn ip_spelling(address: Cursor) {
    warn_unless_spelled_as(address, parse_ip(address.str()));
}

/// Like [`warn_of_odd_cidr`], under the caller's rule.
pub fn cidr_spelling(range: Cursor) {
    warn_unless_spelled_as(range, Network::parse(range.str()));
}

fn warn_unless_spelled_as(place: Cursor, canonical: Option<impl Display>) {
    if let Some(canonical) = canonical.filter(|canonical| place.is_clean() && !displays_as(canonical, place.str())) {
        place.warn(format_args!("should be written as \"{canonical}\", which all programs read alike"));
    }
}

fn spelled_as(place: Cursor, canonical: impl Display) {
    if !displays_as(&canonical, place.str()) {
        place.invalid(format_args!("must be written as \"{canonical}\""));
    }
}

fn displays_as(value: &impl Display, text: &str) -> bool {
    struct Rest<'a>(&'a str);
    impl fmt::Write for Rest<'_> {
        fn write_str(&mut self, part: &str) -> fmt::Result {
            self.0 = self.0.strip_prefix(part).ok_or(fmt::Error)?;
            Ok(())
        }
    }
    let mut rest = Rest(text);
    fmt::write(&mut rest, format_args!("{value}")).is_ok() && rest.0.is_empty()
}

/// An address in any spelling, whatever the gates say. Tells whether it passed.
pub fn lenient_ip(address: Cursor) -> bool {
    parse_ip(address.str()).ok_or_else(|| address.invalid(NO_ADDRESS)).is_ok()
}

fn lenient_cidr(range: Cursor) -> bool {
    parse_cidr(range.str()).ok_or_else(|| range.invalid(NO_RANGE)).is_ok()
}

fn unambiguous_ip(address: Cursor) {
    if let (None, Some(meant)) = (parse_strictly(address.str()), parse_ip(address.str())) {
        address.invalid(format_args!("must have no leading zeros and no IPv4 inside IPv6: write \"{meant}\""));
    }
}

fn unambiguous_cidr(range: Cursor) {
    let (Some((address, length)), Some(meant)) = (range.str().split_once('/'), Network::parse(range.str())) else {
        return;
    };
    match parse_strictly(address).filter(|_| length == "0" || !length.starts_with('0')) {
        None => range.invalid(format_args!("must have no leading zeros and no IPv4 inside IPv6: write \"{meant}\"")),
        Some(address) if address != meant.address => {
            range.invalid(format_args!("must have no bits set after the prefix, as in \"{meant}\""));
        }
        Some(_) => {}
    }
}

fn parse_strictly(text: &str) -> Option<IpAddr> {
    text.parse().ok().filter(|address: &IpAddr| address.to_canonical() == *address)
}

/// A CIDR range without host bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Network {
    pub address: IpAddr,
    pub length: u8,
}

impl Network {
    /// Reads loose spellings too. A range of IPv4 addresses inside IPv6 comes back as IPv4.
    pub fn parse(text: &str) -> Option<Self> {
        let (address, length) = parse_cidr(text)?;
        Some(Self::unmapped(masked(address, length), length))
    }

    pub fn contains(self, address: IpAddr) -> bool {
        masked(address, self.length) == self.address
    }

    fn unmapped(written: IpAddr, length: u8) -> Self {
        let address = written.to_canonical();
        Self { address, length: if address == written { length } else { length.saturating_sub(96) } }
    }
}

impl Display for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.address, self.length)
    }
}

fn masked(address: IpAddr, length: u8) -> IpAddr {
    match address {
        IpAddr::V4(address) => Ipv4Addr::from(address.to_bits() & !u32::MAX.unbounded_shr(length.into())).into(),
        IpAddr::V6(address) => Ipv6Addr::from(address.to_bits() & !u128::MAX.unbounded_shr(length.into())).into(),
    }
}
