//! How large a value is as JSON, told without writing it.

use super::{Data, Value};

/// Which characters a writer of JSON escapes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Escapes {
    /// Those that JSON does not allow in a string, as `Display` does.
    Needed,
    /// Also `<`, `>` and `&`, as Go does.
    Html,
}

impl Value {
    /// The bytes of its strings and keys, and a few for each value: a quick measure of its JSON.
    #[inline(always)]
    pub fn rough_size(&self) -> usize {
        #[inline(never)]
        fn of_items(items: &[Value]) -> usize {
            items.iter().map(Value::rough_size).sum()
        }
        4 + match &self.data {
            Data::Str(text) => text.len(),
            Data::List(items) => of_items(items),
            Data::Map(map) => map.rough_size(),
            _ => 0,
        }
    }

    /// The bytes of its compact JSON.
    pub fn json_size(&self, escapes: Escapes) -> usize {
        let of_entry = |(key, value): (&str, &Value)| quoted_size(key, escapes) + ":".len() + value.json_size(escapes);
        match &self.data {
            Data::Str(text) => quoted_size(text, escapes),
            Data::List(items) => enclosed_size(items.iter().map(|item| item.json_size(escapes))),
            Data::Map(map) => enclosed_size(map.iter().map(of_entry)),
            _ => self.to_string().len(),
        }
    }
}

/// With the commas between them, and two brackets.
fn enclosed_size(parts: impl Iterator<Item = usize>) -> usize {
    1 + parts.map(|size| size + 1).sum::<usize>().max(1)
}

fn quoted_size(text: &str, escapes: Escapes) -> usize {
    /// The growth of so many bytes fits in a `u8`, which lets the compiler sum it with vector instructions.
    const CHUNK: usize = 48;
    let growth = |&byte: &u8| {
        let has_letter = (byte == b'"') | (byte == b'\\') | (matches!(byte, 0x08..=0x0d) & (byte != 0x0b));
        let is_html = (escapes == Escapes::Html) & ((byte == b'<') | (byte == b'>') | (byte == b'&'));
        // The six bytes of `\u003c`, or the two of `\n`.
        if has_letter { 1 } else { 5 * u8::from((byte < b' ') | is_html) }
    };
    let chunks = text.as_bytes().chunks(CHUNK);
    2 + text.len() + chunks.map(|chunk| usize::from(chunk.iter().map(growth).sum::<u8>())).sum::<usize>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_size_is_that_of_the_written_json() {
        let nested = crate::read::parse("{a: [], b: {}, 'c<': [null, true, -12, 1.5e300, {é: [[x], '']}]}").unwrap();
        let runs = ('\0'..='\u{a0}').map(|letter| Value::from(letter.to_string().repeat(100)));
        for value in runs.chain([nested]) {
            let written = value.to_string();
            assert_eq!(value.json_size(Escapes::Needed), written.len(), "{written}");
            assert_eq!(value.json_size(Escapes::Html), written.replace(['<', '>', '&'], "\\u0000").len(), "{written}");
        }
    }
}
