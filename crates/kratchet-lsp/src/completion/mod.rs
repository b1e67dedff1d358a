//! What can be typed at the cursor: a field, or one of a field's values.

mod kinds;

use std::ops::Range;

use kratchet_syntax::{Segment, Value, read};
use lsp_types::{CompletionItem, CompletionItemKind, CompletionList, Documentation, Position};

use crate::guide::{Place, Type};
use crate::outline::{Form, Head, Outline};
use crate::session::View;

/// A document with other keys, and without both of the first two, is not taken for the start of a manifest.
const FIRST_KEYS: [&str; 5] = ["apiVersion", "kind", "metadata", "spec", "data"];

/// The word at the cursor, which an item takes the place of.
struct Site<'a> {
    view: &'a View<'a>,
    outline: &'a Outline<'a>,
    node: usize,
    replaced: Range<usize>,
}

pub fn at(view: &View<'_>, position: Position) -> Option<CompletionList> {
    let offset = view.buffer.offset(position);
    let outline = Outline::around(view.buffer.text(), offset);
    let (index, is_key) = outline.at_cursor()?;
    let node = outline.node(index);
    let replaced = if is_key { node.key.clone() } else { node.value.clone() };
    if outline.written(&replaced).contains(['\n', '\r']) || (node.form == Form::Item && !is_key) {
        return None;
    }
    let site = Site { view, outline: &outline, node: index, replaced };
    let mut list = if is_key { complete(site.after(outline.parent(index))?) } else { site.values_of_entry()? };
    list.items.iter_mut().enumerate().for_each(|(rank, item)| item.sort_text = Some(format!("{rank:05}")));
    Some(list)
}

fn complete(items: Vec<CompletionItem>) -> CompletionList {
    CompletionList { is_incomplete: false, items }
}

impl Site<'_> {
    /// A word on its own is a key or a value, as the type of what holds it has it.
    fn after(&self, holder: Option<usize>) -> Option<Vec<CompletionItem>> {
        let Some(place) = Place::of(holder, self.outline, self.view.world) else { return self.first_keys(holder) };
        let node = self.outline.node(self.node);
        if node.form == Form::Word && !node.is_in_brackets && place.own.item().is_some() {
            return Some(self.inside(&place.enter(Segment::Index(0))?, None, "- "));
        }
        Some(self.inside(&place, Some(holder), ""))
    }

    /// `holder` is what has the place's keys so far, and `dash` what has to come before a new item.
    fn inside(&self, place: &Place<'_>, holder: Option<Option<usize>>, dash: &str) -> Vec<CompletionItem> {
        if !place.own.is_collection() {
            return self.values(&place.choices(self.outline, self.node), dash);
        }
        let mut fields = place.own.fields(self.view.world.cluster.release);
        fields.retain(|(name, _)| holder.is_none_or(|holder| !self.other_keys(holder).any(|key| key == *name)));
        fields.sort_by_key(|(name, _)| !place.own.requires(name));
        let item = |(name, own): (&str, Type<'_>)| CompletionItem {
            detail: Some(own.name()),
            documentation: Some(own.description())
                .filter(|it| !it.is_empty())
                .map(|it| Documentation::String(it.into())),
            ..self.key(name, own.is_collection(), dash)
        };
        fields.into_iter().map(item).collect()
    }

    fn other_keys(&self, holder: Option<usize>) -> impl Iterator<Item = &str> {
        let others = self.outline.children(holder).filter(|(index, it)| *index != self.node && it.form != Form::Word);
        others.map(|(_, node)| self.outline.unquoted(&node.key))
    }

    fn starts_manifest(&self, object: Option<usize>) -> bool {
        let Head { api_version, kind } = self.outline.head(object);
        (api_version.is_some() && kind.is_some()) || self.other_keys(object).all(|key| FIRST_KEYS.contains(&key))
    }

    fn first_keys(&self, holder: Option<usize>) -> Option<Vec<CompletionItem>> {
        let (object, path) = self.outline.locate(holder);
        let missing = FIRST_KEYS[..2].iter().filter(|name| !self.other_keys(object).any(|key| key == **name));
        (path.is_empty() && self.starts_manifest(object)).then(|| missing.map(|it| self.key(it, false, "")).collect())
    }

    fn values_of_entry(&self) -> Option<CompletionList> {
        let (object, path) = self.outline.locate(Some(self.node));
        match Vec::from_iter(path.iter().map(Segment::name))[..] {
            [Some("apiVersion")] if self.starts_manifest(object) => Some(self.api_versions(object)),
            [Some("kind")] if self.starts_manifest(object) => Some(self.kinds(object)),
            _ => {
                let place = Place::of(Some(self.node), self.outline, self.view.world)?;
                Some(complete(self.values(&place.choices(self.outline, self.node), "")))
            }
        }
    }

    fn values(&self, choices: &[Value], dash: &str) -> Vec<CompletionItem> {
        let item = |choice: &Value| match choice.as_str() {
            Some(text) => self.value(text, format!("{dash}{}", self.spelled(text))),
            None => self.value(&choice.to_string(), format!("{dash}{choice}")),
        };
        choices.iter().filter(|choice| !choice.is_null()).map(item).collect()
    }

    fn value(&self, label: &str, text: String) -> CompletionItem {
        let follows_colon = self.view.buffer.text()[..self.replaced.start].ends_with(':');
        self.item(label, CompletionItemKind::ENUM_MEMBER, if follows_colon { format!(" {text}") } else { text })
    }

    fn key(&self, name: &str, is_collection: bool, dash: &str) -> CompletionItem {
        let node = self.outline.node(self.node);
        let ending = match node.form {
            Form::Entry => "",
            _ if is_collection && !node.is_in_brackets => ":",
            _ => ": ",
        };
        self.item(name, CompletionItemKind::FIELD, format!("{dash}{}{ending}", self.spelled(name)))
    }

    fn item(&self, label: &str, kind: CompletionItemKind, text: String) -> CompletionItem {
        // Editors match what they would replace, which may start with a quote.
        let quote = self.outline.written(&self.replaced).chars().next().filter(|it| matches!(it, '"' | '\''));
        CompletionItem {
            label: label.into(),
            kind: Some(kind),
            filter_text: quote.map(|quote| format!("{quote}{label}")),
            text_edit: Some(self.view.buffer.edit(self.replaced.clone(), text).into()),
            ..CompletionItem::default()
        }
    }

    /// In quotes, where YAML would read it as something else, such as `True` or `on`.
    fn spelled(&self, text: &str) -> String {
        let is_json = self.view.file.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
        let is_plain = text.chars().all(|it| it.is_ascii_alphanumeric() || "-_./".contains(it))
            && read::parse(&format!("[{text}]"))
                .is_ok_and(|list| matches!(list.items(), [it] if it.as_str() == Some(text)));
        let keeps_quotes = is_json || self.outline.written(&self.replaced).starts_with(['"', '\'']);
        if is_plain && !keeps_quotes { text.into() } else { serde_json::Value::from(text).to_string() }
    }
}
