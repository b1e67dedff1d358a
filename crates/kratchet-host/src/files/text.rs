//! From bytes to text.

use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Content;

const LARGEST_FILE: u64 = 2 << 30;

pub fn bytes(Content { bytes, size, .. }: Content) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is larger than the limit of {} GiB", LARGEST_FILE >> 30));
    if size > LARGEST_FILE {
        return Err(too_large());
    }
    let mut all = Vec::new();
    all.try_reserve_exact(size as usize)?;
    let length = bytes.take(LARGEST_FILE + 1).read_to_end(&mut all)?;
    if length as u64 > LARGEST_FILE { Err(too_large()) } else { Ok(all) }
}

/// As in kubectl: a byte order mark picks UTF-8 or UTF-16, and a bad byte becomes U+FFFD.
pub fn decode(bytes: Vec<u8>) -> String {
    match Encoding::for_bom(&bytes) {
        Some(_) => UTF_8.decode(&bytes).0.into_owned(),
        None => String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned()),
    }
}

/// As [`decode`], piece by piece.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(UTF_8)).bom_override(true).strip_bom(true).build(bytes)
}
