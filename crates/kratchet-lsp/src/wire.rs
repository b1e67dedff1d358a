//! Reads the editor's messages. The reader of `lsp-server` gives up at the first that is malformed, and this goes on.

use std::io::{self, BufRead, Read};

use lsp_server::Message;

const LONGEST_HEADER: u64 = 4096;
const LARGEST_MESSAGE: u64 = 256 << 20;

/// `None` at the end of the input, and why a message cannot be read otherwise.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Result<Message, String>>> {
    let Some(length) = content_length(input)? else { return Ok(None) };
    let mut body = input.take(length);
    if length > LARGEST_MESSAGE {
        io::copy(&mut body, &mut io::sink())?;
        return Ok(Some(Err(format!("it is larger than the limit of {} MiB", LARGEST_MESSAGE >> 20))));
    }
    let mut bytes = Vec::new();
    body.read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let message = serde_json::from_str(&text).or_else(|_| serde_json::from_str(&without_half_characters(&text)));
    Ok(Some(message.map_err(|error| error.to_string())))
}

/// Passes over all before the next header that has one.
fn content_length(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let (mut length, mut line) = (None, Vec::new());
    loop {
        line.clear();
        if input.take(LONGEST_HEADER).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match header.rsplit_once("content-length:") {
            Some((_, number)) => length = number.trim().parse().ok(),
            None if header.trim().is_empty() && length.is_some() => return Ok(length),
            None => {}
        }
    }
}

/// An editor's text may hold half of a UTF-16 pair, which no Rust string can. U+FFFD keeps the columns.
fn without_half_characters(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(start) = rest.find('\\') {
        mended += &rest[..start];
        rest = &rest[start..];
        let length = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => 12,
            (Some(0xD800..0xE000), _) => {
                mended.push(char::REPLACEMENT_CHARACTER);
                rest = &rest[6..];
                continue;
            }
            _ => rest.ceil_char_boundary(2),
        };
        mended += &rest[..length];
        rest = &rest[length..];
    }
    mended + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lone_half_of_a_pair_is_replaced() {
        let mended = without_half_characters(r#""\ud83d\ude00 \ud83d \\ud83d \ude00\ud83d\n\"#);
        assert_eq!(mended, "\"\\ud83d\\ude00 \u{fffd} \\\\ud83d \u{fffd}\u{fffd}\\n\\");
    }
}
