//! URLs.

use std::collections::BTreeMap;

use kratchet_core::url::Url;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::{Function, function};
use crate::cost::Cost;
use crate::eval::Val::{self, Bool, Str};
use crate::eval::{Map, Outcome, Run};

const PART: &str = "url.() string";

/// What Go escapes in a path.
const IN_PATH: &AsciiSet = &{
    let (mut set, mut kept) = (NON_ALPHANUMERIC.union(AsciiSet::EMPTY), b"-_.~$&+,/:;=@".as_slice());
    while let [byte, rest @ ..] = kept {
        (set, kept) = (set.remove(*byte), rest);
    }
    set
};

pub(super) static FUNCTIONS: &[Function] = &[
    function("isURL", "(string) bool", body!(_, [Str(text)] => Bool(Url::parse_request(text).is_ok()))),
    function("url", "(string) url", body!(run, [Str(text)] => checked(run, text)?)).costs(Cost::Url),
    function("getScheme", PART, body!(run, [Val::Url(it)] => run.string(&parts(it).scheme.to_ascii_lowercase())?)),
    function("getHost", PART, body!(run, [Val::Url(it)] => run.string(&decode(parts(it).host))?)),
    function("getHostname", PART, body!(run, [Val::Url(it)] => run.string(&decode(name_and_port(parts(it).host).0))?)),
    function("getPort", PART, body!(_, [Val::Url(it)] => Str(name_and_port(parts(it).host).1))),
    function("getEscapedPath", PART, body!(run, [Val::Url(it)] => run.string(&escaped_path(parts(it).path))?)),
    function(
        "getQuery",
        "url.() map(string, list(string))",
        body!(run, [Val::Url(it)] => query(run, parts(it).query)?),
    ),
];

fn checked<'a>(run: &Run<'a>, text: &'a str) -> Outcome<'a> {
    let parsed = Url::parse_request(text).and(Url::parse(text));
    parsed.map(|_| Val::Url(text)).map_err(|why| run.fail(format_args!("the string is no URL: {why}")))
}

fn parts(text: &str) -> Url<'_> {
    Url::parse(text).unwrap_or_default()
}

/// The case of the scheme and the escaping of the path do not count.
pub(crate) fn is_same_url(left: &str, right: &str) -> bool {
    let normal = |text: &str| {
        let Url { scheme, path, .. } = parts(text);
        let rest = text.split_at(scheme.len()).1;
        scheme.to_ascii_lowercase() + &rest.replacen(path, &escaped_path(path), 1)
    };
    normal(left) == normal(right)
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn name_and_port(host: &str) -> (&str, &str) {
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit()));
    let (name, port) = with_port.unwrap_or((host, ""));
    (name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name), port)
}

/// A path stays as it was written unless it has a character that must be escaped.
fn escaped_path(path: &str) -> String {
    if path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.~$&+,/:;=@!'()*[]%".contains(&byte)) {
        return path.into();
    }
    percent_encode(&Vec::from_iter(percent_decode_str(path)), IN_PATH).to_string()
}

/// Malformed pairs are left out.
fn query<'a>(run: &Run<'a>, query: &str) -> Outcome<'a> {
    run.work(query.len())?;
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    let is_sound = |pair: &&str| !pair.is_empty() && !pair.contains(';') && pair.split('%').skip(1).all(is_escape);
    let mut values = BTreeMap::<String, Vec<_>>::new();
    for pair in query.replace('+', " ").split('&').filter(is_sound) {
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        values.entry(decode(key)).or_default().push(run.string(&decode(value))?);
    }
    let entries = values.into_iter().map(|(key, values)| Ok((run.string(&key)?, run.list(values)?)));
    Map::build(run, entries.collect::<Outcome<'a, _>>()?).map(Val::Map)
}
