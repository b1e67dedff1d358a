//! Environment variables and where their values come from.

use kratchet_catalog::gates::RelaxedEnvironmentVariableValidation;
use kratchet_core::formats::{DATA_KEY, DNS_LABEL, DNS_SUBDOMAIN};
use kratchet_core::{Cursor, Format, Unique};
use kratchet_syntax::Value;
use rustc_hash::FxHashMap;

use super::{all_containers, container_values, items_of};
use crate::core::volume::downward;
use crate::core::volume::paths::WITHOUT_BACKSTEPS;

kratchet_core::rules! {
    /// An environment variable has a name of printable ASCII without '=', and either a value or one complete source.
    ENV = "env";
    /// An entry of `envFrom` names either a ConfigMap or a Secret.
    ENV_FROM = "env-from";
    /// The name or prefix of an environment variable has only letters, digits, '_', '-' and '.'.
    PLAIN_NAME = "env-name-plain".until(29);
    /// Like `env-name-plain`, until a gate allows any name. It is forgiven while the pod keeps one such name that it
    /// had.
    GATED_NAME = "env-name-gated".since(30).without_gate(&RelaxedEnvironmentVariableValidation).forgive(OldViolates)
        .restates();
    /// A `fileKeyRef` names a key, a path and an `emptyDir` volume of the pod.
    ENV_FILE = "env-file".since(34).new_field();
}

static NAME: Format = Format {
    description: "printable ASCII characters other than '='",
    test: |text| !text.is_empty() && text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'='),
};

static PLAIN: Format = Format {
    description: "letters, digits, '_', '-' and '.', not starting with a digit or '..', and not '.'",
    test: |text| {
        text.starts_with(|first: char| !first.is_ascii_digit())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.'))
            && text != "."
            && !text.starts_with("..")
    },
};

/// The lists of a container that hold names of variables, each with the field for the name.
const NAME_FIELDS: [(&str, &str); 2] = [("env", "name"), ("envFrom", "prefix")];

pub(super) fn variables(variables: Cursor) {
    variables.rule(&ENV, |variables| {
        for (index, variable) in variables.value().items().iter().enumerate() {
            if !NAME.accepts(variable.get("name").str()) {
                variables.item(index).field("name").required_as(&NAME);
            }
            if variable.has("valueFrom") {
                value_from(variables.item(index).field("valueFrom"), variable);
            }
        }
    });
}

fn value_from(sources: Cursor, variable: &Value) {
    for (name, _) in sources.value().entries() {
        let source = sources.member(name);
        match name {
            "fieldRef" => downward::env_field_ref(source),
            "resourceFieldRef" => downward::env_resource_field_ref(source),
            "fileKeyRef" => source.rule(&ENV_FILE, file_key),
            _ => _ = (source.field("name").check(&DNS_SUBDOMAIN), source.field("key").required_as(&DATA_KEY)),
        }
    }
    match sources.len() {
        0 => sources.invalid("needs a source, such as secretKeyRef, configMapKeyRef, fieldRef or resourceFieldRef"),
        _ if variable.has("value") => sources.invalid("cannot be set together with `value`"),
        1 => {}
        _ => sources.invalid("must have only one source"),
    }
}

fn file_key(source: Cursor) {
    source.field("key").required_as(&NAME);
    source.field("volumeName").required_as(&DNS_LABEL);
    source.field("path").required_as(&WITHOUT_BACKSTEPS);
}

pub(super) fn sources(sources: Cursor) {
    sources.rule(&ENV_FROM, |sources| {
        for source in sources.items() {
            source.field("prefix").check_if_set(&NAME);
            let references = source.set_fields(&["configMapRef", "secretRef"]);
            if references.inspect(|(_, reference)| source_name(reference.field("name"))).count() != 1 {
                source.unspelled().invalid("must have exactly one of configMapRef and secretRef");
            }
        }
    });
}

/// The server reads this name as it does a `generateName`, so a final dash and the byte before it are not checked.
fn source_name(name: Cursor) {
    let is_prefix = match name.str().as_bytes() {
        [start @ .., _, b'-'] => DNS_SUBDOMAIN.accepts(&format!("{}a", String::from_utf8_lossy(start))),
        _ => false,
    };
    if !is_prefix {
        name.required_as(&DNS_SUBDOMAIN);
    }
}

/// The rules that look beyond one container.
pub(super) fn across_containers(spec: Cursor) {
    spec.rule(&PLAIN_NAME, plain_names);
    let keeps_odd_name = || {
        let old: Unique<_> = odd_names(spec.old_value()).collect();
        odd_names(spec.value()).any(|name| old.contains(&name))
    };
    spec.rule_forgiven_if(&GATED_NAME, keeps_odd_name, plain_names);
    spec.rule(&ENV_FILE, file_volumes);
}

fn is_odd(name: &str) -> bool {
    !PLAIN.accepts(name) && NAME.accepts(name)
}

fn odd_names(spec: &Value) -> impl Iterator<Item = &str> {
    let lists = container_values(spec).flat_map(|it| NAME_FIELDS.map(|(list, field)| (it.get(list).items(), field)));
    lists.flat_map(|(items, field)| items.iter().map(move |item| item.get(field).str())).filter(|name| is_odd(name))
}

fn plain_names(spec: Cursor) {
    if odd_names(spec.value()).next().is_none() {
        return;
    }
    for container in all_containers(spec) {
        for (list, field) in NAME_FIELDS {
            let names = items_of(container, list).map(|item| item.field(field));
            names.filter(|name| is_odd(name.str())).for_each(|name| _ = name.check(&PLAIN));
        }
    }
}

fn file_volumes(spec: Cursor) {
    let mut variables = container_values(spec.value()).flat_map(|container| container.get("env").items());
    if !variables.any(|variable| variable.get("valueFrom").has("fileKeyRef")) {
        return;
    }
    let volumes: FxHashMap<_, _> =
        spec.value().get("volumes").items().iter().map(|it| (it.get("name").str(), it)).collect();
    let variables = all_containers(spec).flat_map(|container| items_of(container, "env"));
    for source in variables.filter_map(|variable| variable.field("valueFrom").optional("fileKeyRef")) {
        let name = source.field("volumeName");
        match volumes.get(name.str()) {
            None => name.not_found("must name one of the pod's volumes"),
            Some(volume) if !volume.has("emptyDir") => name.invalid("must name an emptyDir volume"),
            Some(_) => {}
        }
    }
}
