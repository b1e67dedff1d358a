//! What a rule or a junctor talks about, and so what is worth varying.

use std::sync::Mutex;

use kratchet_core::Release;
use kratchet_crd::{CelRule, Expression, Schema};
use kratchet_pattern::{Pattern, example};
use kratchet_syntax::{Text, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::probes::Probes;
use super::{lengths, pattern_of, strings};

/// Arguments on which a function of CEL succeeds, by a part of its name.
const ARGUMENTS: [(&str, &[&str]); 9] = [
    ("url", &["https://example.com", "http://example.com/a?b"]),
    ("ip", &["10.0.0.1", "fd00::1"]),
    ("cidr", &["10.0.0.0/8", "fd00::/64", "192.168.0.0/24"]),
    ("quantity", &["1", "0", "-1", "1000Gi"]),
    ("duration", &["1s", "0s", "1h", "10000h"]),
    ("timestamp", &["2024-01-01T00:00:00Z", "1970-01-01T00:00:00Z", "2999-01-01T00:00:00Z"]),
    ("semver", &["1.0.0", "0.0.1"]),
    ("int", &["1", "0", "-1", "1000000"]),
    ("format", &["a.b", "-", "A"]),
];

#[derive(Default)]
pub(crate) struct Hints {
    /// Identifiers, among them the names of fields.
    words: FxHashSet<Text>,
    /// The names in `has(…)`, which may be keys of a map.
    tested: Vec<Text>,
    pub literals: Vec<Value>,
    patterns: Vec<Pattern>,
    pub probes: Probes,
    /// What [`Self::around_patterns`] has found, by the address of the node.
    texts: Mutex<FxHashMap<usize, Vec<Text>>>,
}

impl Hints {
    /// From all rules and junctors of a node.
    pub fn of_node(node: &Schema, release: Release) -> Self {
        let mut hints = Self::default();
        node.rules.iter().for_each(|rule| hints.add_rule(rule, node, release));
        hints.add_junctors(node);
        hints
    }

    /// From these rules, each with its node. Only these hints have probes.
    pub fn of_rules<'a>(rules: impl IntoIterator<Item = (&'a CelRule, &'a Schema)>, release: Release) -> Self {
        let mut hints = Self::default();
        for (rule, node) in rules {
            hints.add_rule(rule, node, release);
            hints.probes.add(rule, node, release);
        }
        hints
    }

    pub fn add_rule(&mut self, rule: &CelRule, node: &Schema, release: Release) {
        let words = rule.rule.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').filter(|it| !it.is_empty());
        for word in words {
            let function = word.strip_prefix("is").unwrap_or(word);
            let arguments = ARGUMENTS.iter().filter(|(name, _)| name.eq_ignore_ascii_case(function));
            if self.words.insert(word.into()) {
                self.literals.extend(arguments.flat_map(|(_, texts)| *texts).map(|text| Value::from(*text)));
            }
        }
        let tests = rule.rule.split("has(").skip(1).filter_map(|rest| rest.split_once(')')?.0.rsplit_once('.'));
        self.tested.extend(tests.map(|(_, name)| Text::from(name.trim())));
        let has_patterns = ["matches", "find", "findAll"].iter().any(|word| self.words.contains(*word));
        for literal in rule.program(Expression::Rule, node, release).map(|it| it.literals()).unwrap_or_default() {
            if has_patterns && literal.str().contains(['^', '$', '[', '\\', '|', '*', '+']) {
                self.add_pattern(literal.str());
            }
            self.add_literal(literal);
        }
    }

    pub fn add_junctors(&mut self, node: &Schema) {
        for part in node.all_of.iter().chain(&node.any_of).chain(&node.one_of).chain(node.not.as_deref()) {
            self.add_keywords(part);
        }
    }

    /// Takes in the keywords of a node and of those below it.
    fn add_keywords(&mut self, node: &Schema) {
        let names = node.required.iter().chain(node.properties.keys());
        self.words.extend(names.map(|name| kratchet_cel::escape(name).map_or_else(|| name.clone(), Text::from)));
        self.add_limits(node);
        self.add_junctors(node);
        node.children().for_each(|child| self.add_keywords(child));
    }

    /// Takes in the choices, bounds, format and pattern of one node.
    pub fn add_limits(&mut self, node: &Schema) {
        let counts = [node.length, node.item_count, node.property_count].into_iter().flat_map(|it| [it.min, it.max]);
        let numbers = [node.minimum, node.maximum].into_iter().flatten().map(|it| it.limit).chain(node.multiple_of);
        let limits = counts.flatten().map(Value::from).chain(numbers.map(Value::from));
        let literals =
            node.choices.iter().cloned().chain(limits).chain(strings::of_format(&node.format).map(Value::from));
        literals.for_each(|literal| self.add_literal(literal));
        if let Some(pattern) = &node.pattern {
            self.add_pattern(pattern.as_str());
        }
    }

    pub fn add_literal(&mut self, literal: Value) {
        const MOST: usize = 64;
        if self.literals.len() < MOST && !self.literals.contains(&literal) {
            self.literals.push(literal);
        }
    }

    fn add_pattern(&mut self, source: &str) {
        if self.patterns.iter().all(|known| known.as_str() != source) {
            self.patterns.extend(Pattern::new(source));
        }
    }

    pub fn names(&self, field: &str) -> bool {
        self.words.contains(field) || kratchet_cel::escape(field).is_some_and(|word| self.words.contains(&*word))
    }

    pub fn tested(&self) -> impl Iterator<Item = Text> {
        self.tested.iter().take(4).cloned()
    }

    /// For each pattern, strings of the node that it matches and that it does not; and one that all match.
    pub fn around_patterns(&self, node: Option<&Schema>) -> Vec<Text> {
        let search = || {
            let own = node.and_then(pattern_of);
            let (least, most) = node.map_or(0..=strings::LONGEST, lengths).into_inner();
            let find = |matching: Vec<&Pattern>, avoiding: &[&Pattern]| {
                example(&[own.as_slice(), &matching].concat(), avoiding, least.max(1)..=most)
            };
            let each = self.patterns.iter().flat_map(|it| [find(vec![it], &[]), find(Vec::new(), &[it])]);
            let all = (self.patterns.len() > 1).then(|| find(self.patterns.iter().collect(), &[]));
            all.into_iter().chain(each).flatten().map(Text::from).collect()
        };
        let address = node.map_or(0, |node| std::ptr::from_ref(node).addr());
        self.texts.lock().map(|mut known| known.entry(address).or_insert_with(search).clone()).unwrap_or_default()
    }
}
