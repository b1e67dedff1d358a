//! Tells what is meant as a manifest, however faulty, from the other YAML and JSON of a repository.

use kratchet_catalog::{Resource, split_api_version};
use kratchet_core::closest;
use kratchet_syntax::Value;

use super::Source;

/// The API groups, with all below them, in which tools keep their own files. No server has them without a CRD.
const TOOL_GROUPS: [&str; 31] = [
    "audit.k8s.io",
    "backstage.io",
    "chainsaw.kyverno.io",
    "cli.kyverno.io",
    "config.k8s.io",
    "config.kubernetes.io",
    "controller-runtime.sigs.k8s.io",
    "ctlptl.dev",
    "deploy.cloud.google.com",
    "eksctl.io",
    "garden.io",
    "grizzly.grafana.com",
    "imgpkg.carvel.dev",
    "k0sctl.k0sproject.io",
    "k3d.io",
    "kapp.k14s.io",
    "kbld.k14s.io",
    "kind.x-k8s.io",
    "kops.k8s.io",
    "kpt.dev",
    "kubeadm.k8s.io",
    "kubeone.k8c.io",
    "kuttl.dev",
    "meta.pkg.crossplane.io",
    "score.dev",
    "scorecard.operatorframework.io",
    "skaffold",
    "tanka.dev",
    "test.gatekeeper.sh",
    "vendir.k14s.io",
    "viaduct.ai",
];

/// What a whole file tells about its documents. It is read once, however many they are.
pub(super) struct Signs {
    /// The files of Helm and Kustomize may have an `apiVersion` or a `kind` of their own.
    has_tool_name: bool,
    has_manifest: bool,
    speaks_of_manifests: bool,
}

impl Signs {
    pub fn of(source: &Source) -> Self {
        let stem = source.path().file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
        let has_tool_name =
            matches!(stem, "Chart" | "kustomization") || stem.starts_with("values") || stem.ends_with("values");
        let has_line = |start| source.text.lines().any(|line| line.starts_with(start));
        let mentions = |word: &str| source.text.contains(word);
        // UTF-16 without its mark has NULs.
        let speaks_of_manifests =
            mentions("\0") || mentions("apiVersion") || (mentions("kind") && mentions("metadata") && !has_tool_name);
        Self { has_tool_name, has_manifest: has_line("apiVersion:") && has_line("metadata:"), speaks_of_manifests }
    }

    /// Whether a text that does not parse was plainly not meant as a manifest.
    pub fn is_foreign_text(&self) -> bool {
        !self.speaks_of_manifests
    }
}

pub(super) fn is_meant_as_manifest(source: &Source, value: &Value) -> bool {
    if value.has("apiVersion") && value.has("kind") {
        let is_values = || !value.has("metadata") && !value.has("items") && source.signs().has_tool_name;
        return !value.get("apiVersion").str().starts_with("kustomize.config.k8s.io/") && !is_values();
    }
    let signs = source.signs();
    if signs.has_tool_name {
        let named = near(value, "metadata").has("name");
        return named && (near(value, "apiVersion").is_set() || near(value, "kind").is_set());
    }
    let is_whole = |item: &Value| item.has("apiVersion") && item.has("kind") && item.has("metadata");
    let holds_manifests = [value, near(value, "items")].iter().any(|list| list.items().iter().any(is_whole));
    // A `---` in the wrong place leaves a stray part of a manifest.
    holds_manifests || has_most_of_a_manifest(value) || signs.has_manifest
}

fn has_most_of_a_manifest(value: &Value) -> bool {
    let (api_version, kind) = (near(value, "apiVersion").str(), near(value, "kind").str());
    let (has_metadata, has_spec) = (near(value, "metadata").as_map().is_some(), value.has("spec"));
    let has_version = api_version == "v1" || api_version.contains("/v");
    let has_kind = kind.starts_with(|first: char| first.is_ascii_uppercase());
    let is_alone = value.len() == 1;
    match (has_version, has_kind) {
        (true, true) => true,
        (true, false) => has_metadata || has_spec || value.has("data") || is_alone,
        (false, true) if !Resource::of_kind(kind).is_empty() => true,
        (false, true) => has_spec || (has_metadata && !kind.ends_with("Config")),
        (false, false) => has_metadata && has_spec,
    }
}

/// The field with this name, or with a misspelling of it.
fn near<'a>(value: &'a Value, name: &str) -> &'a Value {
    let misspelled = || closest(name, value.entries().map(|(key, _)| key)).map(|key| value.get(key));
    value.get(name).if_set().or_else(misspelled).unwrap_or(Value::absent())
}

/// The key that stands where `metadata` should.
pub(crate) fn misspelled_metadata(value: &Value) -> Option<&str> {
    let keys = value.entries().map(|(key, _)| key);
    (!value.has("metadata")).then(|| closest("metadata", keys)).flatten()
}

/// Tools give their own files an `apiVersion` and a `kind`. Ask this only of a kind for which no CRD is known.
pub(crate) fn is_settings_of_a_tool(value: &Value) -> bool {
    let (api_version, kind) = (value.get("apiVersion").str(), value.get("kind").str());
    let group = split_api_version(api_version).0;
    if api_version == "v1" || !group.is_empty() && Resource::has_group(group) {
        let is_kubeconfig = kind == "Config" && ["clusters", "contexts", "users"].iter().any(|key| value.has(key));
        return is_kubeconfig;
    }
    let is_below = |tool: &&str| group.strip_suffix(tool).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    if TOOL_GROUPS.iter().any(is_below) || api_version == "builtin" {
        return true;
    }
    // A built-in kind under such a version is a slip of the pen.
    let is_slip =
        api_version.is_empty() || kind.is_empty() || !group.contains('.') && !Resource::of_kind(kind).is_empty();
    !is_slip && !near(value, "metadata").is_set() && !value.has("spec")
}
