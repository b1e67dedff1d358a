//! A pack's file. Every file of a format that an earlier release read has to keep its meaning.

mod checks;
mod default;
mod embedded;
mod export;
mod kind;
mod operations;
mod path;
mod reporter;
mod rule;
mod scope;
mod source;
mod types;

use std::sync::Arc;

use default::PathDefault;
pub use export::{Export, ExportError};
pub(crate) use kind::WrittenKind;
use kratchet_catalog::{Resource, split_api_version};
use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN};
use kratchet_core::{Cluster, Model, Policy, Release, Rule, RuleRef, did_you_mean};
use kratchet_syntax::{Value, read};
use path::Shape;
pub use reporter::run_check;
use rule::PathRule;
use scope::Scope;
use source::{PackFormat, Source};

use super::{Hook, Pack, PackError};
use crate::Definitions;

const POLICIES: [(&str, Policy); 4] = [
    ("Never", Policy::Never),
    ("Unchanged", Policy::Unchanged),
    ("InOldList", Policy::InOldList),
    ("OldViolates", Policy::OldViolates),
];

impl Pack {
    /// Loads a pack from YAML, and checks its paths and expressions against those of its CRDs that are known.
    ///
    /// `origin` names the file in faults.
    pub fn from_text(origin: &str, text: &str, definitions: &Definitions) -> Result<Self, PackError> {
        let mut filled = read::documents(text)
            .map(|document| (document, document.parse()))
            .filter(|(_, parsed)| !parsed.as_ref().is_ok_and(|it| it.value.is_null()));
        let Some((document, parsed)) = filled.next() else {
            return Err(PackError::File(vec![format!("{origin}:1:1: the pack is empty")]));
        };
        let mut loader = Loader { source: Source::new(origin, document), definitions, rules: Vec::new() };
        let pack = match parsed {
            Ok(parsed) => {
                for (dropped, position) in &parsed.dropped {
                    let message = match dropped {
                        read::Dropped::RepeatedKey(key) => format!("`{key}` is written twice"),
                        read::Dropped::Rest => "the pack ends before this text; check the indentation".into(),
                    };
                    loader.source.fault(*position, message);
                }
                loader.pack(&parsed.value)
            }
            Err(error) => loader.source.fault(error.position, &error).and(None),
        };
        let mut faults = loader.source.into_faults();
        faults.extend(filled.next().map(|(it, _)| format!("{origin}:{}:1: a pack is one document", it.first_line)));
        pack.filter(|_| faults.is_empty()).ok_or(PackError::File(faults))
    }
}

struct Loader<'a> {
    source: Source<'a>,
    definitions: &'a Definitions,
    rules: Vec<RuleRef>,
}

pub fn check_names() -> impl Iterator<Item = &'static str> {
    checks::CHECKS.iter().map(|(name, _)| *name)
}

/// What is known of a kind in one version.
struct Subject<'a> {
    shape: Shape<'a>,
    has_status: Option<bool>,
}

impl<'a> Loader<'a> {
    fn pack(&mut self, top: &Value) -> Option<Pack> {
        let format = top.get("packFormat");
        self.source.format = match format.as_int() {
            Some(1) => PackFormat::First,
            Some(2) => PackFormat::Second,
            Some(later @ 3..) => {
                let message = format_args!("this kratchet reads packFormat 1 and 2; format {later} needs a newer one");
                return self.source.fault(format.position, message).and(None);
            }
            _ => {
                let position = format.position.or(top.position);
                return self.source.fault(position, "a pack needs `packFormat: 1` or `packFormat: 2`").and(None);
            }
        };
        self.source.fields(top, &["packFormat", "name", "kinds"], &[]);
        let name = self.source.name(top, "name", &DNS_SUBDOMAIN);
        let hooks: Vec<Hook> = self.source.list(top, "kinds").iter().flat_map(|kind| self.kind(kind)).collect();
        Some(Pack { rules: std::mem::take(&mut self.rules), ..Pack::new(name?, hooks) })
    }

    /// A hook for each of its versions.
    fn kind(&mut self, entry: &Value) -> Vec<Hook> {
        if !self.source.fields(entry, &["apiVersion", "kind", "rules"], &["variables", "defaults"]) {
            return Vec::new();
        }
        let (kind, api_versions) = (self.source.required_text(entry, "kind"), self.source.texts(entry, "apiVersion"));
        let defaults = self.source.optional_list(entry, "defaults");
        let entries = if defaults.is_empty() {
            self.source.list(entry, "rules")
        } else {
            self.source.optional_list(entry, "rules")
        };
        let rules: Vec<_> = entries.iter().filter_map(|entry| Some((entry, self.rule(entry)?))).collect();
        let mut hook = |api_version: &Value| {
            let Subject { shape, has_status } = self.subject(api_version, entry.get("kind"))?;
            let source = &mut self.source;
            let mut scope = Scope::load(entry, shape, source);
            let defaults = defaults.iter().filter_map(|it| PathDefault::load(it, has_status, &mut scope, source));
            let defaults = defaults.collect();
            let rules = rules.iter().filter_map(|(it, rule)| PathRule::load(it, rule.clone(), &mut scope, source));
            let rules = rules.collect();
            let written =
                WrittenKind { format: source.format, variables: scope.into_variables(), defaults, rules, has_status };
            Some(written.into_hook(api_version.str(), kind?))
        };
        api_versions.iter().filter(|_| kind.is_some()).filter_map(&mut hook).collect()
    }

    fn subject(&mut self, api_version: &Value, kind: &Value) -> Option<Subject<'a>> {
        if let Some(resource) = Resource::find(api_version.str(), kind.str()) {
            return Some(Subject {
                shape: Shape::BuiltIn(&resource.root),
                has_status: Some(resource.has_status_in(Release::NEWEST)),
            });
        }
        let (group, version) = split_api_version(api_version.str());
        let Some(definition) = self.definitions.definition(group, kind.str()) else {
            let built_in = Resource::all().iter().filter(|it| it.group() == group).map(|it| it.kind);
            let mut namesakes: Vec<_> = self.definitions.kinds().filter(|it| it.0 == group).map(|it| it.1).collect();
            namesakes.retain(|name| *name != kind.str());
            namesakes.extend(built_in);
            namesakes.sort_unstable();
            let hint = did_you_mean(kind.str(), namesakes);
            if group.contains('.') && hint.is_empty() {
                return Some(Subject { shape: Shape::Unknown, has_status: None });
            }
            let message = format_args!("{} has no kind {}{hint}", api_version.str(), kind.str());
            return self.source.fault(kind.position, message).and(None);
        };
        let Some(found) = definition.versions().iter().find(|it| it.name() == version) else {
            let known: Vec<_> = definition.versions().iter().map(|it| it.name()).collect();
            let message =
                format_args!("the CRD of {} has no version {version}; it has {}", kind.str(), known.join(", "));
            return self.source.fault(api_version.position, message).and(None);
        };
        Some(Subject {
            shape: Shape::Custom(found.schema()),
            has_status: Some(found.has_status(&Cluster::new(Release::NEWEST))),
        })
    }

    /// Entries that share an id are one rule at several paths. A built-in rule may have the same id, since a later
    /// release can add one.
    fn rule(&mut self, entry: &Value) -> Option<RuleRef> {
        const KEYS: [&str; 9] = ["id", "path", "cel", "check", "message", "reason", "policy", "warning", "description"];
        const LATER_KEYS: [&str; 4] = ["operations", "messageExpression", "fieldPath", "optionalOldSelf"];
        self.source.fields(entry, &KEYS, &LATER_KEYS).then_some(())?;
        let policy = self.source.choice(entry, "policy", &POLICIES).unwrap_or(Policy::Never);
        let is_warning = self.source.flag(entry, "warning");
        let description = self.source.text(entry, "description").or(entry.get("message").as_str());
        let (id, position) = (self.source.name(entry, "id", &DNS_LABEL)?, entry.get("id").position);
        if let Some(rule) = self.rules.iter().find(|rule| rule.id == id) {
            if (rule.policy, rule.is_warning) != (policy, is_warning) {
                self.source.fault(position, format_args!("an earlier rule {id:?} has another `policy` or `warning`"));
            }
            return Some(rule.clone());
        }
        let test = description.or(entry.get("cel").as_str()).unwrap_or(entry.get("check").str());
        let documentation =
            format!("{} {}", entry.get("path").str(), test.split_whitespace().collect::<Vec<_>>().join(" "));
        let rule = Rule {
            id: id.to_owned().into(),
            documentation: documentation.into(),
            policy,
            is_warning,
            ..Rule::new("", "")
        };
        let rule = RuleRef::Loaded(Arc::new(rule));
        self.rules.push(rule.clone());
        Some(rule)
    }
}
