//! Writes a value as YAML with sorted keys and unfolded lines, so that a change makes a small diff.

use kratchet_syntax::{Value, View, read};
use libyaml_safer::{Emitter, Encoding, Error, Event, MappingStyle, ScalarStyle, SequenceStyle};

pub fn write(value: &Value) -> anyhow::Result<String> {
    let mut events = vec![Event::stream_start(Encoding::Utf8), Event::document_start(None, &[], true)];
    add(value, &mut events);
    events.extend([Event::document_end(true), Event::stream_end()]);
    let (mut bytes, mut emitter) = (Vec::new(), Emitter::new());
    emitter.set_output(&mut bytes);
    emitter.set_width(-1);
    emitter.set_unicode(true);
    events.into_iter().try_for_each(|event| emitter.emit(event)).map_err(|it: Error| anyhow::anyhow!("{it}"))?;
    drop(emitter);
    Ok(String::from_utf8(bytes)?)
}

fn add(value: &Value, events: &mut Vec<Event>) {
    match value.view() {
        View::Str(text) => events.push(string(text)),
        View::List(items) => {
            events.push(Event::sequence_start(None, None, true, SequenceStyle::Block));
            items.iter().for_each(|item| add(item, events));
            events.push(Event::sequence_end());
        }
        View::Map(map) => {
            let mut entries: Vec<_> = map.iter().collect();
            entries.sort_unstable_by_key(|(key, _)| *key);
            events.push(Event::mapping_start(None, None, true, MappingStyle::Block));
            for (key, value) in entries {
                events.push(string(key));
                add(value, events);
            }
            events.push(Event::mapping_end());
        }
        _ => events.push(Event::scalar(None, None, &value.to_string(), true, true, ScalarStyle::Plain)),
    }
}

/// The emitter quotes what would break the syntax, but not what would read as a number, a boolean or null.
fn string(text: &str) -> Event {
    let reads_as_text = || text.len() > "false".len() || read::parse(text).is_ok_and(|it| it.as_str() == Some(text));
    let style = if text.contains(|letter: char| letter.is_whitespace() && letter != ' ') {
        ScalarStyle::DoubleQuoted
    } else if text.starts_with(|first: char| first.is_ascii_alphabetic()) && reads_as_text() {
        ScalarStyle::Plain
    } else {
        ScalarStyle::SingleQuoted
    };
    Event::scalar(None, None, text, true, true, style)
}

#[cfg(test)]
mod tests {
    use kratchet_syntax::read;
    use serde_json::{Map, Value, json};

    #[test]
    fn every_value_reads_back() {
        let long = "word ".repeat(300);
        let words =
            "|no|y|On|null|False|~|<<|=|0644|1e3|.inf|12:30|a: b|a #b|a:|it's|^\\d+\"$|a\nb\n|a\r\n---\n| a |é😀";
        let texts = words.split('|').chain(["a\u{85}\u{2028}b", "a\u{0}\u{7f}\u{feff}\u{fffe}", "a\tb", &long]);
        let strings: Map<String, Value> = texts.map(|text| (text.into(), text.into())).collect();
        let others = json!([1e21, -1.5e-9, 0.5, i64::MIN, true, null, {}, [], [[1]]]);
        let value = read::parse_json(&json!({"strings": strings, "others": others}).to_string()).unwrap();
        assert_eq!(read::parse(&super::write(&value).unwrap()).unwrap(), value);
    }
}
