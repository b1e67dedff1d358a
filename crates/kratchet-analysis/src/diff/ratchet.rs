//! Other ways to write a change, which refuse the same new values and let stored objects be edited.

use kratchet_core::{Model, Subresource, Verdict};
use kratchet_crd::Version;
use kratchet_engine::{Request, Way, World};
use kratchet_syntax::{Segment, Text, Value};

use super::change::{Change, Outlook};
use super::definition::Edition;
use super::proof::stored;
use super::rewrites::{Proposal, proposals};
use super::rules::NO_OP;
use super::{Proof, Ratchet, pattern};
use crate::edit::{Edit, child_path};
use crate::trial::{Operation, Operations, Trial};
use crate::witness::{Generator, only_version, samples, schema_at, source_at};

/// Each takes a compilation of the whole version, so a version gets advice for only so many changes.
pub(super) const MOST: usize = 32;

const RULES: &str = "x-kubernetes-validations";

pub(super) fn may_help(change: &Change<'_>, proof: &Proof) -> bool {
    let has_form = matches!(change.outlook, Outlook::Rule(..) | Outlook::Standing(_)) || change.id == "required";
    let edits: Operations = [Operation::Spec, Operation::Status, Operation::Metadata].into_iter().collect();
    has_form && proof.stored.is_none() && proof.blocked.meets(edits)
}

/// The first proposal that the server takes, and under which the stored witness can be edited.
pub(super) fn proven(
    edition: &Edition<'_>,
    version: &Version,
    source: &Generator<'_>,
    change: &Change<'_>,
    proof: &Proof,
) -> Option<Ratchet> {
    let stored = stored(source, &proof.witness).or_else(|| stored(&edition.generator(version), &proof.witness))?;
    let is_stuck = |world: &World| Trial::of(world, &stored).blocked().contains(Operation::Metadata);
    let mut refused = neighbours(version, change, &stored);
    let accepts = |world: &World, edited: &Value| {
        let is_status = version.has_status(&world.cluster) && edited.get("status") != stored.get("status");
        let subresource = if is_status { Subresource::Status } else { Subresource::None };
        world
            .hold(&stored)
            .is_ok_and(|held| held.update(edited.clone(), Way::Replace, subresource).verdict() == Verdict::Allowed)
    };
    refused.retain(|edited| !accepts(edition.world, edited));
    let was_stuck = is_stuck(edition.world);
    let holds = |proposal: &Proposal| {
        let world = only_version(edition.world, edition.definition, rewritten(version, change, proposal))?;
        let definition = world.definitions.definition(edition.definition.group(), edition.definition.kind())?;
        let is_refused = !Generator::new(&world, definition, definition.versions().first()?).accepts(&proof.witness);
        let is_freed = !is_stuck(&world) && (was_stuck || refused.iter().any(|edited| accepts(&world, edited)));
        let request =
            Request { new: definition.source().clone(), old: None, way: Way::Replace, subresource: Subresource::None };
        let is_taken = || World::new(world.cluster.clone()).judge(request).verdict() == Verdict::Allowed;
        ((is_refused || change.id == NO_OP) && is_freed && is_taken()).then_some(())
    };
    let proposals = proposals(edition, version, change)?;
    proposals.into_iter().find(|proposal| holds(proposal).is_some()).map(|proposal| proposal.written_out(change))
}

/// The object with one field set, of those beside the ones that the change is about.
fn neighbours(version: &Version, change: &Change<'_>, stored: &Value) -> Vec<Value> {
    const MOST_FIELDS: usize = 16;
    let pattern = &change.path[..change.path.len() - usize::from(change.id == "required")];
    let Some((node, place)) = schema_at(version.schema(), pattern).zip(pattern::places(pattern, stored).pop()) else {
        return Vec::new();
    };
    let fields = node.properties.iter().filter(|(name, _)| !node.is_implicit(name)).take(MOST_FIELDS);
    let values = fields.flat_map(|(name, field)| samples(field, 2).into_iter().map(move |value| (name, value)));
    let edited = |(name, value): (&Text, Value)| {
        Edit::set(&child_path(&place, Segment::Field(name.clone())), value).applied_to(stored)
    };
    values.filter_map(edited).collect()
}

fn rewritten(version: &Version, change: &Change<'_>, proposal: &Proposal) -> Value {
    let mut source = version.source().clone();
    let (path, keyword, is_replaced): (_, _, &dyn Fn(&Value) -> bool) = match change.outlook {
        Outlook::Rule(rule, _) | Outlook::Standing(rule) => {
            (&change.path, RULES, &move |it| it.get("rule").str() == rule.rule)
        }
        _ => (&proposal.path, "required", &|it| it.as_str() == change.path.last().and_then(Segment::name)),
    };
    let node = source_at(&mut source, path);
    node.set(keyword, node.get(keyword).items().iter().filter(|it| !is_replaced(it)).cloned().collect::<Vec<_>>());
    let entry =
        proposal.keys().into_iter().map(|(key, value)| (Text::from(key), value)).collect::<kratchet_syntax::Map>();
    source_at(&mut source, &proposal.path).push(RULES, entry);
    source
}

impl Proposal {
    fn keys(&self) -> Vec<(&'static str, Value)> {
        let optional = self.has_optional_old_self.then(|| ("optionalOldSelf", true.into()));
        let message = (!self.message.is_empty()).then(|| ("message", self.message.as_str().into()));
        [("rule", self.rule.as_str().into())].into_iter().chain(optional).chain(message).collect()
    }

    fn written_out(&self, change: &Change<'_>) -> Ratchet {
        let keys =
            |sign: &str| self.keys().iter().map(|(key, value)| format!("{key}{sign}{value}")).collect::<Vec<_>>();
        Ratchet {
            field: pattern::display(&self.path),
            replaces: if change.id == "required" { "`required`" } else { "the rule" },
            crd: format!("{RULES}:\n- {}", keys(": ").join("\n  ")),
            marker: format!("// +kubebuilder:validation:XValidation:{}", keys("=").join(",")),
        }
    }
}
