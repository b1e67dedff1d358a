//! Counts the agreements of the admission mode, and prints its faults as cases.

use std::collections::BTreeMap;

use kratchet_core::{Release, Verdict};
use serde_json::Value as Json;

use super::request::Hearing;
use super::ruling::parting;
use crate::parity::print::{comment, flow, said};
use crate::parity::tally::{Counts, Tally, percent};

#[derive(Default)]
pub struct Score {
    pub tally: Tally,
    /// The server's refusals, by plugin.
    refusals: BTreeMap<&'static str, usize>,
    /// The number of cases with each difference.
    pub faults: BTreeMap<String, usize>,
}

impl Score {
    pub fn record(&mut self, Hearing { request, server, engine, difference }: &Hearing) {
        let agrees = difference.is_none();
        let mut counts = Counts::of(server.answer.verdict, engine.answer.verdict);
        if server.answer.verdict == Verdict::Allowed {
            counts = counts.with_object(agrees);
        }
        for plugin in &server.plugins {
            counts = counts.with_causes(agrees);
            *self.refusals.entry(plugin).or_default() += 1;
        }
        self.tally.count(format!("{:?}", request.write()).to_lowercase(), counts);
        if let Some(difference) = difference {
            *self.faults.entry(difference.clone()).or_default() += 1;
        }
    }

    pub fn print_faults(&self) {
        self.faults
            .iter()
            .for_each(|(difference, cases)| println!("{}", comment(&format!("{difference} ({cases} cases)"))));
    }

    pub fn print_shares(&self) {
        let cases = self.tally.total().cases;
        let agreed = cases - self.faults.values().sum::<usize>();
        println!("# alike in verdict, plugin and object: {agreed}, or {:.3}%", percent(agreed, cases));
        for (plugin, count) in &self.refusals {
            println!("# {:4.1}% refused by {plugin}", percent(*count, cases));
        }
    }
}

/// In the form of `crates/kratchet-engine/tests/admission/cases`.
pub fn case(hearing: &Hearing, context: &[&Json], release: Release) -> String {
    let Hearing { request, server, engine, difference } = hearing;
    let mut lines = vec![comment(difference.as_deref().unwrap_or_default())];
    lines.extend([said("server", &server.answer), said("kratchet", &engine.answer)]);
    let are_admitted = server.admitted.is_object() && engine.admitted.is_object();
    if let Some((_, theirs, ours)) = parting(&server.admitted, &engine.admitted).filter(|_| are_admitted) {
        lines.extend([comment(&format!("server: {}", flow(theirs))), comment(&format!("kratchet: {}", flow(ours)))]);
    }
    lines.push(format!("case: NAME\nrelease: \"{release}\"\nstored:"));
    lines.extend(context.iter().map(|object| format!("- {}", brief(object))));
    lines.extend(request.old.iter().map(|old| format!("put: true\nold: {}", brief(old))));
    lines.push(format!("new: {}\n---", brief(&request.new)));
    lines.join("\n")
}

fn brief(object: &Json) -> String {
    let mut object = object.clone();
    object["metadata"].as_object_mut().map(|metadata| metadata.remove("managedFields"));
    flow(&object)
}
