//! Values written as expressions.

use crate::library::template::enclosed;
use crate::library::{quote, to_text};
use crate::value::{Outcome, Run, Val};

pub(super) fn print<'a>(run: &Run<'a>, value: Val<'a>) -> Outcome<'a, String> {
    let called = |name: &str, text: &str| format!("{name}({})", quote(text));
    let printed = match value {
        Val::Null => "null".into(),
        Val::Uint(number) => format!("{number}u"),
        Val::Double(number) if number.is_finite() => format!("{number:?}"),
        Val::Str(text) => quote(text),
        Val::Bytes(bytes) => format!("b\"{}\"", bytes.escape_ascii()),
        Val::List(list) => enclosed(run, ["[", "]"], list.iter(run).map(|item| print(run, item?)))?,
        Val::Map(map) => {
            let entry = |(key, value): (_, Outcome<'a>)| Ok(format!("{}: {}", print(run, key)?, print(run, value?)?));
            enclosed(run, ["{", "}"], map.entries(run)?.into_iter().map(entry))?
        }
        Val::Constructed(&(name, fields)) => format!("{name}{}", print(run, Val::Map(fields))?),
        Val::Permit => "authorizer".into(),
        Val::Optional(None) => "optional.none()".into(),
        Val::Optional(inner) => enclosed(run, ["optional.of(", ")"], inner.into_iter().map(|it| print(run, *it)))?,
        Val::Untyped(json) => json.to_json().to_string(),
        Val::Url(text) => called("url", text),
        Val::Semver(text) => called("semver", text),
        Val::Quantity(amount) => called("quantity", &amount.quantity.to_string()),
        Val::Format(format) => format!("format.{}()", format.name),
        Val::Double(_) => called("double", &to_text(value)?),
        Val::Duration(_) => called("duration", &to_text(value)?),
        Val::Timestamp(_) => called("timestamp", &to_text(value)?),
        Val::Ip(_) => called("ip", &to_text(value)?),
        Val::Cidr(..) => called("cidr", &to_text(value)?),
        Val::Bool(_) | Val::Int(_) | Val::TypeName(_) => to_text(value)?,
    };
    run.work(printed.len()).map(|()| printed)
}
