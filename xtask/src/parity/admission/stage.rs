//! Puts a drawn world into the server, and waits until its admission plugins have seen it.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use kratchet_catalog::Resource;
use kratchet_testbed::{Client, Response};
use serde_json::{Value as Json, json};

use super::grammar::Drawer;
use crate::parity::stored::APPLY;
use crate::parity::subject::{Home, Subject};
use crate::parity::trial::DRY_RUN;

const PATIENCE: Duration = Duration::from_secs(60);

/// Objects as the server returned them, by their URLs.
pub type Held = BTreeMap<String, Json>;

/// One namespace of a world.
pub struct Tenant<'a> {
    pub drawer: Drawer<'a>,
    /// What admission reads, with the policies that select this namespace.
    pub context: Held,
    /// The old objects of updates. They are older than the rules, so they may break them.
    pub residents: Vec<Json>,
    /// The server's words for each drawn rule that it would not store.
    pub refused: Vec<String>,
}

impl<'a> Tenant<'a> {
    pub fn settle(client: &Client, mut drawer: Drawer<'a>) -> Result<Self> {
        let (mut context, mut refused) = (Held::new(), Vec::new());
        refused.extend(store_all(client, &drawer.objects("accounts")?, &mut context)?);
        let mut residents = Vec::new();
        for object in drawer.objects("residents")? {
            residents.extend(store(client, &object)?.success().ok());
        }
        refused.extend(store_all(client, &drawer.objects("rules")?, &mut context)?);
        for object in drawer.objects("deleted")? {
            let url = subject(&object)?.url(&object);
            context.insert(url.clone(), client.delete(&url)?.success()?);
        }
        Ok(Self { drawer, context, residents, refused })
    }
}

/// Returns the server's words for those that it refuses.
pub fn store_all(client: &Client, objects: &[Json], held: &mut Held) -> Result<Vec<String>> {
    let mut refused = Vec::new();
    for object in objects {
        match store(client, object)? {
            answer if answer.is_success() => drop(held.insert(subject(object)?.url(object), answer.body)),
            answer => refused.push(answer.message().to_owned()),
        }
    }
    Ok(refused)
}

/// No controller runs, so this also writes the object's status.
fn store(client: &Client, object: &Json) -> Result<Response> {
    let (url, mut manifest) = (subject(object)?.url(object), object.clone());
    let status = manifest.as_object_mut().and_then(|fields| fields.remove("status"));
    let answer = client.apply(&format!("{url}?{APPLY}"), &manifest)?;
    let Some(mut status) = status.filter(|_| answer.is_success()) else { return Ok(answer) };
    if let Some(used) = status.get_mut("used").and_then(Json::as_object_mut) {
        used.retain(|resource, _| manifest["spec"]["hard"].get(resource).is_some());
    }
    client.patch(&format!("{url}/status"), &json!({"status": status}))
}

/// A cache sees the writes to one kind in their order. So once a marker that was written last shows in an answer,
/// the cache has all of that kind.
pub fn await_caches(client: &Client, drawer: &mut Drawer<'_>) -> Result<()> {
    for marker in drawer.objects("markers")? {
        store(client, &marker)?.success().context("storing a marker")?;
    }
    for probe in drawer.objects("probes")? {
        await_answer(client, &probe, true)?;
        if let Some(marker) = probe.get("remove") {
            client.delete(&subject(marker)?.url(marker))?.success()?;
            await_answer(client, &probe, false)?;
        }
    }
    Ok(())
}

fn await_answer(client: &Client, probe: &Json, should_show: bool) -> Result<()> {
    let signs: Vec<&str> = probe["signs"].as_array().into_iter().flatten().filter_map(Json::as_str).collect();
    let start = Instant::now();
    loop {
        let answer = dry_run(client, &probe["send"], false)?.body.to_string();
        if signs.iter().any(|sign| answer.contains(sign)) == should_show {
            return Ok(());
        }
        ensure!(start.elapsed() < PATIENCE, "the server did not catch up with the marker {signs:?}: {answer}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// Removes what would bear on the next world. Only a controller could empty a namespace, so those stay.
pub fn clear(client: &Client, held: &Held) -> Result<()> {
    for url in held.keys().filter(|url| !url.contains("/namespaces/")) {
        client.delete(url)?.success()?;
    }
    Ok(())
}

pub fn dry_run(client: &Client, object: &Json, is_update: bool) -> Result<Response> {
    let subject = subject(object)?;
    if is_update {
        client.put(&format!("{}?{DRY_RUN}", subject.url(object)), object)
    } else {
        client.post(&format!("{}?{DRY_RUN}", subject.collection(object)), object)
    }
}

fn subject(object: &Json) -> Result<Subject> {
    let [api_version, kind] = ["apiVersion", "kind"].map(|name| object[name].as_str().unwrap_or_default());
    let resource = Resource::find(api_version, kind).with_context(|| format!("{object} is of no built-in kind"))?;
    Ok(Subject { object: object.clone(), home: Home::BuiltIn(resource) })
}
