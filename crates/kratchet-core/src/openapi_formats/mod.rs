//! The string formats that a CRD's schema can name, which CEL shares.

mod email;
mod numbers;
mod time;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
pub use time::{parse_date, parse_date_time, parse_duration, parse_go_duration};

use crate::url::Url;
use crate::{Format, formats, net};

pub static URI: Format =
    Format { description: "an absolute URI or an absolute path", test: |text| Url::parse_request(text).is_ok() };
pub static UUID: Format = Format { description: "a UUID", test: |text| numbers::is_uuid(text, None) };
pub static BYTE: Format = Format { description: "base64 with padding, and not empty", test: is_base64 };
pub static DATE: Format = Format { description: "a date such as 2024-12-31", test: |text| parse_date(text).is_some() };
pub static DATE_TIME: Format = Format { description: "a time such as 2024-12-31T23:59:00Z", test: time::is_date_time };

/// By name without dashes.
static FORMATS: [(&str, &Format); 26] = [
    ("bsonobjectid", &format("24 hexadecimal digits", |text| numbers::is_hex(text, 24))),
    ("byte", &BYTE),
    ("cidr", &format("an IP address with a prefix length, such as 10.0.0.0/8", |text| net::parse_cidr(text).is_some())),
    ("creditcard", &format("a credit card number", numbers::is_credit_card)),
    ("date", &DATE),
    ("datetime", &DATE_TIME),
    ("duration", &format("a duration such as 1h30m or 3 days", |text| parse_duration(text).is_some())),
    ("email", &format("an e-mail address", email::is_address)),
    ("hexcolor", &format("a colour such as #ff0080", numbers::is_hex_colour)),
    ("hostname", &format("a host name such as www.example.com", is_hostname)),
    ("ipv4", &format("an IPv4 address", |text| text.contains('.') && net::parse_ip(text).is_some())),
    ("ipv6", &format("an IPv6 address", |text| text.parse::<std::net::Ipv6Addr>().is_ok())),
    ("isbn", &format("an ISBN", |text| numbers::is_isbn10(text) || numbers::is_isbn13(text))),
    ("isbn10", &format("an ISBN of 10 digits", numbers::is_isbn10)),
    ("isbn13", &format("an ISBN of 13 digits", numbers::is_isbn13)),
    ("k8slongname", &formats::DNS_SUBDOMAIN),
    ("k8sshortname", &formats::DNS_LABEL),
    ("mac", &format("a MAC address such as 00:00:5e:00:53:01", numbers::is_mac)),
    ("password", &format("a string", |_| true)),
    ("rgbcolor", &format("a colour such as rgb(255,0,128)", numbers::is_rgb_colour)),
    ("ssn", &format("a social security number such as 123-45-6789", numbers::is_social_security_number)),
    ("uri", &URI),
    ("uuid", &UUID),
    ("uuid3", &format("a UUID of version 3", |text| numbers::is_uuid(text, Some(b'3')))),
    ("uuid4", &format("a UUID of version 4", |text| numbers::is_uuid(text, Some(b'4')))),
    ("uuid5", &format("a UUID of version 5", |text| numbers::is_uuid(text, Some(b'5')))),
];

const fn format(description: &'static str, test: fn(&str) -> bool) -> Format {
    Format { description, test }
}

/// Dashes in the name do not count. The server ignores a format that it does not know.
pub fn named(name: &str) -> Option<&'static Format> {
    let letters = name.bytes().filter(|byte| *byte != b'-');
    FORMATS.iter().find(|(known, _)| letters.clone().eq(known.bytes())).map(|(_, format)| *format)
}

/// A `byte` string as CEL sees it. The server decodes with the URL alphabet, though it validates with the standard one.
pub fn parse_bytes(text: &str) -> Option<Vec<u8>> {
    const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    const DECODER: GeneralPurpose = GeneralPurpose::new(&base64::alphabet::URL_SAFE, LENIENT);
    DECODER.decode(text).or_else(|_| DECODER.decode(text.replace(['\r', '\n'], ""))).ok()
}

fn is_base64(text: &str) -> bool {
    let digits = text.strip_suffix("==").or_else(|| text.strip_suffix('=')).unwrap_or(text);
    !text.is_empty()
        && text.len().is_multiple_of(4)
        && digits.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/'))
}

/// Looser and stricter than DNS: symbols count as letters, and a name without dots may have a dash only in second place.
fn is_hostname(text: &str) -> bool {
    let is_plain = |character: char| character.is_ascii_digit() || character.is_alphabetic() || is_symbol(character);
    let is_label = |label: &str| {
        label.starts_with(is_plain) && label.ends_with(is_plain) && label.chars().all(|it| it == '-' || is_plain(it))
    };
    let has_shape = match text.rsplit_once('.') {
        Some((labels, top)) => {
            labels.split('.').all(is_label) && top.chars().count() > 1 && top.chars().all(char::is_alphabetic)
        }
        None => !text.is_empty() && text.chars().enumerate().all(|(index, it)| is_plain(it) || (index, it) == (1, '-')),
    };
    has_shape && text.len() <= 255 && text.split('.').all(|label| label.len() <= 63)
}

/// Exact for Latin-1; beyond it, the main blocks of Unicode's symbols.
fn is_symbol(character: char) -> bool {
    "$+<=>^`|~¢£¤¥¦¨©¬®¯°±´¸×÷".contains(character)
        || matches!(character, '₠'..='⃀' | '℀'..='⅏' | '←'..='␦' | '─'..='❧' | '⤀'..='⯿' | '🀀'..='🫸')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_draw_the_line_where_the_server_does() {
        let table: [(&str, &[&str], &[&str]); 15] = [
            ("uri", &["/a b", "a:b", "//a b", "*"], &["", "a/b", "http://a b", "/a#%"]),
            ("byte", &["YQ==", "a+/b"], &["", "YQ", "a-_b", "Y==="]),
            ("date", &["2024-02-29"], &["2023-02-29", "2024-2-29"]),
            (
                "date-time",
                &["2024-01-01t00:00:00z", "2024-01-01T00:00:00x1+99:99"],
                &["2024-01-01T24:00:00Z", "2024-01-01T00:00:00"],
            ),
            ("duration", &["0", "-1.5h", "about 3 Weeks"], &["", "1", "1y"]),
            ("hostname", &["a", "a-b", "my-host.example", "bücher.de"], &["", "my-host", "a.b", "a.b1", "a_b.com"]),
            ("email", &["a@b", "A B <a@b.c>", "\"a b\"@c (d)", "team: a@b;"], &["", "a", "a@", "a..b@c", "a@b, c@d"]),
            ("ipv4", &["010.0.0.1", "::ffff:1.2.3.4"], &["::1", "1.2.3"]),
            ("ipv6", &["::1", "::ffff:1.2.3.4"], &["1.2.3.4", "fe80::1%eth0"]),
            ("mac", &["00-00-5e-00-53-01", "0000.5e00.5301"], &["00:00-5e:00:53:01", "00:00:5e:00:53"]),
            ("uuid4", &["0123456789AB4def8123-456789abcdef"], &["01234567-89ab-4def-0123-456789abcdef"]),
            ("isbn", &["0321751043", "978-0321751041"], &["0321751044", "978-0321751042"]),
            ("creditcard", &["4111 1111 1111 1111"], &["4111 1111 1111 1112", "0000000000000000"]),
            ("rgbcolor", &["rgb( 0,10 ,255)"], &["rgb(0,0,256)", "rgb(00,0,0)", "rgb(0,0)"]),
            ("ssn", &["123-45 6789"], &["123456789"]),
        ];
        for (name, good, bad) in table {
            let format = named(name).unwrap();
            good.iter().for_each(|text| assert!(format.accepts(text), "{name} {text}"));
            bad.iter().for_each(|text| assert!(!format.accepts(text), "{name} {text}"));
        }
    }

    #[test]
    fn parses_values_for_cel() {
        assert_eq!(parse_duration("-1m.5s"), Some(-60_500_000_000));
        assert_eq!(parse_duration("1 day 2ms"), Some(86_400_002_000_000));
        assert_eq!(parse_go_duration("2562048h"), None);
        assert_eq!(parse_date_time("2024-01-01T00:00:00"), parse_date("2024-01-01"));
        assert_eq!(parse_bytes("-w=="), Some(vec![0xfb]));
    }
}
