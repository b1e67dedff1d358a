//! Reads objects: one by its name, or all of a kind in pages.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::mpsc::sync_channel;

use kratchet_syntax::{Value, read};
use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::connection::CONCURRENCY;
use crate::discovery::escaped;
use crate::{Connection, Failure, Resource};

const PAGE_SIZE: usize = 500;
/// A CRD can take a megabyte.
const PAGE_SIZE_OF_DEFINITIONS: usize = 50;
const MOST_RESTARTS: usize = 3;

/// A part of a list.
pub struct Page {
    /// A list whose `kind` is that of its items with `List` added. The items need not name their kind.
    pub json: String,
    pub objects: usize,
}

#[derive(Deserialize)]
struct Outline<'a> {
    kind: Cow<'a, str>,
    metadata: Option<Continuation>,
    #[serde(borrow, deserialize_with = "Option::deserialize")]
    items: Option<Vec<Item<'a>>>,
}

#[derive(Deserialize)]
struct Continuation {
    r#continue: Option<String>,
}

#[derive(Deserialize)]
struct Item<'a> {
    #[serde(borrow)]
    metadata: Name<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Name<'a> {
    #[serde(borrow)]
    namespace: Cow<'a, str>,
    #[serde(borrow)]
    name: Cow<'a, str>,
}

impl Connection {
    /// `None` if the server says that there is none.
    pub fn get(&self, resource: &Resource, namespace: &str, name: &str) -> Result<Option<Value>, Failure> {
        if is_impossible(name) || (resource.is_namespaced && is_impossible(namespace)) {
            return Ok(None);
        }
        match self.fetch(&format!("{}/{}", resource.path(Some(namespace)), escaped(name))) {
            Ok(json) => {
                let object = read::parse_json(&json).ok().filter(|it| it.get("metadata").get("name").str() == name);
                object.map(Some).ok_or(Failure::Malformed)
            }
            // A 404 from something else, such as a proxy, proves nothing.
            Err(Failure::Refused { code: 404, status }) if status["reason"] == "NotFound" => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    /// Hands on each object once, in pages, until `take` breaks. Of a page only the names are kept.
    pub fn list(
        &self,
        resource: &Resource,
        namespace: Option<&str>,
        mut take: impl FnMut(Page) -> ControlFlow<()>,
    ) -> Result<(), Failure> {
        if resource.is_namespaced && namespace.is_some_and(is_impossible) {
            return Ok(());
        }
        let limit = if *resource == Resource::definitions() { PAGE_SIZE_OF_DEFINITIONS } else { PAGE_SIZE };
        let first = format!("{}?limit={limit}", resource.path(namespace));
        let (mut token, mut seen, mut restarts, mut expiries) = (String::new(), FxHashSet::default(), 0, 0);
        loop {
            let path = if token.is_empty() { first.clone() } else { format!("{first}&continue={}", escaped(&token)) };
            let json = match self.fetch(&path) {
                // The server mostly offers a token that goes on from the same place in a newer snapshot.
                Err(Failure::Refused { code: 410, status }) if restarts.max(expiries) < MOST_RESTARTS => {
                    token = status["metadata"]["continue"].as_str().unwrap_or_default().into();
                    restarts += usize::from(token.is_empty());
                    expiries += 1;
                    continue;
                }
                answer => answer?,
            };
            let (page, next) = unseen(json, resource, &mut seen)?;
            if (page.objects > 0 && take(page).is_break()) || next.is_empty() {
                return Ok(());
            }
            if next == token {
                return Err(Failure::Malformed);
            }
            (token, expiries) = (next, 0);
        }
    }

    /// Hands on the pages of each resource in turn, while the next few lists are already under way. A failure ends
    /// one list, and an error of `take` ends all.
    pub fn list_all<E>(
        &self,
        resources: &[Resource],
        namespace: Option<&str>,
        mut take: impl FnMut(&Resource, Result<Page, Failure>) -> Result<(), E>,
    ) -> Result<(), E> {
        std::thread::scope(|scope| {
            let mut starts = resources.iter().map(|resource| {
                let (sender, pages) = sync_channel(0);
                scope.spawn(move || {
                    let pass = |page| sender.send(page).map_or(ControlFlow::Break(()), ControlFlow::Continue);
                    if let Err(failure) = self.list(resource, namespace, |page| pass(Ok(page))) {
                        let _ = pass(Err(failure));
                    }
                });
                (resource, pages)
            });
            let mut under_way: VecDeque<_> = starts.by_ref().take(CONCURRENCY).collect();
            while let Some((resource, pages)) = under_way.pop_front() {
                pages.into_iter().try_for_each(|page| take(resource, page))?;
                under_way.extend(starts.next());
            }
            Ok(())
        })
    }
}

/// No object has such a name, and in a path it would lead elsewhere.
fn is_impossible(name: &str) -> bool {
    matches!(name, "" | "." | "..") || name.contains(['/', '%'])
}

/// The page without what earlier ones had, and the token of the next.
fn unseen(mut json: String, resource: &Resource, seen: &mut FxHashSet<Box<str>>) -> Result<(Page, String), Failure> {
    let Outline { kind, metadata, items } = serde_json::from_str(&json).map_err(|_| Failure::Malformed)?;
    let key = |Item { metadata }: &Item<'_>| format!("{}/{}", metadata.namespace, metadata.name).into();
    let are_new: Vec<bool> = items.iter().flatten().map(|item| seen.insert(key(item))).collect();
    let objects = are_new.iter().filter(|is_new| **is_new).count();
    // A CRD may give its lists any kind.
    let usual_kind = format!("{}List", resource.kind);
    if objects < are_new.len() || kind != usual_kind {
        let (mut list, mut are_new) = (read::parse_json(&json).map_err(|_| Failure::Malformed)?, are_new.into_iter());
        if let Some(items) = list.get_mut("items").and_then(Value::as_list_mut) {
            items.retain(|_| are_new.next() == Some(true));
        }
        list.set("kind", usual_kind.as_str());
        json = list.to_string();
    }
    Ok((Page { json, objects }, metadata.and_then(|it| it.r#continue).unwrap_or_default()))
}
