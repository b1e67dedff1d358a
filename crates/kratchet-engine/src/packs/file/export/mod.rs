//! A pack's CEL rules as ValidatingAdmissionPolicies, so that a cluster gives their verdicts with no webhook.

mod route;
mod validation;

use std::collections::BTreeSet;

use kratchet_catalog::Resource;
use kratchet_core::{Cluster, Release, Subresource};
use kratchet_syntax::Value;
use serde_json::{Value as Json, json};
use validation::Validation;

use super::WrittenKind;
use super::rule::PathRule;
use crate::{Hook, Pack, Request, Way, World};

const API_VERSION: &str = "admissionregistration.k8s.io/v1";
const POLICY: &str = "ValidatingAdmissionPolicy";

/// What stands for a pack in a cluster.
#[derive(Debug, Default)]
pub struct Export {
    /// Each policy, and then its binding.
    pub objects: Vec<Value>,
    /// A line for each rule and default that the policies lack, with the reason.
    pub left_out: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ExportError {
    #[error("the pack {0} is built in, so it has no CEL rules; only a pack's file can be exported")]
    BuiltIn(String),
    #[error("a policy names its resource by the plural, which only the CRD of {0} has; pass it with --crd")]
    NoDefinition(String),
    #[error("Kubernetes {0} has no {POLICY} in {API_VERSION}")]
    TooOld(Release),
}

/// The rules that go into one policy, since they are for the same writes and have the same effect.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Class {
    is_for_status: bool,
    warns: bool,
}

/// One kind in one version.
struct Subject<'a> {
    pack: &'a Pack,
    hook: &'a Hook,
    written: &'a WrittenKind,
    plural: &'a str,
    /// An empty cluster of the release, which has to accept each expression.
    referee: &'a World,
}

impl World {
    pub fn export(&self, pack: &Pack) -> Result<Export, ExportError> {
        let release = self.cluster.release;
        if !Resource::find(API_VERSION, POLICY).is_some_and(|it| it.served.contains(release)) {
            return Err(ExportError::TooOld(release));
        }
        let referee = World::new(Cluster { ignored_rules: Default::default(), ..self.cluster.clone() });
        let (mut export, mut names) = (Export::default(), BTreeSet::new());
        for hook in pack.hooks() {
            let written = hook.written.as_deref().ok_or_else(|| ExportError::BuiltIn(pack.name().into()))?;
            let custom = || Some(self.definitions.definition(hook.group(), hook.kind())?.plural());
            let plural = Resource::find(hook.api_version(), hook.kind()).map(|it| it.plural).or_else(custom);
            let plural = plural.ok_or_else(|| ExportError::NoDefinition(hook.kind().into()))?;
            Subject { pack, hook, written, plural, referee: &referee }.add_to(&mut export, &mut names);
        }
        Ok(export)
    }
}

impl Subject<'_> {
    fn add_to(&self, export: &mut Export, names: &mut BTreeSet<String>) {
        let kind = format!("{} {}", self.hook.kind(), self.hook.version());
        for default in &self.written.defaults {
            let path = &default.path.text;
            export.left_out.push(format!("the default for {path} of {kind}: a validating policy changes nothing"));
        }
        let mut carried = Vec::new();
        for rule in &self.written.rules {
            match self.validation(rule) {
                Ok(validation) => carried.push((self.class_of(rule), validation)),
                Err(why) => {
                    export.left_out.push(format!("the rule {} at {} of {kind}: {why}", rule.rule.id, rule.place()))
                }
            }
        }
        for (is_for_status, warns) in [(false, false), (false, true), (true, false), (true, true)] {
            let class = Class { is_for_status, warns };
            let validations: Vec<_> = carried.iter().filter(|it| it.0 == class).map(|it| &it.1).collect();
            if !validations.is_empty() {
                let name = self.new_name(class, names);
                export.objects.extend([self.policy(&name, class, &validations), binding(&name, class)]);
            }
        }
    }

    fn class_of(&self, rule: &PathRule) -> Class {
        Class { is_for_status: self.written.is_for_status_writes(rule), warns: rule.rule.is_warning }
    }

    fn validation(&self, rule: &PathRule) -> Result<Validation, String> {
        let refusal = |validation: &Validation| {
            let new = self.policy("trial", self.class_of(rule), &[validation]);
            let request = Request { new, old: None, way: Way::Replace, subresource: Subresource::None };
            let outcome = self.referee.judge(request);
            let cause = outcome.causes.into_iter().chain(outcome.doubts).next()?;
            Some(format!("in a policy of Kubernetes {}, it {}", self.referee.cluster.release, cause.message))
        };
        // A message that cannot be computed falls back on the fixed one, as it does in the pack.
        if let Some(whole) = Validation::with_message(rule, self.written).filter(|it| refusal(it).is_none()) {
            return Ok(whole);
        }
        let validation = Validation::of(rule, self.written).map_err(|why| why.to_string())?;
        refusal(&validation).map_or(Ok(validation), Err)
    }

    fn new_name(&self, class: Class, taken: &mut BTreeSet<String>) -> String {
        const LONGEST_PACK_NAME: usize = 100;
        let pack = self.pack.name();
        let pack = pack[..pack.floor_char_boundary(LONGEST_PACK_NAME)].trim_end_matches(['.', '-']);
        let (status, warnings) = (class.is_for_status.then_some("status"), class.warns.then_some("warnings"));
        let parts = [pack, self.plural, self.hook.version()].into_iter().chain(status).chain(warnings);
        let plain = parts.collect::<Vec<_>>().join(".");
        let (mut name, mut number) = (plain.clone(), 1);
        while !taken.insert(name.clone()) {
            number += 1;
            name = format!("{plain}.{number}");
        }
        name
    }

    fn policy(&self, name: &str, class: Class, validations: &[&Validation]) -> Value {
        let resource = if class.is_for_status { format!("{}/status", self.plural) } else { self.plural.into() };
        let rule = json!({
            "apiGroups": [self.hook.group()],
            "apiVersions": [self.hook.version()],
            "resources": [resource],
            "operations": ["CREATE", "UPDATE"],
        });
        // A write in a version that the pack lacks is converted to its first one, as it would be for a webhook.
        let of_kind =
            self.pack.hooks().iter().filter(|it| it.group() == self.hook.group() && it.kind() == self.hook.kind());
        let versions: Vec<_> = of_kind.map(Hook::version).collect();
        let is_first = versions.first() == Some(&self.hook.version());
        let mut spec = json!({
            "failurePolicy": "Fail",
            "matchConstraints": {"matchPolicy": if is_first { "Equivalent" } else { "Exact" }, "resourceRules": [rule]},
            "validations": Vec::from_iter(validations.iter().map(|it| &it.entry)),
        });
        let others = BTreeSet::from_iter(versions.into_iter().filter(|version| *version != self.hook.version()));
        if is_first && !others.is_empty() {
            let expression = format!("!(request.requestKind.version in {})", json!(others));
            spec["matchConditions"] = json!([{"name": "no-rules-of-its-own", "expression": expression}]);
        }
        let variables = BTreeSet::from_iter(validations.iter().flat_map(|it| &it.variables));
        if !variables.is_empty() {
            spec["variables"] =
                variables.iter().map(|it| json!({"name": it.name, "expression": it.expression})).collect();
        }
        object(POLICY, name, spec)
    }
}

fn binding(name: &str, class: Class) -> Value {
    let spec = json!({"policyName": name, "validationActions": [if class.warns { "Warn" } else { "Deny" }]});
    object("ValidatingAdmissionPolicyBinding", name, spec)
}

fn object(kind: &str, name: &str, spec: Json) -> Value {
    Value::from(&json!({"apiVersion": API_VERSION, "kind": kind, "metadata": {"name": name}, "spec": spec}))
}
