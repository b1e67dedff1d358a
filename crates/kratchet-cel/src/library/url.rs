//! URLs.

use std::collections::BTreeMap;

use kratchet_core::url::Url;
use percent_encoding::percent_decode_str;

use super::{Cost, Function, function};
use crate::value::Val::{self, Bool, Str};
use crate::value::url::{escaped_path, parts};
use crate::value::{Fault, Map, Outcome, Run};

const PART: &str = "url.() string";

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
    parsed.map(|_| Val::Url(text)).map_err(|why| match Url::parse(text) {
        Ok(Url { scheme: "", .. }) if !text.starts_with('/') => Fault::RelativeUrl(text),
        _ => run.fail(format_args!("the string is no URL: {why}")),
    })
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn name_and_port(host: &str) -> (&str, &str) {
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit()));
    let (name, port) = with_port.unwrap_or((host, ""));
    (name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name), port)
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
