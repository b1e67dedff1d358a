//! Cuts sources into pieces that can be parsed in parallel, and parses a piece into objects.

use std::sync::{Arc, OnceLock};

use kratchet_core::closest;
use kratchet_engine::lists::{flatten, inherit_type, is_list};
use kratchet_syntax::read::{self, Document, Dropped, Parsed, SyntaxError};
use kratchet_syntax::{Position, Value};
use memchr::memmem::Finder;
use rayon::prelude::*;

use super::listed::is_local_config;
use super::manifest::is_meant_as_manifest;
use super::{Omission, Role, Source, is_kustomization};

/// From this size on a `List` is cut into its items before it is parsed.
const LARGE_DOCUMENT: usize = 256 * 1024;

const USUAL_DOCUMENT: usize = 400;
const SOURCES_AT_ONCE: usize = 256;

/// A document, or an item of a large list.
#[derive(Clone)]
pub struct Piece<'a> {
    pub source: &'a Arc<Source>,
    pub document: Document<'a>,
    list: Option<(Arc<CutList<'a>>, usize)>,
}

struct CutList<'a> {
    header: Value,
    whole: Document<'a>,
    item_count: usize,
    parsed_whole: OnceLock<Option<Value>>,
}

/// What a piece holds. Positions refer to the document that comes with it.
pub enum Item<'a> {
    Object {
        document: Document<'a>,
        value: Value,
        dropped: Vec<(Dropped, Position)>,
    },
    Broken(SyntaxError),
    /// A `List` that a server may write, but that kubectl refuses. Its items still follow.
    RefusedList(SyntaxError),
    Skipped(Omission),
}

pub fn pieces<'a>(sources: &'a [Arc<Source>]) -> Vec<Piece<'a>> {
    let cut_all =
        |source: &'a Arc<Source>| read::documents(&source.text).flat_map(move |document| cut(source, document));
    // Collected in one go, they would pass through lists that take three times their memory.
    let mut pieces = Vec::with_capacity(sources.iter().map(|source| 1 + source.text.len() / USUAL_DOCUMENT).sum());
    sources.chunks(SOURCES_AT_ONCE).for_each(|some| pieces.par_extend(some.par_iter().flat_map_iter(cut_all)));
    pieces
}

fn cut<'a>(source: &'a Arc<Source>, document: Document<'a>) -> impl Iterator<Item = Piece<'a>> {
    let listing = (document.text.len() >= LARGE_DOCUMENT).then(|| document.cut_list()).flatten();
    let listing = listing.filter(|listing| is_list(&listing.header) && listing.header.has("apiVersion"));
    let whole = listing.is_none().then_some(Piece { source, document, list: None });
    let items = listing.into_iter().flat_map(move |read::Listing { header, items }| {
        let list =
            Arc::new(CutList { header, whole: document, item_count: items.len(), parsed_whole: OnceLock::new() });
        items.into_iter().enumerate().map(move |(index, document)| Piece {
            source,
            document,
            list: Some((list.clone(), index)),
        })
    });
    whole.into_iter().chain(items)
}

impl<'a> Piece<'a> {
    pub fn read(&self, mut take: impl FnMut(Item<'a>)) {
        let (document, Parsed { mut value, mut dropped, .. }) = match self.parse() {
            Ok(parsed) => parsed,
            Err(_) if self.may_be_no_manifest() && self.source.signs().is_foreign_text() => {
                return take(Item::Skipped(Omission::NoManifest));
            }
            Err(error) => return take(Item::Broken(error)),
        };
        if let Some((list, _)) = &self.list {
            inherit_type(&mut value, &list.header);
        } else if value.is_null() {
            return;
        } else if self.may_be_no_manifest() && !is_meant_as_manifest(self.source, &value) {
            return take(Item::Skipped(Omission::NoManifest));
        }
        if let Some(fault) = fault_of_list(&value) {
            take(fault);
        }
        dropped.sort_by_key(|(_, position)| *position);
        let mut dropped = dropped.into_iter().peekable();
        flatten(value, document, &mut |value, document| {
            let is_inside = |(_, position): &(Dropped, Position)| document.offset(*position) < document.text.len();
            let dropped = std::iter::from_fn(|| dropped.next_if(is_inside)).collect();
            take(match self.as_sent(value) {
                Some(value) => Item::Object { document, value, dropped },
                None => Item::Skipped(Omission::LocalConfig),
            });
        });
    }

    /// Hands on its objects, and nothing else.
    pub fn objects(&self, mut take: impl FnMut(Value)) {
        self.read(|item| {
            if let Item::Object { value, .. } = item {
                take(value);
            }
        });
    }

    /// Whether the object that came with this document is all of the piece, and is sent as it is written.
    pub(crate) fn is_just(&self, document: &Document<'_>) -> bool {
        self.list.is_none() && document.text.len() == self.document.text.len() && self.source.role.is_sent_as_written()
    }

    pub(crate) fn is_large(&self) -> bool {
        self.document.text.len() > 20 * USUAL_DOCUMENT
    }

    /// `file:line`.
    pub fn place(&self, position: Position) -> String {
        self.source.place(&self.document, position)
    }

    /// Whether a word stands in its text, or in the kind of the list that it was cut from.
    pub fn mentions(&self, word: &Finder<'_>) -> bool {
        [self.document.text, self.list_kind()].iter().any(|text| word.find(text.as_bytes()).is_some())
    }

    /// The word that stands after each mention of a key, and the kind of the list that it was cut from.
    pub fn words_after(&self, key: &Finder<'_>) -> impl Iterator<Item = &str> {
        words_after(self.document.text, key).chain([self.list_kind()])
    }

    pub(crate) fn is_cut_from_list(&self) -> bool {
        self.list.is_some()
    }

    fn list_kind(&self) -> &str {
        self.list.as_ref().map_or("", |(list, _)| list.header.get("kind").str())
    }

    fn may_be_no_manifest(&self) -> bool {
        match self.source.role {
            Role::Named | Role::Rendered(_) | Role::Listed(_) => false,
            Role::Found | Role::Unsent(_) => true,
            // The kustomization stands for whatever it would have generated.
            Role::Unbuilt(_) => !is_kustomization(self.source.path()),
        }
    }

    fn as_sent(&self, written: Value) -> Option<Value> {
        match &self.source.role {
            Role::Listed(Some(built)) => built.sent(&written),
            Role::Listed(None) if is_local_config(&written) => None,
            _ => Some(written),
        }
    }

    fn parse(&self) -> Result<(Document<'a>, Parsed), SyntaxError> {
        let error = match self.document.parse_manifest() {
            Ok(parsed) => return Ok((self.document, parsed)),
            Err(error) => error,
        };
        // An item may have an alias to an earlier one, and then only parses as a part of the whole.
        let Some((list, index)) = &self.list else { return Err(error) };
        let whole = list.parsed_whole.get_or_init(|| list.whole.parse_manifest().ok().map(|parsed| parsed.value));
        let items =
            whole.as_ref().map(|whole| whole.get("items").items()).filter(|items| items.len() == list.item_count);
        let value = items.and_then(|items| items.get(*index)).ok_or(error)?.clone();
        Ok((self.document.as_part_of(&list.whole), Parsed { value, dropped: Vec::new(), objection: None }))
    }
}

/// The word that stands after each mention of a key.
pub fn words_after<'t>(text: &'t str, key: &Finder<'_>) -> impl Iterator<Item = &'t str> {
    let word_at = move |start: usize| {
        let rest = text[start..].trim_start_matches([' ', '\t', '\r', '\n', ':', '"', '\'']);
        &rest[..rest.find(|it: char| !it.is_ascii_alphanumeric()).unwrap_or(rest.len())]
    };
    let is_key = move |end: &usize| text[*end..].starts_with([':', '"', '\'', ' ']);
    let ends = key.find_iter(text.as_bytes()).map(|start| start + key.needle().len());
    ends.filter(is_key).map(word_at)
}

/// What makes kubectl refuse a `List` as a whole.
fn fault_of_list<'a>(list: &Value) -> Option<Item<'a>> {
    let broken = |message: String, position| Some(Item::Broken(SyntaxError { message, position }));
    let refused = |message: &str, position| Some(Item::RefusedList(SyntaxError { message: message.into(), position }));
    if !is_list(list) {
        return None;
    }
    if list.get("items").as_list().is_some() {
        return if list.has("apiVersion") { None } else { refused("a List needs an apiVersion", list.position) };
    }
    if let Some(key) = closest("items", list.entries().map(|(key, _)| key).filter(|key| *key != "items")) {
        return broken(format!("a List keeps its objects under `items`; {key:?} is not it"), list.get(key).position);
    }
    match list.entries().find_map(|(_, child)| child.get("items").if_set()) {
        Some(items) => broken("`items` must stand at the top of a List, beside `kind`".into(), items.position),
        None => refused(
            "kubectl takes no List without items; write `items: []`",
            list.get("items").position.or(list.position),
        ),
    }
}
