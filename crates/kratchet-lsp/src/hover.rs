//! What a field is. It is sent as plain text, since a CRD's description is a stranger's and Markdown can load images.

use kratchet_syntax::{Path, Segment};
use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use crate::expressions;
use crate::guide::Place;
use crate::outline::{Form, Outline};
use crate::session::View;

pub fn at(view: &View<'_>, position: Position) -> Option<Hover> {
    let offset = view.buffer.offset(position);
    let outline = Outline::around(view.buffer.text(), offset);
    let (touched, is_key) = outline.at_cursor()?;
    let node = outline.node(touched);
    let range = Some(if is_key { &node.key } else { &node.value }).filter(|range| !range.is_empty())?;
    let index = if node.form == Form::Word { outline.parent(touched)? } else { touched };
    let place = Place::of(Some(index), &outline, view.world)?;

    let mut facts = place.facts(&outline, index);
    if place.path == [Segment::member("kind")] {
        facts.description = place.of_object().description().into();
    }
    let title = format!("{}: {}", Path(place.path.clone()), place.own.name());
    let sentences = Vec::from_iter(expressions::cost_at(view, offset).into_iter().chain(facts.sentences()));
    let parts = [title, facts.description.trim().into(), sentences.join("\n")];
    let value = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n\n");
    let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::PlainText, value });
    Some(Hover { contents, range: Some(view.buffer.range(range.clone())) })
}
