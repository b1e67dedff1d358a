//! What a control plane says of its machines: their infrastructure, metadata, taints and names.

use kratchet_core::formats::{DNS_SUBDOMAIN, QUALIFIED_NAME};
use kratchet_core::{Cursor, meta, selector};

use super::{Era, MACHINE_TAINTS, needs_gate};

kratchet_core::rules! {
    /// Pack cluster-api: `infrastructureRef` names an API group, a kind and an object.
    INFRASTRUCTURE = "capi-infrastructure-ref";
    /// Pack cluster-api: a template has valid labels and annotations.
    METADATA = "capi-template-metadata";
    /// Pack cluster-api: machines can have taints only while the gate MachineTaintPropagation is on.
    TAINT_GATE = "capi-taint-gate".without_gate(&MACHINE_TAINTS);
    /// Pack cluster-api: the key of a machine's taint is a label key that Kubernetes and Cluster API do not reserve.
    TAINTS = "capi-taints";
    /// Pack cluster-api: the template for machine names has `{{ .random }}`, and yields a valid name.
    NAMES = "capi-machine-names";
}

pub(super) fn infrastructure(machine: Cursor, era: Era) {
    era.place(machine, &["infrastructureRef"], &["spec", "infrastructureRef"]).rule(&INFRASTRUCTURE, |reference| {
        let group = reference.field(if era == Era::V1beta2 { "apiGroup" } else { "apiVersion" });
        for field in [group, reference.field("kind"), reference.field("name")].into_iter().filter(|it| it.is_empty()) {
            field.invalid("is required");
        }
        let has_group = matches!(group.str().split_once('/'), Some((group, version)) if !group.is_empty() && !version.contains('/'));
        if era == Era::V1beta1 && !group.is_empty() && !has_group {
            group.invalid("must be an API group, a '/' and a version");
        }
        let own = machine.object().value().get("metadata").get("namespace").str();
        if era == Era::Of2022 && reference.field("namespace").str() != own {
            reference.field("namespace").invalid(format_args!("must be the control plane's own namespace, {own:?}"));
        }
    });
}

pub(super) fn metadata(metadata: Cursor, era: Era) {
    if era != Era::Of2022 {
        metadata.field("labels").rule(&METADATA, selector::labels);
        metadata.field("annotations").rule(&METADATA, meta::annotations);
    }
}

pub(super) fn check(spec: Cursor, era: Era) {
    let machine = spec.field("machineTemplate");
    metadata(machine.field("metadata"), era);
    if let Some(taints) = era.place(machine, &["taints"], &["spec", "taints"]).if_set() {
        taints.rule(&TAINT_GATE, |it| needs_gate(it, &MACHINE_TAINTS));
        taints.items().for_each(|taint| taint.field("key").rule(&TAINTS, taint_key));
    }
    if let Some(template) = era.place(spec, &["machineNamingStrategy"], &["machineNaming"]).optional("template") {
        template.rule(&NAMES, names);
    }
}

fn taint_key(key: Cursor) {
    match key.str().split_once('/').unwrap_or_default() {
        ("node.kubernetes.io", "out-of-service") => {}
        ("node.cluster.x-k8s.io", "uninitialized" | "outdated-revision") => key.invalid("is reserved for Cluster API"),
        ("node.kubernetes.io" | "node.cloudprovider.kubernetes.io", _) => {
            key.invalid("has a prefix that is reserved for Kubernetes")
        }
        ("node-role.kubernetes.io", "master") => key.invalid("is obsolete; use node-role.kubernetes.io/control-plane"),
        _ => {}
    }
    key.check(&QUALIFIED_NAME);
}

/// Stands for the five characters that each machine draws.
const RANDOM: &str = "x7k2p";

/// The words that a Go template knows without being given any function.
const TEMPLATE_WORDS: &str = "and block break call continue define else end eq false ge gt html if index js le len lt \
    ne nil not or print printf println range slice template true urlquery with";

enum Unrendered<'a> {
    Broken(String),
    /// An action that does more than insert a value.
    TooInvolved(&'a str),
}

fn names(template: Cursor) {
    if !template.str().contains("{{ .random }}") {
        template.invalid("must contain `{{ .random }}`, written exactly so");
    }
    match render(template.str()) {
        Err(Unrendered::Broken(why)) => template.invalid(format_args!("must be a template that works, but {why}")),
        Err(Unrendered::TooInvolved(action)) => {
            template.doubt(format_args!("cannot be judged, since kratchet does not evaluate `{action}`"))
        }
        Ok(mut name) => {
            if name.len() > 63 {
                name.replace_range(name.ceil_char_boundary(63 - RANDOM.len()).., RANDOM);
            }
            if !DNS_SUBDOMAIN.accepts(&name) {
                template
                    .invalid(format_args!("yields names like {name:?}, which must be {}", DNS_SUBDOMAIN.description));
            }
        }
    }
}

fn render(mut rest: &str) -> Result<String, Unrendered<'_>> {
    let mut name = String::new();
    while let Some((text, open)) = rest.split_once("{{") {
        let (action, after) = open.split_once("}}").ok_or_else(|| Unrendered::Broken("a `{{` is not closed".into()))?;
        let (text, action) = action.strip_prefix("- ").map_or((text, action), |action| (text.trim_end(), action));
        let (action, after) = action.strip_suffix(" -").map_or((action, after), |action| (action, after.trim_start()));
        name.extend([text, value_of(action.trim())?]);
        rest = after;
    }
    Ok(name + rest)
}

fn value_of(action: &str) -> Result<&'static str, Unrendered<'_>> {
    let is_word = |word: &&str| word.starts_with(char::is_alphabetic) && word.chars().all(char::is_alphanumeric);
    let is_unknown = |word: &&str| !TEMPLATE_WORDS.split(' ').any(|known| known == *word);
    let unquoted = action.split(['"', '`', '\'']).next().unwrap_or_default();
    match (action, unquoted.split([' ', '|', '(', ')']).filter(is_word).find(is_unknown)) {
        (".random", _) => Ok(RANDOM),
        (".cluster.name", _) => Ok("cluster"),
        (".kubeadmControlPlane.name", _) => Ok("kubeadmcontrolplane"),
        _ if action.starts_with("/*") && action.ends_with("*/") => Ok(""),
        _ if action.chars().all(|it| it.is_alphanumeric() || it == '.')
            && !action.starts_with(char::is_alphanumeric) =>
        {
            Err(Unrendered::Broken(format!(
                "`{action}` is none of .cluster.name, .kubeadmControlPlane.name and .random"
            )))
        }
        (_, Some(function)) => Err(Unrendered::Broken(format!("there is no function `{function}`"))),
        (_, None) => Err(Unrendered::TooInvolved(action)),
    }
}
