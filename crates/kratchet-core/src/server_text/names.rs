//! The server's words for names, labels and the other formats of metadata.

use crate::formats::{DNS_LABEL, DNS_SUBDOMAIN, LABEL_VALUE, PATH_SEGMENT, QUALIFIED_NAME};
use crate::formats::{is_dns_word, is_label_shaped};
use crate::{Release, Releases, meta};

/// A subdomain in the place of a label gets words of its own.
const DOTS: Releases = Releases::since(27);
/// A qualified name is called a label key, and its length and a label value's are given in bytes.
const LABEL_KEYS: Releases = Releases::since(35);

const SUBDOMAIN: &str = "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or \
    '.', and must start and end with an alphanumeric character (e.g. 'example.com', regex used for validation is \
    '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')";
const LABEL: &str = "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and must \
    start and end with an alphanumeric character (e.g. 'my-name',  or '123-abc', regex used for validation is \
    '[a-z0-9]([-a-z0-9]*[a-z0-9])?')";
const KIND: &str = "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an \
    alphabetic character, and end with an alphanumeric character (e.g. 'my-name',  or 'abc-123', regex used for \
    validation is '[a-z]([-a-z0-9]*[a-z0-9])?')";
const KEY: &str = "must consist of alphanumeric characters, '-', '_' or '.', and must start and end with an \
    alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for validation is \
    '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')";
const VALUE: &str = "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', \
    and must start and end with an alphanumeric character (e.g. 'MyValue',  or 'my_value',  or '12345', regex used \
    for validation is '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')";

/// `format` is the description of one.
pub(super) fn faults(text: &str, format: &str, is_prefix: bool, release: Release) -> Option<Vec<String>> {
    let unit = if LABEL_KEYS.contains(release) { "bytes" } else { "characters" };
    let faults = if format == DNS_SUBDOMAIN.description {
        subdomain(&if is_prefix { meta::as_name(text, &DNS_SUBDOMAIN) } else { text.into() }, "characters")
    } else if format == DNS_LABEL.description {
        let words = if DOTS.contains(release) && is_subdomain_shaped(text) { "must not contain dots" } else { LABEL };
        length_and_shape(text, (63, "characters"), is_dns_word(text.as_bytes()), words)
    } else if format == LABEL_VALUE.description {
        length_and_shape(text, (63, unit), is_label_shaped(text), VALUE)
    } else if format == QUALIFIED_NAME.description {
        qualified_name(text, unit, release)
    } else if format == PATH_SEGMENT.description && matches!(text, "." | "..") {
        vec![format!("may not be '{text}'")]
    } else if format == PATH_SEGMENT.description {
        ['/', '%'].iter().filter(|it| text.contains(**it)).map(|it| format!("may not contain '{it}'")).collect()
    } else {
        Vec::new()
    };
    (!faults.is_empty()).then_some(faults)
}

pub(super) fn faults_of_kind(text: &str) -> Vec<String> {
    let is_shaped = is_dns_word(text.as_bytes()) && text.starts_with(|first: char| first.is_ascii_lowercase());
    length_and_shape(text, (63, "characters"), is_shaped, KIND)
}

fn qualified_name(text: &str, unit: &str, release: Release) -> Vec<String> {
    const EMPTY: &str = "must be non-empty";
    let (of_prefix, name) = match text.split('/').collect::<Vec<_>>()[..] {
        [name] => (Vec::new(), name),
        ["", name] => (vec![EMPTY.into()], name),
        [prefix, name] => (subdomain(prefix, unit), name),
        _ => {
            let what = if LABEL_KEYS.contains(release) { "a valid label key" } else { "a qualified name" };
            return vec![format!(
                "{what} {KEY} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')"
            )];
        }
    };
    let emptiness = name.is_empty().then(|| EMPTY.to_owned());
    let of_name = emptiness.into_iter().chain(length_and_shape(name, (63, unit), is_label_shaped(name), KEY));
    let of_prefix = of_prefix.into_iter().map(|fault| format!("prefix part {fault}"));
    of_prefix.chain(of_name.map(|fault| format!("name part {fault}"))).collect()
}

fn subdomain(text: &str, unit: &str) -> Vec<String> {
    length_and_shape(text, (253, unit), is_subdomain_shaped(text), SUBDOMAIN)
}

fn is_subdomain_shaped(text: &str) -> bool {
    text.split('.').all(|part| is_dns_word(part.as_bytes()))
}

fn length_and_shape(text: &str, (most, unit): (usize, &str), is_shaped: bool, shape: &str) -> Vec<String> {
    let length = (text.len() > most).then(|| format!("must be no more than {most} {unit}"));
    length.into_iter().chain((!is_shaped).then(|| shape.into())).collect()
}
