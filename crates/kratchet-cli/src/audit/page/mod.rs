//! `--output html`: the findings as data in a page that loads nothing, and shows them only as text.

use std::collections::BTreeMap;
use std::io::{self, Write};

use kratchet_analysis::audit::{Problem, Summary};
use kratchet_analysis::trial::Operation;
use serde_json::json;

use super::arguments::meaning;
use super::show;
use crate::report::printable_json;

const MARKUP: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

#[derive(Default)]
pub struct Page {
    /// The items of a JSON array.
    findings: String,
    help: BTreeMap<String, String>,
}

/// Inside a script element only `<` can end the data early.
fn embedded(value: &impl serde::Serialize) -> io::Result<String> {
    Ok(printable_json(&serde_json::to_string(value)?).replace('<', "\\u003c"))
}

impl Page {
    pub fn add(&mut self, problem: &Problem) -> io::Result<()> {
        let causes = &problem.diagnosis.causes;
        let headings: Vec<_> = causes.iter().map(|cause| cause.heading(&problem.identity.kind)).collect();
        self.help
            .extend(causes.iter().map(|cause| (cause.rule.id.to_string(), cause.rule.documentation.trim().into())));
        if !self.findings.is_empty() {
            self.findings += ",\n";
        }
        self.findings += &embedded(&(show::line(problem, problem.releases), headings))?;
        Ok(())
    }

    pub fn write(&self, out: &mut impl Write, summary: &Summary, errors: &[anyhow::Error]) -> io::Result<()> {
        let mut operations = Operation::ALL;
        operations.sort_unstable_by(|left, right| right.cmp(left));
        let about = embedded(&json!({
            "summary": summary.to_string(),
            "releases": summary.releases.to_string(),
            "operations": operations.map(|operation| (operation.as_str(), meaning(operation))),
            "help": self.help,
            "errors": errors.iter().map(|error| format!("{error:#}")).collect::<Vec<_>>(),
        }))?;
        let findings = &self.findings;
        write!(out, "{MARKUP}<style>\n{STYLE}</style>\n")?;
        writeln!(out, r#"<script type="application/json" id="data">[{about},[{findings}]]</script>"#)?;
        write!(out, "<script>\n{SCRIPT}</script>\n")?;
        out.flush()
    }
}
