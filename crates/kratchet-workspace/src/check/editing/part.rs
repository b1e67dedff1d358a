//! A file that a kustomization changes, or applies as a patch. What it lacks may come from elsewhere.

use std::path::Path;
use std::sync::Arc;

use kratchet_core::{Finding, Outcome, Reason};
use kratchet_engine::{Context, OLD_MANIFEST, World};
use kratchet_syntax::{Segment, Value};

use crate::bundle::{Bundle, Sending, Tool};
use crate::gitops::requested_write;
use crate::input::{Role, Source};
use crate::settings::Write;

/// It stands in for the tool, and keeps only the findings about what the file itself says.
pub enum Part {
    Resource(Option<Arc<dyn Tool>>),
    Patch,
}

/// A resource as if nothing changed it.
pub fn as_written(name: &str, text: String) -> Source {
    let guess = Some("the old object is from a kustomization that was not built".into());
    Source::new(name.into(), text, Role::Found, Arc::new(Bundle { guess, ..Bundle::folder_of(Path::new(name)) }))
}

impl Part {
    pub fn source(self, name: &str, text: String) -> Source {
        let bundle = Bundle { tool: Some(Arc::new(self)), ..Bundle::folder_of(Path::new(name)) };
        Source::new(name.into(), text, Role::Found, Arc::new(bundle))
    }

    fn keeps(&self, finding: &Finding, object: &Value) -> bool {
        let path = &finding.path.0;
        let value = object.follow(path);
        let names: Vec<_> = path.iter().filter_map(Segment::name).collect();
        let is_directive = names.iter().any(|name| name.starts_with('$'));
        let is_written = !value.is_null() && finding.reason != Reason::Required;
        let is_rewritten = match names[..] {
            ["metadata", "name"] => object.get("kind").str() == "Namespace",
            ["metadata", "annotations", _] => finding.reason == Reason::TypeInvalid,
            _ => value.str().contains("$("),
        };
        if is_directive || !is_written || is_rewritten || finding.is_of(&OLD_MANIFEST) {
            return false;
        }
        // A patch with a `target` may have any name, kind and version.
        let is_about_target = matches!(names[..], ["apiVersion" | "kind"] | ["metadata", "name"]);
        let is_about_one_value = finding.is_of(&kratchet_catalog::UNKNOWN_FIELD)
            || finding.reason == Reason::TypeInvalid
            || (finding.expected.is_some() && !value.is_collection());
        matches!(self, Self::Resource(_)) || (is_about_one_value && !is_about_target)
    }
}

impl Tool for Part {
    fn sending(&self, object: &Value) -> Sending {
        match self {
            Self::Resource(Some(tool)) => tool.sending(object),
            Self::Resource(None) => Sending::Always(requested_write(object).unwrap_or(Write::Apply)),
            Self::Patch => Sending::Always(Write::Create),
        }
    }

    fn prunes(&self, _: &Value) -> bool {
        false
    }

    fn settings(&self) -> String {
        if let Self::Resource(Some(tool)) = self { tool.settings() } else { String::new() }
    }

    /// Its namespace is not known.
    fn world_for(&self, _: &Value, world: &World) -> Option<World> {
        Some(world.clone().with_context(Context::default()))
    }

    fn has_open_variables(&self) -> bool {
        true
    }

    fn review(&self, object: &Value, _: Option<&Value>, outcome: &mut Outcome) {
        outcome.lists_mut().into_iter().for_each(|findings| findings.retain(|it| self.keeps(it, object)));
    }
}
