//! Where a `$ref` leads: from a file to other files, and from a URL to others on its server.

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use path_clean::PathClean;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::location::Address;

/// `None` if there is nothing at that address.
pub type Fetch<'a> = &'a dyn Fn(&Address) -> Result<Option<Json>>;

const MOST_DOCUMENTS: usize = 1000;

pub struct Document {
    pub address: Address,
    pub json: Json,
    /// Each `$id`, and each `$anchor` with a `#` before it, with the JSON Pointer of its schema.
    names: Vec<(String, String)>,
}

/// A schema in a document.
#[derive(Clone)]
pub struct Place {
    pub document: Rc<Document>,
    pub pointer: String,
}

/// The documents of one schema, each read once.
pub struct Library<'a> {
    fetch: Fetch<'a>,
    documents: FxHashMap<Address, Rc<Document>>,
}

impl<'a> Library<'a> {
    pub fn new(fetch: Fetch<'a>) -> Self {
        Self { fetch, documents: FxHashMap::default() }
    }

    pub fn add(&mut self, address: Address, json: Json) -> Place {
        let mut names = Vec::new();
        collect_names(&json, &mut String::new(), &mut names);
        let document = Rc::new(Document { address: address.clone(), json, names });
        self.documents.insert(address, document.clone());
        Place { document, pointer: String::new() }
    }

    pub fn follow(&mut self, from: &Place, reference: &str) -> Result<Place> {
        let (resource, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let start = match from.document.named(resource, "") {
            _ if resource.is_empty() => from.resource(),
            Some(pointer) => Place { pointer, ..from.clone() },
            None => self.open(neighbour(&from.document.address, resource)?)?,
        };
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        let is_pointer = fragment.is_empty() || fragment.starts_with('/');
        let pointer = match is_pointer {
            true => Some(format!("{}{fragment}", start.pointer)),
            false => start.document.named(&format!("#{fragment}"), &start.pointer),
        };
        let pointer = pointer.filter(|pointer| start.document.json.pointer(pointer).is_some());
        let pointer = pointer.with_context(|| format!("{} has no #{fragment}", start.document.address))?;
        Ok(Place { pointer, ..start })
    }

    fn open(&mut self, address: Address) -> Result<Place> {
        if let Some(document) = self.documents.get(&address) {
            return Ok(Place { document: document.clone(), pointer: String::new() });
        }
        ensure!(self.documents.len() < MOST_DOCUMENTS, "it refers to more than {MOST_DOCUMENTS} documents");
        let json = (self.fetch)(&address)?.with_context(|| format!("there is no {address}"))?;
        Ok(self.add(address, json))
    }
}

impl Document {
    fn named(&self, name: &str, within: &str) -> Option<String> {
        let found = self.names.iter().find(|(known, pointer)| known == name && is_within(pointer, within));
        found.map(|(_, pointer)| pointer.clone())
    }
}

impl Place {
    pub fn below(&self, name: &str) -> Self {
        Self { document: self.document.clone(), pointer: format!("{}/{}", self.pointer, escaped(name)) }
    }

    /// The nearest schema around this one that has an `$id`, where a bare `#` starts.
    fn resource(&self) -> Self {
        let resources = self.document.names.iter().filter(|(name, _)| !name.starts_with('#'));
        let around = resources.map(|(_, pointer)| pointer).filter(|pointer| is_within(&self.pointer, pointer));
        Self { document: self.document.clone(), pointer: around.max().cloned().unwrap_or_default() }
    }
}

fn is_within(pointer: &str, outer: &str) -> bool {
    pointer.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn escaped(name: &str) -> String {
    name.replace('~', "~0").replace('/', "~1")
}

fn collect_names(json: &Json, pointer: &mut String, names: &mut Vec<(String, String)>) {
    let id = json["$id"].as_str().map(|id| id.trim_end_matches('#').to_owned()).filter(|id| !id.is_empty());
    let anchor = json["$anchor"].as_str().map(|anchor| format!("#{anchor}"));
    names.extend(id.into_iter().chain(anchor).map(|name| (name, pointer.clone())));
    let members = json.as_object().into_iter().flatten().map(|(name, child)| (escaped(name), child));
    let items = json.as_array().into_iter().flatten().enumerate().map(|(index, child)| (index.to_string(), child));
    let length = pointer.len();
    for (token, child) in members.chain(items) {
        pointer.extend(["/", &token]);
        collect_names(child, pointer, names);
        pointer.truncate(length);
    }
}

fn neighbour(from: &Address, reference: &str) -> Result<Address> {
    const ELSEWHERE: &str = "a $ref may not leave the server or the files of its schema";
    let is_absolute = |reference: &str| reference.contains("://") || reference.starts_with("//");
    let address = match from {
        Address::File(file) => {
            let path = reference.strip_prefix("file://").unwrap_or(reference);
            ensure!(!is_absolute(path), ELSEWHERE);
            Address::File(file.join("..").join(PathBuf::from(&*percent_decode_str(path).decode_utf8_lossy())).clean())
        }
        Address::Url(_) if is_absolute(reference) => Address::Url(reference.to_owned()),
        Address::Url(url) => Address::Url(joined(url, reference)),
    };
    ensure!(address.origin() == from.origin(), ELSEWHERE);
    Ok(address)
}

fn joined(url: &str, relative: &str) -> String {
    // Those of the scheme and the host.
    const FIXED: usize = 3;
    let mut parts: Vec<_> = url.split('?').next().unwrap_or(url).split('/').collect();
    parts.truncate(if relative.starts_with('/') { FIXED } else { FIXED.max(parts.len() - 1) });
    for part in relative.trim_start_matches('/').split('/') {
        match part {
            "." => {}
            ".." => parts.truncate(FIXED.max(parts.len() - 1)),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
