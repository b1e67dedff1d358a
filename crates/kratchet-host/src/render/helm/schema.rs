//! What a chart's `values.schema.json` would have Helm load.

use std::path::Path;

use serde_json::Value as Json;

use super::contents;
use crate::files::Storage;
use crate::render::{Rendered, Site, failed};
use crate::trust::shown;

const REFERENCES: [&str; 4] = ["$ref", "$dynamicRef", "$recursiveRef", "$schema"];
/// Helm has these built in.
const DRAFTS: [&str; 6] = ["", "/draft-04", "/draft-06", "/draft-07", "/draft/2019-09", "/draft/2020-12"];

/// Whether Helm's complaint is of a schema that it could not load.
pub fn tells_of_loading(complaint: &str) -> bool {
    complaint.contains("schema") && ["failing loading", "Get \"", "open /"].iter().any(|it| complaint.contains(it))
}

impl<S: Storage> Site<'_, S> {
    pub(super) fn check_schemas(&self, chart: &Path) -> Rendered<()> {
        if !chart.starts_with(self.cell.path()) {
            return Ok(());
        }
        let schemas = contents::read(chart, &|name| Path::new(name).ends_with("values.schema.json"));
        for (name, bytes) in schemas.map_err(|error| self.unreadable(chart, &error))? {
            let (name, text) = (self.relabel(&name), String::from_utf8_lossy(&bytes));
            if text.trim().is_empty() {
                continue;
            }
            let schema: Json = serde_json::from_str(text.trim_start_matches('\u{feff}'))
                .map_err(|error| failed(format!("{name}:{}: it is not JSON", error.line())))?;
            for address in loaded_by(&schema) {
                if !is_on_the_web(address) {
                    return Err(failed(format!("{name} refers to the file {}, which is not read", shown(address))));
                }
                self.check_address(address)?;
            }
        }
        Ok(())
    }
}

/// A relative reference stands for each `$id` that it might lead from.
fn loaded_by(schema: &Json) -> Vec<&str> {
    let (mut references, mut bases, mut waiting) = (Vec::new(), Vec::new(), vec![schema]);
    while let Some(value) = waiting.pop() {
        references.extend(REFERENCES.iter().filter_map(|key| value[key].as_str()).map(document_of));
        bases.extend(["$id", "id"].iter().filter_map(|key| value[key].as_str()).filter(|it| is_on_the_web(it)));
        waiting.extend(value.as_array().into_iter().flatten());
        waiting.extend(value.as_object().into_iter().flat_map(|object| object.values()));
    }
    let embedded = embedded(schema);
    references.retain(|it| !it.is_empty() && !it.starts_with("urn:") && !is_draft(it) && !embedded.contains(it));
    let (relative, mut loaded): (Vec<_>, Vec<_>) =
        references.into_iter().partition(|it| !it.contains(':') && !it.starts_with("//") && !bases.is_empty());
    loaded.extend(bases.into_iter().filter(|_| !relative.is_empty()));
    loaded
}

/// The documents that it holds, in places where its draft looks for them.
fn embedded(schema: &Json) -> Vec<&str> {
    let draft = schema["$schema"].as_str().unwrap_or_default();
    let places: &[&str] = if draft.contains("draft-0") { &["definitions"] } else { &["definitions", "$defs"] };
    let parts = places.iter().filter_map(|place| schema[place].as_object()).flat_map(|parts| parts.values());
    let is_heeded = |part: &&Json| {
        let draft = part["$schema"].as_str().unwrap_or(draft);
        let is_hidden_by_reference = draft.contains("draft-0") && part.get("$ref").is_some();
        !draft.contains("draft-04") && !is_hidden_by_reference
    };
    let ids = parts.chain([schema]).filter(is_heeded).filter_map(|part| part["$id"].as_str());
    ids.map(document_of).filter(|id| is_on_the_web(id)).collect()
}

fn document_of(reference: &str) -> &str {
    reference.split('#').next().unwrap_or_default()
}

fn is_on_the_web(address: &str) -> bool {
    address.split_once("://").is_some_and(|(scheme, _)| matches!(&*scheme.to_ascii_lowercase(), "http" | "https"))
}

fn is_draft(address: &str) -> bool {
    let path = address.strip_prefix("http://json-schema.org").or(address.strip_prefix("https://json-schema.org"));
    path.and_then(|path| path.strip_suffix("/schema")).is_some_and(|draft| DRAFTS.contains(&draft))
}
