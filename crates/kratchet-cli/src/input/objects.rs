//! Cuts sources into pieces that can be parsed in parallel, and parses a piece into objects.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use kratchet_engine::lists::{flatten, inherit_type, is_list};
use kratchet_syntax::read::{self, Document, Dropped, Parsed, SyntaxError};
use kratchet_syntax::{Position, Value};
use rayon::prelude::*;

use super::Source;

/// From this size on a `List` is cut into its items before it is parsed.
const LARGE_DOCUMENT: usize = 256 * 1024;

/// A document, or an item of a large list.
#[derive(Clone)]
pub struct Piece<'a> {
    pub source: &'a Source,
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
    Object { document: Document<'a>, value: Value, dropped: Vec<(Dropped, Position)> },
    Broken(SyntaxError),
    NoManifest,
}

pub fn pieces<'a>(sources: &'a [Source]) -> Vec<Piece<'a>> {
    let cut_all = |source: &'a Source| read::documents(&source.text).flat_map(move |document| cut(source, document));
    sources.par_iter().flat_map_iter(cut_all).collect()
}

fn cut<'a>(source: &'a Source, document: Document<'a>) -> impl Iterator<Item = Piece<'a>> {
    let listing = (document.text.len() >= LARGE_DOCUMENT).then(|| document.cut_list()).flatten();
    let listing = listing.filter(|listing| is_list(&listing.header));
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
            Err(_) if self.source.may_be_no_manifest() && is_foreign_text(self.source) => {
                return take(Item::NoManifest);
            }
            Err(error) => return take(Item::Broken(error)),
        };
        if let Some((list, _)) = &self.list {
            inherit_type(&mut value, &list.header);
        } else if value.is_null() {
            return;
        } else if self.source.may_be_no_manifest() && is_no_manifest(self.source, &value) {
            return take(Item::NoManifest);
        }
        dropped.sort_by_key(|(_, position)| *position);
        let mut dropped = dropped.into_iter().peekable();
        flatten(value, document, &mut |value, document| {
            let is_inside = |(_, position): &(Dropped, Position)| document.offset(*position) < document.text.len();
            let dropped = std::iter::from_fn(|| dropped.next_if(is_inside)).collect();
            take(Item::Object { document, value, dropped });
        });
    }

    /// `file:line`.
    pub fn place(&self, position: Position) -> String {
        format!("{}:{}", self.source.name, self.document.locate(position).0)
    }

    /// The kind of the list that it was cut from, if any.
    pub fn list_kind(&self) -> &str {
        self.list.as_ref().map_or("", |(list, _)| list.header.get("kind").str())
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
        Ok((list.whole, Parsed { value, dropped: Vec::new(), objection: None }))
    }
}

/// The files of Helm and Kustomize, some of which have an `apiVersion` or a `kind` of their own.
fn has_tool_name(source: &Source) -> bool {
    let stem = Path::new(&source.name).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
    matches!(stem, "Chart" | "kustomization") || stem.starts_with("values") || stem.ends_with("values")
}

fn is_no_manifest(source: &Source, value: &Value) -> bool {
    match (value.has("apiVersion"), value.has("kind")) {
        (true, true) => value.get("apiVersion").str().starts_with("kustomize.config.k8s.io/"),
        _ if has_tool_name(source) => true,
        (false, false) => !((value.has("metadata") && value.has("spec")) || has_line(source, "apiVersion:")),
        _ => false,
    }
}

/// Tells a stray part of a manifest, cut off by a `---`, from a file that is about something else.
fn has_line(source: &Source, start: &str) -> bool {
    source.text.lines().any(|line| line.starts_with(start))
}

/// Whether a text that does not parse was plainly not meant as a manifest. UTF-16 without its mark has NULs.
fn is_foreign_text(source: &Source) -> bool {
    let mentions = |word: &str| source.text.contains(word);
    !(mentions("\0") || mentions("apiVersion") || (mentions("kind") && mentions("metadata") && !has_tool_name(source)))
}
