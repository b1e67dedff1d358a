//! Finds bytes eight at a time. Keys and values are so short that a call of `memchr` would cost more than the search.

const ONES: u64 = u64::from_le_bytes([0x01; 8]);
const HIGH_BITS: u64 = u64::from_le_bytes([0x80; 8]);

/// The eight bytes from this offset on, with zeros past the end.
#[inline(always)]
fn word_at(bytes: &[u8], at: usize) -> u64 {
    match bytes.get(at..at + 8).and_then(<[u8]>::first_chunk) {
        Some(word) => u64::from_le_bytes(*word),
        None => last_word(bytes, at),
    }
}

#[cold]
fn last_word(bytes: &[u8], at: usize) -> u64 {
    bytes.get(at..).unwrap_or_default().iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte))
}

/// The offset of the next of these bytes, of a control character, of a byte that is not ASCII, or of the end.
#[inline(always)]
pub(super) fn next_of<const N: usize>(bytes: &[u8], mut at: usize, wanted: [u8; N]) -> usize {
    loop {
        let word = word_at(bytes, at);
        // A subtraction borrows only from the bytes after a match, so the first high bit is a true one.
        let unusual = word | word.wrapping_sub(ONES * u64::from(b' '));
        let equal = |byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES);
        let found = wanted.into_iter().fold(unusual, |found, byte| found | equal(byte)) & HIGH_BITS;
        if found != 0 {
            return at + found.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
}

#[inline(always)]
pub(super) fn after_spaces(bytes: &[u8], mut at: usize) -> usize {
    loop {
        let others = word_at(bytes, at) ^ (ONES * u64::from(b' '));
        if others != 0 {
            return at + others.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
}

/// The offset of the first character that YAML does not allow anywhere.
pub(super) fn forbidden_character(text: &str) -> Option<usize> {
    // Without a branch for each byte, this becomes vector instructions.
    let suspicion = |byte: u8| {
        u8::from(byte.wrapping_add(1).cast_signed() <= 0x20) & u8::from(byte != b'\n') & u8::from(byte != b'\r')
    };
    let has_suspect = |bytes: &[u8]| bytes.iter().fold(0, |found, byte| found | suspicion(*byte)) != 0;
    if !has_suspect(text.as_bytes()) {
        return None;
    }
    let is_forbidden = |letter: char| match letter {
        '\t' | '\n' | '\r' | '\u{85}' => false,
        _ => letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
    };
    const STRETCH: usize = 128;
    (0..text.len()).step_by(STRETCH).find_map(|start| {
        let (start, end) = (text.floor_char_boundary(start), text.floor_char_boundary(start + STRETCH));
        let stretch = Some(&text[start..end]).filter(|stretch| has_suspect(stretch.as_bytes()))?;
        Some(start + stretch.find(is_forbidden)?)
    })
}
