//! Applies the mutations of the policies that match, each to the result of the one before.

use kratchet_cel::Budget;
use kratchet_core::{Finding, Outcome, Reason};
use kratchet_syntax::{Text, Value};
use rustc_hash::FxHashSet;

use super::definition::Needs;
use super::index::Indexes;
use super::invocation::{Invocation, invocations, needs};
use super::parameters::Parameter;
use super::patch::{self, Refusal};
use super::reading::{Purpose, Reading, Scene};
use super::subject::Subject;
use super::versions::{INCONVERTIBLE, Version};
use super::{FAILURE, MUTATING, UNDECIDED};
use crate::admission::admitted::TEMPLATE_GENERATION;
use crate::admission::{Attributes, Round};

/// The policy, binding and parameter of each invocation of the first round that runs again in the second.
type Reinvocable = FxHashSet<[Text; 3]>;

struct Mutator<'a, 'o> {
    object: &'o mut Value,
    request: &'a Attributes<'a>,
    outcome: &'o mut Outcome,
    needs: Needs,
    /// It lasts until the object changes, or a policy wants another version.
    subject: Option<(Version<'a>, Subject<'a>)>,
    /// The server asks for a second round after any patch, even one that changes nothing.
    has_patched: bool,
}

pub(super) fn mutate(object: &mut Value, request: &Attributes<'_>, round: &mut Round, outcome: &mut Outcome) {
    // These policies come before the steps that give a Job its labels and a DaemonSet its annotation, but see both.
    let shares_labels = request.writes("batch", "Job") && !object.get("metadata").has("labels");
    if shares_labels {
        request.target.model.allocate(object, request.cluster());
    }
    if request.writes("apps", "DaemonSet") {
        object.child("metadata").child("annotations").default(TEMPLATE_GENERATION, "0");
    }
    let has_patched = run_policies(object, request, round, outcome);
    // Only a patch parts a Job's labels from its template's, which are still to get the generated ones.
    if shares_labels && !has_patched {
        object.child("metadata").remove("labels");
    }
    round.should_reinvoke |= has_patched;
}

/// Tells whether any of them patched the object.
fn run_policies(object: &mut Value, request: &Attributes<'_>, round: &mut Round, outcome: &mut Outcome) -> bool {
    let invocations = invocations(&Indexes::of(request.context()).mutating, object, request, outcome);
    let earlier = round.memory.take().and_then(|memory| memory.downcast::<Reinvocable>().ok());
    let mut reinvocable = earlier.unwrap_or_default();
    let mut mutator =
        Mutator { object, request, outcome, needs: needs(&invocations), subject: None, has_patched: false };
    for invocation in &invocations {
        let is_due = !round.is_reinvocation || reinvocable.contains(&key(invocation));
        let is_eager = invocation.speaker.policy.spec.get("reinvocationPolicy").str() == "IfNeeded";
        if mutator.invoke(invocation, is_due).is_some() && is_eager {
            reinvocable.insert(key(invocation));
        }
    }
    round.memory = Some(reinvocable);
    mutator.has_patched
}

fn key(Invocation { speaker, parameter, .. }: &Invocation<'_>) -> [Text; 3] {
    let parameter = if let Parameter::Seen(entry, _) = parameter { entry.name() } else { "" };
    [speaker.policy.name.clone(), speaker.binding.name.clone(), parameter.into()]
}

impl<'a> Mutator<'a, '_> {
    /// `None` unless its mutations ran. Its match conditions run, and can fail, even if it is not due.
    fn invoke(&mut self, invocation: &Invocation<'a>, is_due: bool) -> Option<()> {
        self.serialize(invocation)?;
        let scene = Scene::of(&self.subject.as_ref()?.1, self.request);
        let speaker = invocation.conditions(&scene, self.object, self.outcome).filter(|_| is_due)?;
        for (role, program) in &invocation.programs.mutations {
            self.serialize(invocation)?;
            let scene = Scene::of(&self.subject.as_ref()?.1, self.request);
            let reading = Reading::new(&scene, invocation, Purpose::Patch);
            let mut session = reading.session();
            let patch = match session.patch(program, &mut Budget::for_object()) {
                Ok(patch) => patch,
                Err(error) => {
                    speaker.error("a mutation", &error, self.object, session.focus(), self.outcome);
                    continue;
                }
            };
            drop(reading);
            match (patch::apply(*role, &patch, self.object, invocation.version, self.request), speaker.doubt) {
                (Ok(patched), _) if patched == *self.object => self.has_patched = true,
                (Ok(_), Some(what)) => speaker.undecided(what, self.object, None, self.outcome),
                (Ok(patched), None) => (*self.object, self.subject, self.has_patched) = (patched, None, true),
                (Err(Refusal { why, place, is_final }), _) => {
                    let why = if speaker.hides_values { "its patch does not fit the object" } else { &why };
                    if is_final || !speaker.policy.ignores_failures {
                        speaker.refuse(&FAILURE, Reason::Invalid, why, self.object, place, self.outcome);
                    }
                }
            }
        }
        Some(())
    }

    fn serialize(&mut self, Invocation { version, speaker, .. }: &Invocation<'a>) -> Option<()> {
        if self.subject.as_ref().is_none_or(|(its, _)| its != version) {
            self.subject = Subject::of(self.object, self.request, *version, self.needs).map(|it| (*version, it));
        }
        if self.subject.is_none() {
            speaker.undecided(INCONVERTIBLE, self.object, None, self.outcome);
        }
        self.subject.as_ref().map(drop)
    }
}

/// A mutation that could not be judged might have supplied what is missing, or mended what a later step refuses.
pub(in crate::admission) fn doubt_what_follows(outcome: &mut Outcome) {
    let is_open_mutation = |doubt: &Finding| doubt.plugin == Some(MUTATING.plugin) && *doubt.rule == UNDECIDED;
    if outcome.doubts.iter().any(is_open_mutation) {
        let might_be_mended = |cause: &mut Finding| cause.plugin.is_some() || cause.reason == Reason::Required;
        outcome.doubts.extend(outcome.causes.extract_if(.., might_be_mended).map(|cause| Finding {
            message: format!("{}; unless a mutating policy that cannot be judged mends this", cause.message),
            ..cause
        }));
    }
}
