//! No denial rests on what was made up for an old manifest. A verdict that another stored object could overturn
//! becomes a warning that says on what it hangs.

use kratchet_core::{Alternative, Expected, Finding, Manifests, Model, Outcome, Reason, Verdict, pipeline};
use kratchet_syntax::Value;

use crate::stored::Stored;
use crate::{Way, World, finding_at};

kratchet_core::rules! {
    /// The verdict on an update hangs on something that the cluster added to the old manifest, such as an address.
    pub GUESS = "depends-on-cluster".warning();
}

const ADVICE: &str = "the old manifest does not tell, but --cluster or a dump as --old would";

/// Judges one update over a stored object.
type Judge<'a> = &'a dyn Fn(Value, &Stored<'_>) -> Outcome;

struct Trial<'a> {
    world: &'a World,
    model: &'a dyn Model,
    new: &'a Value,
    stored: &'a Stored<'a>,
    judge: Judge<'a>,
}

impl World {
    pub(crate) fn despite_guesses(
        &self,
        model: &dyn Model,
        new: Value,
        stored: &Stored<'_>,
        way: Way,
        judge: Judge<'_>,
    ) -> Outcome {
        let Some(old) = stored.manifest else { return judge(new, stored) };
        let manifests = Manifests { stored: &stored.hub_form, old, new: &new, is_put: way == Way::Replace };
        let alternatives: Vec<_> = manifests.of_metadata().chain(model.alternatives(manifests)).collect();
        let mut outcome = if alternatives.is_empty() {
            drop(alternatives);
            judge(new, stored)
        } else {
            Trial { world: self, model, new: &new, stored, judge }.weigh(&alternatives)
        };
        if !outcome.causes.is_empty() && model.has_status(&self.cluster) {
            self.excuse_missing_status(old, &mut outcome);
        }
        outcome
    }

    /// Nothing can stand in for the status of a custom resource, which a rule on the whole object may read.
    fn excuse_missing_status(&self, old: &Value, outcome: &mut Outcome) {
        let Some(Ok((definition, _))) = self.custom(old).map(|custom| custom.current.read()) else { return };
        let on_whole = || definition.versions().iter().flat_map(|version| &version.schema().rules);
        let reads_status = |cause: &mut Finding| match cause.expected.as_deref() {
            Some(Expected::Expression(source)) => {
                let names = ["self.status", "self.?status", "oldSelf.status", "oldSelf.?status"];
                names.iter().any(|name| source.contains(name)) && on_whole().any(|rule| rule.rule == *source)
            }
            _ => false,
        };
        outcome.warnings.extend(outcome.causes.extract_if(.., reads_status).map(|cause| {
            let message = format!("{}, unless the object's status allows it; {ADVICE}", cause.message);
            Finding { message, ..cause }.under(&GUESS)
        }));
    }
}

impl Trial<'_> {
    fn weigh(&self, alternatives: &[Alternative<'_>]) -> Outcome {
        let (kinder, harsher): (Vec<_>, Vec<_>) = alternatives.iter().partition(|it| it.is_kinder);
        let mut outcome = (self.judge)(self.new.clone(), self.stored);
        if outcome.verdict() == Verdict::Denied {
            return self.at_best(outcome, kinder);
        }
        let threats = harsher.into_iter().filter(|it| self.supposing(&[it]).verdict() == Verdict::Denied);
        outcome.warnings.extend(threats.map(|threat| self.warning("is refused if", threat)));
        outcome
    }

    /// Lifts a denial that the kindest state does not bear out, with a warning for each thing that has to be so. One
    /// that stays keeps all its causes, and the warnings tell which of them are uncertain.
    fn at_best(&self, denial: Outcome, mut needed: Vec<&Alternative<'_>>) -> Outcome {
        if needed.is_empty() {
            return denial;
        }
        let best = self.supposing(&needed);
        // If validation passes in the kindest state, the refusal that is sure is admission's.
        let is_by_admission = |it: &Outcome| it.causes.first().is_some_and(|cause| cause.plugin.is_some());
        if is_by_admission(&best) && !is_by_admission(&denial) {
            return best;
        }
        if best.causes.len() >= denial.causes.len() {
            return denial;
        }
        for index in (0..needed.len()).rev() {
            let alternative = needed.remove(index);
            if needed.is_empty() || self.supposing(&needed).causes.len() > best.causes.len() {
                needed.insert(index, alternative);
            }
        }
        let mut outcome = if best.causes.is_empty() { best } else { denial };
        outcome.warnings.extend(needed.iter().map(|alternative| self.warning("passes only if", alternative)));
        outcome
    }

    fn supposing(&self, alternatives: &[&Alternative<'_>]) -> Outcome {
        let (mut object, cluster) = (self.stored.hub_form.clone(), &self.world.cluster);
        alternatives.iter().for_each(|alternative| (alternative.suppose)(&mut object));
        // What was taken from the new manifest still lacks its defaults.
        self.model.convert_from_hub(&mut object, cluster);
        (self.judge)(self.new.clone(), &self.stored.with_hub_form(pipeline::load(self.model, object, cluster)))
    }

    fn warning(&self, fate: &str, Alternative { path, condition, .. }: &Alternative<'_>) -> Finding {
        finding_at(self.new, path, &GUESS, Reason::Invalid, format_args!("{fate} {condition}; {ADVICE}"))
    }
}
