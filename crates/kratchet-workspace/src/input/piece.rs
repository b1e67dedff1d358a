//! Parses a piece of a source into objects.

use std::sync::{Arc, LazyLock, OnceLock};

use kratchet_core::closest;
use kratchet_engine::lists::{flatten, inherit_type, is_list};
use kratchet_syntax::read::{self, Document, Dropped, Parsed, SyntaxError};
use kratchet_syntax::{Position, Value};
use memchr::memmem::Finder;

use super::listed::is_local_config;
use super::manifest::is_meant_as_manifest;
use super::{Omission, Role, Source, is_kustomization};

const USUAL_DOCUMENT: usize = 400;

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

impl<'a> Piece<'a> {
    pub(super) fn whole(source: &'a Arc<Source>, document: Document<'a>) -> Self {
        Self { source, document, list: None }
    }

    /// One for each item, if this is a `List` that can be cut without parsing it.
    pub(super) fn items(&self) -> Option<Vec<Self>> {
        let (source, whole) = (self.source, self.document);
        let read::Listing { header, items } =
            whole.cut_list().filter(|it| is_list(&it.header) && it.header.has("apiVersion"))?;
        let list = Arc::new(CutList { header, whole, item_count: items.len(), parsed_whole: OnceLock::new() });
        let piece = |(index, document)| Self { source, document, list: Some((list.clone(), index)) };
        Some(items.into_iter().enumerate().map(piece).collect())
    }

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

    /// Like [`objects`](Self::objects), but they may lack all that does not tell which they are.
    pub(crate) fn heads(&self, mut take: impl FnMut(Value)) {
        let mut is_told = false;
        if let Some(head) = self.head() {
            head.objects(|object| {
                is_told = true;
                take(object);
            });
        }
        if !is_told {
            self.objects(take);
        }
    }

    /// Whether the object that came with this document is all of the piece, and is sent as it is written.
    pub(crate) fn is_just(&self, document: &Document<'_>) -> bool {
        self.list.is_none() && document.text.len() == self.document.text.len() && self.source.role.is_sent_as_written()
    }

    /// The same piece as far as it tells what object it is, if that is less than all.
    pub(crate) fn head(&self) -> Option<Self> {
        let document = self.document.up_to_last_of(&["apiVersion", "kind", "metadata", "items", "sops"])?;
        Some(Self::whole(self.source, document))
    }

    /// Most pieces of one kind have the same.
    pub(crate) fn kind_mark(&self) -> u32 {
        static KEY: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("kind"));
        let kind = self.words_after(&KEY).next().unwrap_or_default();
        kind.bytes().fold(0, |mark: u32, byte| mark.rotate_left(5) ^ u32::from(byte))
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
        let run_of = |start: usize, is_in: fn(&u8) -> bool| {
            start + text.as_bytes()[start..].iter().take_while(|it| is_in(it)).count()
        };
        let start = run_of(start, |byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n' | b':' | b'"' | b'\''));
        &text[start..run_of(start, u8::is_ascii_alphanumeric)]
    };
    let is_key = move |end: &usize| matches!(text.as_bytes().get(*end), Some(b':' | b'"' | b'\'' | b' '));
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
