//! The rules that no test makes fail: those of the CRDs under test, of the policies in a context, and of packs' files.

use std::path::Path as FilePath;

use indexmap::IndexMap;
use kratchet_core::Finding;
use kratchet_core::server_text::{Ending, Said};
use kratchet_syntax::{Path, Text, Value, read};
use kratchet_workspace::outside::Files;
use rustc_hash::{FxHashMap, FxHashSet};

use super::object::{Lines, Object};
use super::plan::Plan;
use super::stage::Played;

pub struct Coverage {
    pub total: usize,
    pub untested: Vec<Untested>,
}

pub struct Untested {
    pub file: String,
    pub line: usize,
    /// The CRD with its version and field, the policy, or the pack.
    pub subject: String,
    /// The expression, or the id of a pack's rule.
    pub rule: String,
}

/// A rule that was false.
pub enum Broken {
    Crd { expression: String, path: Path },
    Policy { policy: Text, expression: String },
    Pack { id: String },
}

impl Broken {
    pub fn of(finding: &Finding) -> Option<Self> {
        match (finding.complaint.as_ref().map(|it| &it.said), &finding.rule) {
            (_, kratchet_core::RuleRef::Loaded(rule)) => Some(Self::Pack { id: rule.id.to_string() }),
            (Some(Said::Rule(rule)), _) if rule.ending == Ending::False => {
                Some(Self::Crd { expression: rule.expression.clone(), path: finding.path.clone() })
            }
            (Some(Said::Policy { policy, expression, .. }), _) => {
                Some(Self::Policy { policy: policy.clone(), expression: expression.clone() })
            }
            _ => None,
        }
    }
}

/// A rule's subject and text. Editions of a CRD that have the same rule at the same place share it.
type Key = (String, String);

#[derive(Default)]
pub struct Rules {
    /// With the file and line of each.
    all: IndexMap<Key, (String, usize)>,
    broken: FxHashSet<Key>,
    /// By file and version, and then by expression.
    of_crds: FxHashMap<(String, String), FxHashMap<String, Vec<Site>>>,
}

/// Where a CRD has a rule.
struct Site {
    /// The name of each field on the way. An item or a map's value has none.
    steps: Vec<Option<Text>>,
    has_field_path: bool,
    subject: String,
}

impl Rules {
    pub fn add(&mut self, files: &dyn Files, plan: &Plan<'_>, played: &[Played]) {
        let of_tests = plan.suite.tests.iter().flat_map(|test| &test.setting.objects);
        plan.suite.setting.objects.iter().chain(of_tests).for_each(|object| self.add_policy(object));
        let packs: Vec<_> = plan.target.pack_files().map(|file| (file, self.add_pack(files, file))).collect();
        for Played { test, crd, broken, .. } in played {
            let version = plan.version_of(&plan.suite.tests[*test]);
            let whole = crd.as_ref().and_then(|crd| crd.whole().ok());
            let edition = whole.map(|crd| (format!("{}:{}", crd.lines.file, crd.line()), version.to_owned()));
            if let Some((crd, edition)) = whole.zip(edition.as_ref()).filter(|(_, it)| !self.of_crds.contains_key(it)) {
                let sites = self.add_crd(crd, version);
                self.of_crds.insert(edition.clone(), sites);
            }
            let key = |broken: &Broken| match broken {
                Broken::Crd { expression, path } => {
                    let sites = self.of_crds.get(edition.as_ref()?)?.get(expression)?;
                    let site = sites.iter().filter(|site| site.reports_at(path)).max_by_key(|site| site.steps.len())?;
                    Some((site.subject.clone(), expression.clone()))
                }
                Broken::Policy { policy, expression } => Some((policy_named(policy), expression.clone())),
                Broken::Pack { id } => packs
                    .iter()
                    .find(|(_, (_, ids))| ids.contains(id))
                    .map(|(_, (subject, _))| (subject.clone(), id.clone())),
            };
            let keys: Vec<_> = broken.iter().filter_map(key).collect();
            self.broken.extend(keys);
        }
    }

    pub fn finish(self) -> Coverage {
        let total = self.all.len();
        let untested = self.all.into_iter().filter(|(key, _)| !self.broken.contains(key));
        let mut untested: Vec<_> =
            untested.map(|((subject, rule), (file, line))| Untested { file, line, subject, rule }).collect();
        untested.sort_by(|left, right| (&left.file, left.line).cmp(&(&right.file, right.line)));
        Coverage { total, untested }
    }

    fn insert(&mut self, subject: &str, rule: &Value, lines: &Lines) {
        let place = || (lines.file.clone(), lines.at(rule.position));
        self.all.entry((subject.into(), rule.str().into())).or_insert_with(place);
    }

    fn add_policy(&mut self, Object { value, lines }: &Object) {
        if value.get("kind").str() == "ValidatingAdmissionPolicy" {
            let subject = policy_named(value.get("metadata").get("name").str());
            let validations = value.get("spec").get("validations").items();
            validations.iter().for_each(|it| self.insert(&subject, it.get("expression"), lines));
        }
    }

    /// The pack's name as a subject, and its ids.
    fn add_pack(&mut self, files: &dyn Files, file: &str) -> (String, Vec<String>) {
        let text = files.read(FilePath::new(file)).unwrap_or_default();
        let mut packs = read::documents(&text).filter_map(|document| Some((document, document.parse().ok()?.value)));
        let Some((document, pack)) = packs.find(|(_, pack)| !pack.is_null()) else { return Default::default() };
        let (subject, lines) =
            (format!("pack {}", pack.get("name").str()), Lines::of(file, &document, pack.position, 0));
        let ids =
            pack.get("kinds").items().iter().flat_map(|kind| kind.get("rules").items()).map(|rule| rule.get("id"));
        let ids = ids.inspect(|id| self.insert(&subject, id, &lines)).map(|id| id.str().into()).collect();
        (subject, ids)
    }

    fn add_crd(&mut self, Object { value: crd, lines }: &Object, version: &str) -> FxHashMap<String, Vec<Site>> {
        let versions = crd.get("spec").get("versions").items().iter().filter(|it| it.get("name").str() == version);
        let mut waiting: Vec<_> = versions.map(|it| (it.get("schema").get("openAPIV3Schema"), Vec::new())).collect();
        let mut sites: FxHashMap<String, Vec<Site>> = FxHashMap::default();
        while let Some((node, steps)) = waiting.pop() {
            for rule in node.get("x-kubernetes-validations").items() {
                let subject = format!("{} {version}{}", crd.get("metadata").get("name").str(), field_of(&steps));
                self.insert(&subject, rule.get("rule"), lines);
                let site = Site { steps: steps.clone(), has_field_path: !rule.get("fieldPath").is_empty(), subject };
                sites.entry(rule.get("rule").str().into()).or_default().push(site);
            }
            let named = node.get("properties").entries().map(|(name, child)| (child, Some(Text::from(name))));
            let unnamed = ["items", "additionalProperties"].map(|key| (node.get(key), None));
            let children = named.chain(unnamed).filter(|(child, _)| child.as_map().is_some());
            waiting.extend(children.map(|(child, step)| (child, [&steps[..], &[step]].concat())));
        }
        sites
    }
}

impl Site {
    fn reports_at(&self, Path(path): &Path) -> bool {
        let is_as_deep =
            if self.has_field_path { path.len() > self.steps.len() } else { path.len() == self.steps.len() };
        let mut pairs = self.steps.iter().zip(path);
        is_as_deep && pairs.all(|(step, segment)| step.is_none() || step.as_deref() == segment.name())
    }
}

fn policy_named(name: &str) -> String {
    format!("policy {name}")
}

/// Such as `: spec.ports[*].name`, and nothing for the root.
fn field_of(steps: &[Option<Text>]) -> String {
    let spelled = |(number, step): (usize, &Option<Text>)| match step {
        Some(name) => format!("{}{name}", if number == 0 { ": " } else { "." }),
        None => "[*]".into(),
    };
    steps.iter().enumerate().map(spelled).collect()
}
