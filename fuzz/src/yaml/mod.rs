//! Compares kratchet's YAML scanner with an oracle, `libyaml-safer`: on values, on spans, and on what is refused.

#[cfg(test)]
mod generated;
mod oracle;

use kratchet_syntax::read::{self, Document, Dropped, Span, Spans};
use kratchet_syntax::{Position, Value};
use oracle::{Answer, Written};

/// How the two read a document of this text differently, if they do.
pub fn disagreement(text: &str) -> Option<String> {
    let is_yaml = |document: &Document<'_>| {
        !document.text.starts_with("---") && read::parse_json(document.text).is_err() && !is_json(document.text)
    };
    read::documents(text).filter(is_yaml).find_map(|document| {
        let difference = difference(document)?;
        Some(format!("{difference} in {:?}", document.text))
    })
}

/// Such a text is not given to the scanner, even where the reader of JSON then refuses it.
fn is_json(text: &str) -> bool {
    read::parse_json(text).is_err_and(|error| !error.message.starts_with("invalid JSON"))
}

fn difference(document: Document<'_>) -> Option<String> {
    let (parsed, (value, written, has_rest)) = match (document.parse(), oracle::read(document.text)) {
        (_, Answer::KubectlDiffers) | (Err(_), Answer::Refused(_)) => return None,
        (Ok(parsed), Answer::Read { value, written, has_rest }) => (parsed, (value, written, has_rest)),
        _ if oracle::may_look_less_far(document.text) => return None,
        (Ok(parsed), Answer::Refused(why)) => {
            return Some(format!("read {}, but the oracle says: {why}", parsed.value));
        }
        (Err(error), Answer::Read { value, .. }) => return Some(format!("{error}, but the oracle reads {value}")),
    };
    if parsed.value != value {
        return Some(format!("read {}, but the oracle reads {value}", parsed.value));
    }
    if parsed.dropped.iter().any(|(dropped, _)| *dropped == Dropped::Rest) != has_rest {
        return Some("only one of them leaves a rest".into());
    }
    if value.is_null() {
        return None;
    }
    let head = document.up_to_last_of(&["a"]).and_then(|head| head.parse().ok());
    if let Some(head) = head.filter(|head| head.value.get("a") != value.get("a")) {
        return Some(format!("its head is {}, but the whole is {value}", head.value));
    }
    let (spans, mut ours) = (document.spans(), Vec::new());
    spans.of(parsed.value.position).inspect(|root| list(&spans, root, &mut ours));
    if ours != written {
        return Some(format!("the spans are {ours:?}, but the oracle's are {written:?}"));
    }
    without_span(&parsed.value, &spans).map(|position| format!("the value at {position:?} has no span"))
}

fn list(spans: &Spans<'_>, span: &Span, all: &mut Vec<Written>) {
    all.push((span.key.clone(), span.value.clone(), span.form));
    spans.children(span).for_each(|child| list(spans, child, all));
}

fn without_span(value: &Value, spans: &Spans<'_>) -> Option<Position> {
    let mut children = value.items().iter().chain(value.entries().map(|(_, child)| child));
    let own = spans.of(value.position).is_none().then_some(value.position);
    own.or_else(|| children.find_map(|child| without_span(child, spans)))
}
