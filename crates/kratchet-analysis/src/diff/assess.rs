//! Judges a change: by a proof that it is safe, or by a witness that it is not.

use kratchet_cel::Environment;
use kratchet_crd::{CelRule, Schema};
use kratchet_syntax::{Segment, Value};

use super::change::{Change, Outlook, Trigger};
use super::rules::{NO_OP, is_same, refuses_unchanged, uses_old};
use super::search::Search;
use super::{Assessment, Proof};
use crate::witness::schema_at;

const NO_WITNESS: &str = "no object was found that it refuses, but there may be one";
const FREED: &str = "updates that it refused may now be accepted";

fn judged(proof: Option<Proof>, doubt: &'static str) -> Assessment {
    proof.map_or(Assessment::Unproven(doubt), |proof| Assessment::Breaking(Box::new(proof)))
}

impl Search<'_> {
    /// Nothing for what turns out to be no change. A new rule that traps objects is a second change.
    pub fn assess<'c>(&self, change: Change<'c>) -> Vec<(Change<'c>, Assessment)> {
        let path = &change.path[..];
        let assessment = match &change.outlook {
            Outlook::Safe => Assessment::Safe,
            Outlook::Notice(effect) => Assessment::Notice(effect),
            Outlook::Doubt(doubt) => Assessment::Unproven(doubt),
            Outlook::Values(sign, values) => {
                let shared = (change.id == "required").then(|| self.by_omission(path)).flatten();
                match shared.or_else(|| self.by_values(path, *sign, values)) {
                    None if self.was_a_rule(path, change.id) => Assessment::Safe,
                    proof => judged(proof, NO_WITNESS),
                }
            }
            Outlook::Junctors => judged(self.by_junctors(path), NO_WITNESS),
            Outlook::Meaning(trigger, doubt) => judged(self.by_meaning(path, *trigger), doubt),
            Outlook::Default(effect) if self.kept_rules_pass(path) => Assessment::Notice(effect),
            Outlook::Default(_) => judged(self.by_meaning(path, Trigger::Absent), "a rule may refuse the other value"),
            Outlook::Standing(rule) => match self.stuck(path, rule, self.has_all_rules) {
                None => return Vec::new(),
                proof => judged(proof, NO_WITNESS),
            },
            Outlook::Freed(rule) if self.converse.proves(path, rule) => Assessment::Safe,
            Outlook::Freed(_) => Assessment::Notice(FREED),
            Outlook::Rule(rule, gone) => return self.new_rule(rule, &gone.clone(), change),
        };
        vec![(change, assessment)]
    }

    fn new_rule<'c>(&self, rule: &'c CelRule, gone: &[&CelRule], change: Change<'c>) -> Vec<(Change<'c>, Assessment)> {
        let path = &change.path[..];
        let trap = self.stuck(path, rule, true).map(|proof| {
            let (message, outlook) = (refuses_unchanged(rule), Outlook::Standing(rule));
            (
                Change { path: path.to_vec(), id: NO_OP, message, position: change.position, outlook },
                judged(Some(proof), ""),
            )
        });
        // Of a rule that was added, the trap already tells that it refuses updates.
        let is_told = trap.is_some() && change.id == "rule-added";
        let assessment = if self.prover.proves(path, rule) {
            Some(Assessment::Safe)
        } else {
            let proof =
                self.by_rule(path, rule, gone).or_else(|| (!is_told).then(|| self.by_update(path, rule, gone))?);
            (proof.is_some() || !is_told).then(|| judged(proof, NO_WITNESS))
        };
        assessment.map(|it| (change, it)).into_iter().chain(trap).collect()
    }

    /// Whether the unchanged rules at and above a field pass whatever they did, although its default is another.
    fn kept_rules_pass(&self, path: &[Segment]) -> bool {
        (0..=path.len()).map(|depth| &path[..depth]).all(|above| {
            let nodes = schema_at(self.old.schema(), above).zip(schema_at(self.new.schema(), above));
            nodes.is_some_and(|(old, new)| {
                // The server itself holds a default against the field's own rules.
                let may_object = |rule: &&CelRule| above.len() < path.len() || uses_old(rule);
                let is_kept = |rule| old.rules.iter().any(|other| is_same(rule, other));
                new.rules.iter().filter(may_object).all(|rule| !is_kept(rule) || self.prover.proves(above, rule))
            })
        })
    }

    /// Whether the old rules imply a keyword.
    fn was_a_rule(&self, path: &[Segment], keyword: &str) -> bool {
        let proves = || {
            let field = schema_at(self.new.schema(), path).filter(|it| !it.is_nullable)?;
            let (path, source) = match (keyword, path.split_last()) {
                ("required", Some((name, parent))) => {
                    (parent, format!("has(self.{})", kratchet_cel::escape(name.name()?)?))
                }
                _ => (path, as_rule(field, keyword)?),
            };
            let node = schema_at(self.new.schema(), path)?.cel(self.release()).clone();
            let program = Environment::for_stored(self.release()).variable("self", node).compile(&source).ok()?;
            Some(self.prover.implies(path, &program))
        };
        proves() == Some(true)
    }
}

fn as_rule(node: &Schema, keyword: &str) -> Option<String> {
    let bound = |sign: &str, bound: kratchet_crd::Bound| {
        let or_equal = if bound.is_exclusive { "" } else { "=" };
        (bound.limit.fract() == 0.0).then(|| format!("self {sign}{or_equal} {}", bound.limit))
    };
    let is_listable = |choice: &Value| choice.as_str().is_some() || choice.as_int().is_some();
    Some(match keyword {
        "minimum" | "exclusiveMinimum" => bound(">", node.minimum?)?,
        "maximum" | "exclusiveMaximum" => bound("<", node.maximum?)?,
        "minLength" => format!("size(self) >= {}", node.length.min?),
        "maxLength" => format!("size(self) <= {}", node.length.max?),
        "minItems" => format!("size(self) >= {}", node.item_count.min?),
        "maxItems" => format!("size(self) <= {}", node.item_count.max?),
        "pattern" => format!("self.matches({})", Value::from(node.pattern.as_ref()?.as_str())),
        "enum" if node.choices.iter().all(is_listable) => format!("self in {}", Value::from(node.choices.clone())),
        _ => return None,
    })
}
