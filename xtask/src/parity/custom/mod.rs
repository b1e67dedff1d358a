//! The episodes of the custom mode: generated CRDs as cases, and then their objects.

mod expression;
mod install;
mod schema;

use std::sync::Arc;

use anyhow::{Context, Result};
use kratchet_catalog::Resource;
use kratchet_core::Verdict;
use serde_json::{Value as Json, json};

pub use self::expression::Grammar;
pub use self::install::{Looser, SCHEMA, install, uninstall};
pub use self::schema::Designer;
use super::edit::{Edit, Place, Step, at, edited};
use super::episode::{Episode, retagged};
use super::guide::Site;
use super::mutate::{Aim, Mutator};
use super::stored::Origin;
use super::subject::{Home, Subject, TAG};
use super::trial::{Case, Write};
use super::vocabulary::Faults;

impl Episode<'_> {
    /// `group` is that of the CRD which this worker may change.
    pub fn custom(&mut self, grammar: &Grammar, group: &str) -> Result<()> {
        let is_about_rules = self.rng.u8(..5) < 2;
        for _ in 0..8 {
            let draft = self.draft(grammar, if is_about_rules { 1 } else { 0 }, Faults::OneIn(25))?;
            let mut mutator = Mutator { vocabulary: self.vocabulary, rng: &mut self.rng, faults: Faults::OneIn(3) };
            let edits = mutator.edits(draft.guide(self.sides.release()), &draft.object, Aim::SameObject);
            let edits = if is_about_rules { Vec::new() } else { edits };
            self.case(&Case { subject: draft, origin: None, write: Write::Create, edits }, None)?;
        }
        let draft = self.draft(grammar, if is_about_rules { 10 } else { 0 }, Faults::Never)?;
        let Some(draft) = self.repaired(draft)? else { return Ok(()) };
        if self.rng.u8(..4) == 0 {
            let origin = if self.rng.u8(..4) == 0 { Origin::Applied } else { Origin::Created };
            self.updates(&draft, origin, 12)?;
        }

        let mut definition = draft.object;
        (definition["metadata"]["name"], definition["spec"]["group"]) =
            (format!("widgets.{group}").into(), group.into());
        let sides = self.sides.with_definition(&definition)?;
        let mut episode = Episode { sides: &sides, rng: self.rng.fork(), tally: self.tally, ..*self };
        episode.objects(&Arc::new(definition), is_about_rules)
    }

    /// A CRD with a group of its own. With `rules` it is one for testing CEL.
    fn draft(&mut self, grammar: &Grammar, rules: usize, faults: Faults) -> Result<Subject> {
        let mutator = Mutator { vocabulary: self.vocabulary, rng: &mut self.rng, faults };
        let (mut designer, group) =
            (Designer { grammar, mutator, release: self.sides.release() }, format!("draft-{TAG}.example.com"));
        let definition =
            if rules > 0 { designer.rule_definition(&group, rules) } else { designer.any_definition(&group) };
        let resource =
            Resource::find("apiextensions.k8s.io/v1", "CustomResourceDefinition").context("no kind for CRDs")?;
        Ok(Subject { object: retagged(&definition), home: Home::BuiltIn(resource) })
    }

    fn objects(&mut self, definition: &Arc<Json>, is_about_rules: bool) -> Result<()> {
        if !install(self.sides.client, definition)? {
            self.tally.set_apart("a CRD that the server would not store");
            return Ok(());
        }
        for _ in 0..if is_about_rules { 20 } else { 6 } {
            let subject = self.object(definition, Faults::OneIn(if is_about_rules { 8 } else { 12 }));
            self.case(&Case { subject, origin: None, write: Write::Create, edits: Vec::new() }, None)?;
        }
        for origin in [Origin::Created, self.rng.choice([Origin::Applied, Origin::Manifest]).unwrap_or(Origin::Applied)]
        {
            let subject = self.object(definition, Faults::Never);
            if let Some(subject) = self.repaired(subject)? {
                self.creates(&subject, 5)?;
                self.updates(&subject, origin, 10)?;
            }
        }
        let lacking = [Looser::Checks, Looser::Checks, Looser::ChecksAndListTypes, Looser::Schema];
        let lacking = self.rng.choice(lacking).unwrap_or(Looser::Checks);
        let mut subject = self.object(definition, Faults::OneIn(4));
        if lacking == Looser::Schema {
            let mut mutator = Mutator { vocabulary: self.vocabulary, rng: &mut self.rng, faults: Faults::OneIn(2) };
            subject.object = edited(
                &subject.object,
                &mutator.edits(subject.guide(self.sides.release()), &subject.object, Aim::SameObject),
            );
        }
        self.updates(&subject, Origin::Looser(lacking), 20)
    }

    fn object(&mut self, definition: &Arc<Json>, faults: Faults) -> Subject {
        let api_version = format!("{}/v1", definition["spec"]["group"].as_str().unwrap_or_default());
        let metadata = retagged(&json!({"name": format!("widget-{TAG}"), "namespace": "default"}));
        let mut object = json!({"apiVersion": api_version, "kind": "Widget", "metadata": metadata});
        let subject = Subject { object: Json::Null, home: Home::Custom(definition.clone()) };
        let root = Site::root(subject.guide(self.sides.release()));
        let mut mutator = Mutator { vocabulary: self.vocabulary, rng: &mut self.rng, faults };
        for name in ["spec", "status"] {
            if let Some(site) = root.child(Step::Member(name.into())) {
                object[name] = mutator.value(&site, 5);
            }
        }
        // With all of its rules in play, hardly an object would be allowed.
        if let Some(fields) = object["spec"].as_object_mut().filter(|fields| fields.len() > 6 && self.rng.u8(..4) > 0) {
            fields.retain(|_, _| self.rng.u8(..5) == 0);
        }
        Subject { object, ..subject }
    }

    /// Removes what the server objects to, until it accepts the object. Each attempt counts as a case.
    fn repaired(&mut self, mut subject: Subject) -> Result<Option<Subject>> {
        for _ in 0..5 {
            let case = Case { subject, origin: None, write: Write::Create, edits: Vec::new() };
            let Some(answer) = self.case(&case, None)? else { break };
            subject = case.subject;
            if answer.verdict == Verdict::Allowed {
                return Ok(Some(subject));
            }
            let fields = answer.causes.keys().filter_map(|cause| Some(cause.split_once(' ')?.1));
            let mut places: Vec<Place> = fields.map(|field| culprit(&subject.object, field)).collect();
            // From the back, so that a removal shifts no other's index.
            places.sort();
            places.dedup();
            let removals: Vec<Edit> = places
                .into_iter()
                .rev()
                .filter(|place| place.len() > 1)
                .map(|place| Edit { place, value: None })
                .collect();
            if removals.is_empty() {
                break;
            }
            subject.object = edited(&subject.object, &removals);
        }
        Ok(None)
    }
}

/// The deepest part of the object on a path that the server names, but a whole rule or default.
fn culprit(object: &Json, field: &str) -> Place {
    let field = field.replacen("spec.validation.", "spec.versions[0].schema.", 1);
    let mut place = Place::new();
    for word in field.split(['.', '[', ']']).filter(|word| !word.is_empty()) {
        place.push(word.parse().map_or_else(|_| Step::Member(word.into()), Step::Index));
        if at(object, &place).is_none() {
            place.pop();
            break;
        }
        let is_rule = matches!(&place[..], [.., list, _] if list.name() == Some("x-kubernetes-validations"));
        if is_rule || word == "default" {
            break;
        }
    }
    place
}
