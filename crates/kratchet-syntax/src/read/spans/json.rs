use jiter::{Jiter, Peek};

use super::gatherer::Gatherer;
use super::{Form, Span};

pub(super) fn entries(text: &str) -> Vec<Span> {
    let mut gatherer = Gatherer::within(text.len());
    value(text, &mut Jiter::new(text.as_bytes()), &mut gatherer);
    gatherer.finish()
}

/// `None` at a fault.
fn value(text: &str, jiter: &mut Jiter<'_>, gatherer: &mut Gatherer) -> Option<()> {
    let peek = jiter.peek().ok()?;
    let start = jiter.current_index();
    match peek {
        Peek::Array => {
            gatherer.open(Form::List, start)?;
            let mut has_item = jiter.known_array().ok()?.is_some();
            while has_item {
                value(text, jiter, gatherer)?;
                has_item = jiter.array_step().ok()?.is_some();
            }
        }
        Peek::Object => {
            gatherer.open(Form::Map, start)?;
            let (mut before_key, mut has_key) = (start, jiter.known_object().ok()?.is_some());
            while has_key {
                let passed = text.get(before_key..jiter.current_index())?;
                gatherer.add(Form::Scalar, before_key + passed.find('"')?..before_key + passed.rfind('"')? + 1);
                value(text, jiter, gatherer)?;
                before_key = jiter.current_index();
                has_key = jiter.next_key().ok()?.is_some();
            }
        }
        _ => {
            jiter.known_skip(peek).ok()?;
            gatherer.add(Form::Scalar, start..jiter.current_index());
            return Some(());
        }
    }
    gatherer.close(Some(jiter.current_index()));
    Some(())
}
