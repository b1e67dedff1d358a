//! Releases of which kratchet lacks some values. What may hang on those is never denied.

use std::sync::Arc;

use kratchet_core::{Finding, Outcome};
use kratchet_syntax::Value;
use rustc_hash::FxHashMap;

use crate::bundle::helm::{self, Release};
use crate::bundle::{Bundle, Gathering, Tool, Wrapper};

kratchet_core::rules! {
    /// A fault of a release counts only if kratchet has all the values that could mend it.
    VALUES_UNKNOWN = "values-not-known";
}

#[derive(Default)]
pub struct Unknowns {
    /// Each `${NAME}` that stands for a single value.
    pub placeholders: Vec<String>,
    /// What holds values of which not even the keys are known.
    pub values: Option<String>,
}

struct Unsure {
    tool: Arc<dyn Tool>,
    /// What any fault may hang on.
    lacks: Option<String>,
}

/// As [`helm::render`].
pub fn render(gathering: &mut Gathering<'_>, releases: Vec<(Release, Unknowns)>) {
    let (first_source, first_ruling) = (gathering.sources.len(), gathering.rulings.len());
    let (mut unsure, mut all) = (FxHashMap::default(), Vec::new());
    for (mut release, unknowns) in releases {
        release.bundle.guess = unknowns.values.as_ref().map(|what| format!("the values in {what} are not known"));
        if unknowns.values.is_some() || !unknowns.placeholders.is_empty() {
            unsure.insert(release.bundle.id.clone(), unknowns);
        }
        all.push(release);
    }
    helm::render(gathering, all);

    for sources in gathering.sources[first_source..].chunk_by_mut(|left, right| left.bundle.id == right.bundle.id) {
        let Some(unknowns) = unsure.get(&sources[0].bundle.id) else { continue };
        // A placeholder that the chart has not passed on as it is may have become anything.
        let lost = unknowns.placeholders.iter().find(|it| !sources.iter().any(|source| source.text.contains(*it)));
        let lacks = unknowns.values.as_ref().or(lost);
        for source in sources {
            let Some(tool) = source.bundle.tool.clone() else { continue };
            let tool = Unsure { tool, lacks: lacks.cloned() };
            source.bundle = Arc::new(Bundle { tool: Some(Arc::new(tool)), ..Bundle::clone(&source.bundle) });
        }
    }
    for ruling in &mut gathering.rulings[first_ruling..] {
        let unknowns = unsure.get(&ruling.source.bundle.id);
        if let Some(lacks) = unknowns.and_then(|it| it.values.as_ref().or(it.placeholders.first())) {
            doubt(&mut ruling.outcome, lacks);
        }
    }
}

fn doubt(outcome: &mut Outcome, lacks: &str) {
    for cause in outcome.causes.drain(..).chain(outcome.stalls.drain(..)) {
        let message = format!("may hang on {lacks}, which is not known. Without that it {}", cause.message);
        outcome.doubts.push(Finding { message, fix: None, ..cause.under(&VALUES_UNKNOWN) });
    }
}

impl Wrapper for Unsure {
    fn inner(&self) -> &dyn Tool {
        &*self.tool
    }

    fn has_open_variables(&self) -> bool {
        true
    }

    fn review(&self, object: &Value, old: Option<&Value>, outcome: &mut Outcome) {
        self.tool.review(object, old, outcome);
        self.lacks.iter().for_each(|lacks| doubt(outcome, lacks));
    }
}
