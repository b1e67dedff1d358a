//! Puts a generated CRD in force.
//!
//! Each worker keeps one CRD and changes its schema, since the server delays creates in a CRD's first seconds.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use kratchet_testbed::Client;
use serde_json::{Value as Json, json};

const DEFINITIONS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
pub const SCHEMA: &str = "/spec/versions/0/schema/openAPIV3Schema";

/// What an earlier edition of a CRD lacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Looser {
    Checks,
    ChecksAndListTypes,
    /// It kept any field of any type.
    Schema,
}

/// Returns once the server judges by this CRD, or with `false` if it refuses the CRD.
pub fn install(client: &Client, definition: &Json) -> Result<bool> {
    // A change reaches the handler a moment after it is stored. A deprecation warning shows which edition it has.
    let mut hasher = DefaultHasher::new();
    definition.hash(&mut hasher);
    let edition = format!("edition {:x}", hasher.finish());
    let group = definition["spec"]["group"].as_str().unwrap_or_default();
    let is_in_force = || {
        let warnings = client.get(&format!("/apis/{group}/v1/namespaces/default/widgets/none"))?.warnings;
        anyhow::Ok(warnings.iter().any(|warning| warning.contains(&edition)))
    };
    if is_in_force()? {
        return Ok(true);
    }
    let mut marked = definition.clone();
    let Some(version) = marked.pointer_mut("/spec/versions/0") else { return Ok(false) };
    (version["deprecated"], version["deprecationWarning"]) = (true.into(), edition.as_str().into());
    let patch = json!({"spec": {"versions": marked["spec"]["versions"]}});
    let mut answer = client.patch(&format!("{DEFINITIONS}/widgets.{group}"), &patch)?;
    if answer.status == 404 {
        answer = client.post(DEFINITIONS, &marked)?;
    }
    let start = Instant::now();
    while answer.is_success() && !is_in_force()? {
        ensure!(start.elapsed() < Duration::from_secs(60), "the CRD of {group} is not in force after a minute");
        sleep(Duration::from_millis(15));
    }
    Ok(answer.is_success())
}

pub fn uninstall(client: &Client, group: &str) -> Result<()> {
    client.delete(&format!("{DEFINITIONS}/widgets.{group}")).map(drop)
}

impl Looser {
    pub fn than(self, definition: &Json) -> Json {
        let mut looser = definition.clone();
        match looser.pointer_mut(SCHEMA) {
            Some(schema) if self == Self::Schema => {
                *schema = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
            }
            Some(schema) => self.strip(schema),
            None => {}
        }
        looser
    }

    fn strip(self, schema: &mut Json) {
        const STRUCTURE: [&str; 5] = ["type", "properties", "items", "additionalProperties", "nullable"];
        let Some(keywords) = schema.as_object_mut() else { return };
        // The keys of a list must stay required or defaulted, so such a list keeps its items' keys as they are.
        let keys = keywords.get("x-kubernetes-list-map-keys").filter(|_| self == Self::Checks).cloned();
        keywords.retain(|keyword, _| match keyword.strip_prefix("x-kubernetes-") {
            Some("validations") => false,
            Some("list-type" | "list-map-keys" | "map-type") => self == Self::Checks,
            Some(_) => true,
            None => STRUCTURE.contains(&keyword.as_str()),
        });
        for (keyword, inner) in keywords {
            match (keyword.as_str(), inner) {
                ("properties", Json::Object(fields)) => fields.values_mut().for_each(|field| self.strip(field)),
                ("items" | "additionalProperties", inner) => self.strip(inner),
                _ => {}
            }
        }
        if let Some(keys) = keys {
            schema["items"]["required"] = keys;
        }
    }
}
