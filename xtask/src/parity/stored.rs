//! An object that the server holds for the length of some cases.

use anyhow::Result;
use kratchet_testbed::Client;
use serde_json::{Value as Json, json};

use super::custom::{Looser, install};
use super::subject::Subject;
use super::trial::Sides;

/// How an old object comes to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A POST, and a write of its status.
    Created,
    /// The same, and then a DELETE that a finalizer holds up.
    Deleted,
    /// A server-side apply, and a write of its status by another manager.
    Applied,
    /// A server-side apply, of which the engine gets only the manifest.
    Manifest,
    /// A POST under an earlier edition of the CRD.
    Looser(Looser),
}

pub const APPLY: &str = "fieldManager=parity&force=true";

/// Dropping it deletes the object.
pub struct Stored<'a> {
    client: &'a Client,
    url: String,
    pub origin: Origin,
    pub manifest: Json,
    pub live: Json,
}

impl<'a> Stored<'a> {
    /// `None` if the server refuses the object.
    pub fn new(sides: &Sides<'a>, subject: &Subject, origin: Origin) -> Result<Option<Self>> {
        let client = sides.client;
        let (Origin::Looser(lacking), Some(definition)) = (origin, subject.definition()) else {
            return Self::write(sides, subject, origin);
        };
        let stored =
            if install(client, &lacking.than(definition))? { Self::write(sides, subject, origin)? } else { None };
        let Some(mut stored) = stored else { return Ok(None) };
        Ok((install(client, definition)? && stored.refresh()?).then_some(stored))
    }

    fn write(sides: &Sides<'a>, subject: &Subject, origin: Origin) -> Result<Option<Self>> {
        let (client, has_status) = (sides.client, subject.has_status(sides.release()));
        let (mut manifest, url) = (subject.object.clone(), subject.url(&subject.object));
        let status = manifest.as_object_mut().and_then(|fields| fields.remove("status"));
        if let Some(status) = status.clone().filter(|_| !has_status) {
            manifest["status"] = status;
        }
        if origin == Origin::Deleted {
            manifest["metadata"]["finalizers"] = json!(["example.com/cleanup"]);
        }
        let answer = match origin {
            Origin::Created | Origin::Deleted | Origin::Looser(_) => {
                client.post(&subject.collection(&manifest), &manifest)?
            }
            // An apply would take over another run's object of this name.
            _ if client.get(&url)?.is_success() => return Ok(None),
            _ => client.apply(&format!("{url}?{APPLY}"), &manifest)?,
        };
        if !answer.is_success() {
            return Ok(None);
        }
        let mut stored = Self { client, url, origin, manifest, live: answer.body };
        if let Some(status) = status.filter(|_| origin != Origin::Manifest && has_status) {
            // If the server refuses this status, the object without it is as good a start.
            client.patch(&format!("{}/status?fieldManager=controller", stored.url), &json!({"status": status}))?;
        }
        if origin == Origin::Deleted {
            client.delete(&stored.url)?;
        }
        if subject.is_definition() {
            stored.await_establishment()?;
        }
        Ok(stored.refresh()?.then_some(stored))
    }

    /// The server lets a CRD's scope and kind change until then.
    fn await_establishment(&mut self) -> Result<()> {
        for _ in 0..100 {
            let mut conditions = self.live["status"]["conditions"].as_array().into_iter().flatten();
            if conditions.any(|it| it["type"] == "Established" && it["status"] == "True") || !self.refresh()? {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        Ok(())
    }

    /// Reads the object again, and tells whether it is still there.
    pub fn refresh(&mut self) -> Result<bool> {
        let answer = self.client.get(&self.url)?;
        let exists = answer.is_success();
        if exists {
            self.live = answer.body;
        }
        Ok(exists)
    }

    fn delete(&self) -> Result<()> {
        if self.live["metadata"].get("finalizers").is_some() {
            self.client.patch(&self.url, &json!({"metadata": {"finalizers": null}}))?;
        }
        let mut left =
            self.client.delete(&format!("{}?gracePeriodSeconds=0&propagationPolicy=Background", self.url))?.body;
        if left["kind"] == "Namespace" {
            left["spec"] = json!({});
            self.client.put(&format!("{}/finalize", self.url), &left)?;
        }
        Ok(())
    }
}

impl Drop for Stored<'_> {
    fn drop(&mut self) {
        if let Err(error) = self.delete() {
            eprintln!("could not delete {}: {error:#}", self.url);
        }
    }
}
