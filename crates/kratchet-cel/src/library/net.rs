//! IP addresses and CIDR ranges. Unlike in older API fields, leading zeros are refused.

use std::net::IpAddr::{self, V4, V6};
use std::net::{Ipv4Addr, Ipv6Addr};

use super::{Body, Cost, Function, function, to_text};
use crate::environment::Feature;
use crate::value::Val::{Bool, Cidr, Int, Ip, Str};
use crate::value::{Fault, Outcome, Run};

const TEST: &str = "ip.() bool";
const PARSE: Cost = Cost::Scan { since: 0 };

const CONTAINS_IP: Body = body!(_,
    [Cidr(range, length), Ip(it)] => Bool(contains((range, length), it)),
    [Cidr(range, length), Str(text)] => Bool(contains((range, length), parse_ip(text)?)),
);
const CONTAINS_CIDR: Body = body!(run,
    [Cidr(range, length), Cidr(it, its_length)] => Bool(covers(run, (range, length), (it, its_length))),
    [Cidr(range, length), Str(text)] => Bool(covers(run, (range, length), parse_cidr(text)?)),
);

const fn net(name: &'static str, signatures: &'static str, body: Body) -> Function {
    function(name, signatures, body).needs(Feature::ADDRESSES)
}

pub(super) static FUNCTIONS: &[Function] = &[
    net("isIP", "(string) bool", body!(_, [Str(text)] => Bool(parse_ip(text).is_ok()))).costs(PARSE),
    net("ip", "(string) ip", body!(_, [Str(text)] => Ip(parse_ip(text)?))).costs(PARSE),
    net("ip.isCanonical", "(string) bool", body!(_, [Str(text)] => Bool(parse_ip(text)?.to_string() == text)))
        .costs(Cost::ScanTwice),
    net("family", "ip.() int", body!(_, [Ip(V4(_))] => Int(4), [Ip(V6(_))] => Int(6))),
    net("isUnspecified", TEST, body!(_, [Ip(it)] => Bool(it.is_unspecified()))),
    net("isLoopback", TEST, body!(_, [Ip(it)] => Bool(it.is_loopback()))),
    net("isLinkLocalUnicast", TEST, body!(_, [Ip(it)] => Bool(is_link_local(it)))),
    net(
        "isLinkLocalMulticast",
        TEST,
        body!(_,
            [Ip(V4(it))] => Bool(it.octets().starts_with(&[224, 0, 0])),
            [Ip(V6(it))] => Bool(it.segments()[0] & 0xff0f == 0xff02),
        ),
    ),
    net("isGlobalUnicast", TEST, body!(_, [Ip(it)] => Bool(is_global_unicast(it)))),
    net("isCIDR", "(string) bool", body!(_, [Str(text)] => Bool(parse_cidr(text).is_ok()))).costs(PARSE),
    net("cidr", "(string) cidr", body!(_, [Str(text)] => parse_cidr(text).map(|it| Cidr(it.0, it.1))?)).costs(PARSE),
    net("ip", "cidr.() ip", body!(_, [Cidr(it, _)] => Ip(it))),
    net("prefixLength", "cidr.() int", body!(_, [Cidr(_, length)] => Int(length.into()))),
    net("masked", "cidr.() cidr", body!(_, [Cidr(it, length)] => Cidr(masked(it, length), length))),
    net("containsIP", "cidr.(string) bool", CONTAINS_IP).costs(Cost::Within { is_range: false, is_text: true }),
    net("containsIP", "cidr.(ip) bool", CONTAINS_IP).costs(Cost::Within { is_range: false, is_text: false }),
    net("containsCIDR", "cidr.(string) bool", CONTAINS_CIDR).costs(Cost::Within { is_range: true, is_text: true }),
    net("containsCIDR", "cidr.(cidr) bool", CONTAINS_CIDR).costs(Cost::Within { is_range: true, is_text: false }),
    net("string", "(ip) string; (cidr) string", body!(run, [it @ (Ip(_) | Cidr(..))] => run.string(&to_text(it)?)?)),
];

fn parse_ip<'a>(text: &str) -> Outcome<'a, IpAddr> {
    let address = text.parse().ok().filter(|address: &IpAddr| address.to_canonical() == *address);
    address.ok_or(Fault::Failed("the string is no IP address, or has a zone, leading zeros or IPv4 inside IPv6"))
}

fn parse_cidr<'a>(text: &str) -> Outcome<'a, (IpAddr, u8)> {
    let parsed = text.split_once('/').and_then(|(address, digits)| {
        let (address, length) = (parse_ip(address).ok()?, digits.parse::<u8>().ok()?);
        let is_plain = digits == "0" || !digits.starts_with(['0', '+']);
        (is_plain && length <= if address.is_ipv4() { 32 } else { 128 }).then_some((address, length))
    });
    parsed.ok_or(Fault::Failed("the string is no CIDR range such as 10.0.0.0/8"))
}

fn masked(address: IpAddr, length: u8) -> IpAddr {
    match address {
        V4(it) => V4(it & !Ipv4Addr::from_bits(u32::MAX.unbounded_shr(length.into()))),
        V6(it) => V6(it & !Ipv6Addr::from_bits(u128::MAX.unbounded_shr(length.into()))),
    }
}

fn contains((range, length): (IpAddr, u8), address: IpAddr) -> bool {
    masked(range, length) == masked(address, length)
}

/// Older servers see only the ranges that start where the outer one does.
fn covers(run: &Run<'_>, range: (IpAddr, u8), (address, length): (IpAddr, u8)) -> bool {
    range.1 <= length && if run.server < 33 { masked(range.0, range.1) == address } else { contains(range, address) }
}

fn is_link_local(address: IpAddr) -> bool {
    match address {
        V4(it) => it.is_link_local(),
        V6(it) => it.is_unicast_link_local(),
    }
}

fn is_global_unicast(it: IpAddr) -> bool {
    !(it.is_unspecified() || it.is_loopback() || it.is_multicast() || is_link_local(it) || it == Ipv4Addr::BROADCAST)
}
