//! One line of a template or of its values may be the cause of a finding in many objects. People read it once.

use std::collections::BTreeMap;

use kratchet_workspace::check::Judged;
use kratchet_workspace::counted;

use crate::report::Diagnostic;

const MOST_NAMED: usize = 5;

/// By place and rule: the first object, and the others.
#[derive(Default)]
pub struct Repeats(BTreeMap<(String, usize, String), (String, Vec<String>)>);

impl Repeats {
    /// Whether another object has shown this finding.
    pub fn has_told(
        &mut self,
        judged: &Judged<'_>,
        Diagnostic { file, line, label, rule, .. }: &Diagnostic<'_>,
    ) -> bool {
        // The first line stands for a place that could not be traced.
        if judged.source.rendering().is_none() || *line == 1 {
            return false;
        }
        let name = format!("{judged} of {}", judged.source.bundle.id);
        let key = (file.to_string(), *line, format!("{label}, {rule}"));
        let (first, others) = self.0.entry(key).or_insert_with(|| (name.clone(), Vec::new()));
        if *first != name && others.last() != Some(&name) {
            others.push(name.clone());
        }
        *first != name
    }

    /// A line for each finding that was held back.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter(|(_, (_, others))| !others.is_empty()).map(|((file, line, what), (_, others))| {
            let (count, names) =
                (counted(others.len(), "more object"), others[..others.len().min(MOST_NAMED)].join(", "));
            let rest = if others.len() > MOST_NAMED { ", …" } else { "" };
            format!("What {file}:{line} brings ({what}) holds for {count}: {names}{rest}")
        })
    }
}
