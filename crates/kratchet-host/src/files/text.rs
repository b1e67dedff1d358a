//! From bytes to text, and back.

use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Content;

const LARGEST_FILE: u64 = 2 << 30;
const SMALL_FILE: u64 = 64 << 10;

pub fn bytes(Content { mut bytes, size, .. }: Content) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is larger than the limit of {} GiB", LARGEST_FILE >> 30));
    if size > LARGEST_FILE {
        return Err(too_large());
    }
    let mut all = Vec::new();
    all.try_reserve_exact(size as usize + 1)?;
    if (1..=SMALL_FILE).contains(&size) {
        // A read that leaves room has met the end, which spares a second call.
        all.resize(size as usize + 1, 0);
        let length = bytes.read(&mut all)?;
        all.truncate(length);
        if length as u64 == size {
            return Ok(all);
        }
    }
    bytes.take(LARGEST_FILE + 1).read_to_end(&mut all)?;
    if all.len() as u64 > LARGEST_FILE { Err(too_large()) } else { Ok(all) }
}

/// As in kubectl: a byte order mark picks UTF-8 or UTF-16, and a bad byte becomes U+FFFD.
pub fn decode(bytes: Vec<u8>) -> String {
    match Encoding::for_bom(&bytes) {
        Some(_) => UTF_8.decode(&bytes).0.into_owned(),
        None => String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned()),
    }
}

/// A text with the encoding and the byte order mark of the bytes that it is an edit of. In UTF-8 each U+FFFD becomes
/// what it stood for, such as a Latin-1 letter in a comment. `None` if it has more or fewer of those.
pub fn encode_like(original: &[u8], text: &str) -> Option<Vec<u8>> {
    let (encoding, length) = Encoding::for_bom(original).unwrap_or((UTF_8, 0));
    let (mark, rest) = original.split_at(length);
    let mut bytes = mark.to_vec();
    if encoding == UTF_16LE || encoding == UTF_16BE {
        let in_order = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        bytes.extend(text.encode_utf16().flat_map(in_order));
        return Some(bytes);
    }
    let mut stood_for = rest.utf8_chunks().flat_map(|chunk| {
        let own = chunk.valid().matches(char::REPLACEMENT_CHARACTER).map(str::as_bytes);
        own.chain(Some(chunk.invalid()).filter(|bad| !bad.is_empty()))
    });
    for (number, part) in text.split(char::REPLACEMENT_CHARACTER).enumerate() {
        bytes.extend(if number == 0 { &[][..] } else { stood_for.next()? });
        bytes.extend(part.as_bytes());
    }
    stood_for.next().is_none().then_some(bytes)
}

/// As [`decode`], piece by piece.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(UTF_8)).bom_override(true).strip_bom(true).build(bytes)
}
