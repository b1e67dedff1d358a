//! Varies the other fields of an object until a rule minds what the client does to one.

use kratchet_crd::{CelRule, Expression, Schema};
use kratchet_syntax::Value;

use super::bench::{Bench, Verdict, holds};
use super::probes::Probe;
use super::rules;
use super::sites::Site;
use crate::witness::{Exploration, Hints, result};

/// How many objects are tried for one rule. A field is read by many rules, but by few with `oldSelf`.
const STEPS: usize = 60;
const TRANSITION_STEPS: usize = 400;

impl Bench<'_> {
    /// `object` is admitted, has the probe's value, and is written back without a refusal.
    pub fn deadlock_near(&self, site: &Site<'_>, probe: &Probe, object: &Value) -> Option<Verdict> {
        let mut watchers = rules::watchers(self.generator.schema(), &site.path);
        watchers.find_map(|(length, node, rule)| {
            let found = self.refused_by(rule, node, length, site, probe, object)?;
            let is_deadlock = |it: &Value| {
                holds(it, site, &probe.value) && matches!(self.judge(site, it, probe), Verdict::Deadlock(..))
            };
            is_deadlock(&found).then(|| self.judge(site, &self.generator.shrink(found, &is_deadlock), probe))
        })
    }

    /// The rule stands on `node`, which `length` steps of the site's path lead to.
    fn refused_by(
        &self,
        rule: &CelRule,
        node: &Schema,
        length: usize,
        site: &Site<'_>,
        probe: &Probe,
        start: &Value,
    ) -> Option<Value> {
        let (path, release) = (&site.path[..length], self.subject.world.cluster.release);
        let (program, hints) =
            (rule.program(Expression::Rule, node, release).ok()?, Hints::of_rules([(rule, node)], release));
        // As the client sends it, and as it is stored if only this field is not yet in the client's form.
        let sides = |object: &Value| {
            let sent = self.as_read(&self.client.object(self.subject.root, &self.as_read(object)).value);
            (self.with(sent.clone(), site, &probe.value), sent)
        };
        let is_hit = &|object: &Value| {
            let (stored, sent) = sides(object);
            let (old, new) = (stored.follow(path), sent.follow(path));
            let passes = |value| result(program, value, Some(old)) == Some(true);
            holds(object, site, &probe.value) && !new.is_null() && !passes(new) && passes(old)
        };
        let signature = &|object: &Value| {
            let (stored, sent) = sides(object);
            hints.probes.signature(sent.follow(path), Some(stored.follow(path)))
        };
        let steps = if program.uses("oldSelf") { TRANSITION_STEPS } else { STEPS };
        let exploration = Exploration { generator: &self.generator, path, hints: &hints, signature };
        exploration.find_within(steps, start.clone(), is_hit, &|_| false)
    }
}
