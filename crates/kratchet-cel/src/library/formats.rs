//! `format.dns1123Label().validate(…)` and its kin.

use kratchet_core::formats::{DNS_LABEL, DNS_LABEL_FROM_LETTER, DNS_SUBDOMAIN, LABEL_VALUE, QUALIFIED_NAME};
use kratchet_core::openapi_formats::{BYTE, DATE, DATE_TIME, URI, UUID};

use super::{Body, Cost, Function, function};
use crate::environment::Feature;
use crate::value::Val::{self, Str};
use crate::value::{NamedFormat, Outcome, Run};

const fn format(name: &'static str, signatures: &'static str, body: Body) -> Function {
    function(name, signatures, body).needs(Feature::Since(31))
}

/// Each format is both an entry to look up and a function of its own.
macro_rules! formats {
    ($($name:literal: $format:ident, $length:literal;)+) => {
        pub(super) static FUNCTIONS: &[Function] = &[
            format("format.named", "(string) optional(format)", body!(run,
                $([Str($name)] => run.optional(Some(formats!(@value $name, $format, $length))),)+
                [Str(_)] => Val::Optional(None),
            )),
            format("validate", "format.(string) optional(list(string))", VALIDATE).costs(Cost::Validate),
            $(format(concat!("format.", $name), "() format", body!(_,
                [] => formats!(@value $name, $format, $length),
            )),)+
        ];
    };
    (@value $name:literal, $format:ident, $length:literal) => {
        Val::Format(const { &NamedFormat { name: $name, format: &$format, pattern_length: $length } })
    };
}

formats! {
    "dns1123Label": DNS_LABEL, 30;
    "dns1123LabelPrefix": DNS_LABEL, 30;
    "dns1123Subdomain": DNS_SUBDOMAIN, 60;
    "dns1123SubdomainPrefix": DNS_SUBDOMAIN, 60;
    "dns1035Label": DNS_LABEL_FROM_LETTER, 30;
    "dns1035LabelPrefix": DNS_LABEL_FROM_LETTER, 30;
    "qualifiedName": QUALIFIED_NAME, 60;
    "labelValue": LABEL_VALUE, 40;
    "uri": URI, 1103;
    "uuid": UUID, 70;
    "byte": BYTE, 84;
    "date": DATE, 71;
    "datetime": DATE_TIME, 71;
}

const VALIDATE: Body = body!(run, [Val::Format(named), Str(text)] => validate(run, named, text)?);

/// What is wrong with the text, if anything is.
fn validate<'a>(run: &Run<'a>, NamedFormat { name, format, .. }: &NamedFormat, text: &str) -> Outcome<'a> {
    // A prefix may end with a dash. The server puts one letter in place of it and of the byte before it.
    let is_valid = match text.strip_suffix('-').filter(|rest| name.ends_with("Prefix") && !rest.is_empty()) {
        Some(rest) => rest.get(..rest.len() - 1).is_some_and(|rest| format.accepts(&[rest, "a"].concat())),
        None => format.accepts(text),
    };
    let problems = (!is_valid).then(|| run.list([run.string(&["must be ", format.description].concat())?]));
    Ok(run.optional(problems.transpose()?))
}
