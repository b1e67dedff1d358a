//! Finds bytes sixteen at a time. Keys and values are so short that a call of `memchr` would cost more than the search.

use wide::{i8x16, u8x16};

const WIDTH: usize = 16;

/// The bytes from some offset on, with zeros past the end. Each answer has a bit for each byte, the first lowest.
#[derive(Clone, Copy)]
struct Window(i8x16);

impl Window {
    #[inline(always)]
    fn at(bytes: &[u8], at: usize) -> Self {
        let whole = bytes.get(at..at + WIDTH).and_then(<[u8]>::first_chunk);
        Self(u8x16::from_array(whole.copied().unwrap_or_else(|| padded(bytes, at))).cast_signed())
    }

    #[inline(always)]
    fn equal(self, byte: u8) -> i8x16 {
        self.0.simd_eq(i8x16::splat(byte.cast_signed()))
    }

    /// Control characters, and bytes that are not ASCII.
    #[inline(always)]
    fn unusual(self) -> i8x16 {
        self.0.simd_lt(i8x16::splat(b' '.cast_signed()))
    }
}

#[inline(never)]
fn padded(bytes: &[u8], at: usize) -> [u8; WIDTH] {
    let rest = bytes.get(at..).unwrap_or_default();
    let last = bytes.last_chunk().map(|last| u128::from_le_bytes(*last).unbounded_shr(8 * (WIDTH - rest.len()) as u32));
    last.unwrap_or_else(|| rest.iter().rev().fold(0, |all, byte| all << 8 | u128::from(*byte))).to_le_bytes()
}

/// The offset of the next of these bytes, of a control character, of a byte that is not ASCII, or of the end.
#[inline(always)]
pub(super) fn next_of<const N: usize>(bytes: &[u8], mut at: usize, wanted: [u8; N]) -> usize {
    loop {
        let window = Window::at(bytes, at);
        let found = wanted.into_iter().fold(window.unusual(), |found, byte| found | window.equal(byte)).to_bitmask();
        if found != 0 {
            return at + found.trailing_zeros() as usize;
        }
        at += WIDTH;
    }
}

#[inline(always)]
pub(super) fn after_spaces(bytes: &[u8], mut at: usize) -> usize {
    loop {
        let spaces = Window::at(bytes, at).equal(b' ').to_bitmask().trailing_ones() as usize;
        at += spaces;
        if spaces < WIDTH {
            return at;
        }
    }
}

#[inline(always)]
pub(super) fn next_line_feed(bytes: &[u8], start: usize) -> Option<usize> {
    let in_window = |at| Some(Window::at(bytes, at).equal(b'\n').to_bitmask()).filter(|found| *found != 0);
    (start..bytes.len()).step_by(WIDTH).find_map(|at| Some(at + in_window(at)?.trailing_zeros() as usize))
}

/// From the start of a line, that of the next which has no indentation. It stops earlier near the end of the text.
pub(super) fn next_flush_line(bytes: &[u8], start: usize) -> usize {
    let mut line_start = start;
    if bytes.get(start) != Some(&b' ') {
        return start;
    }
    for at in (start..bytes.len().saturating_sub(WIDTH)).step_by(WIDTH) {
        let line_feeds = Window::at(bytes, at).equal(b'\n').to_bitmask();
        let before_flush = line_feeds & !Window::at(bytes, at + 1).equal(b' ').to_bitmask();
        if before_flush != 0 {
            return at + 1 + before_flush.trailing_zeros() as usize;
        }
        line_start = line_feeds.checked_ilog2().map_or(line_start, |last| at + 1 + last as usize);
    }
    line_start
}

/// A line ends with a line feed, a carriage return, or both.
pub(super) fn count_lines(bytes: &[u8]) -> usize {
    let (mut line_feeds, mut returns) = (0, i8x16::ZERO);
    // A lane counts to 127.
    for stretch in (0..bytes.len()).step_by(127 * WIDTH) {
        let mut counts = i8x16::ZERO;
        for at in (stretch..bytes.len().min(stretch + 127 * WIDTH)).step_by(WIDTH) {
            let window = Window::at(bytes, at);
            (counts, returns) = (counts - window.equal(b'\n'), returns | window.equal(b'\r'));
        }
        line_feeds += counts.to_array().iter().map(|count| usize::from(count.cast_unsigned())).sum::<usize>();
    }
    let bare_returns = || memchr::memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n')).count();
    line_feeds + if returns.to_bitmask() == 0 { 0 } else { bare_returns() }
}

/// The offset of the first character that YAML does not allow anywhere.
pub(super) fn forbidden_character(text: &str) -> Option<usize> {
    let is_forbidden = |letter: char| match letter {
        '\t' | '\n' | '\r' | '\u{85}' => false,
        _ => letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
    };
    let mut at = 0;
    while at < text.len() {
        let window = Window::at(text.as_bytes(), at);
        let suspects = (window.unusual() | window.equal(0x7f)) & !(window.equal(b'\n') | window.equal(b'\r'));
        if suspects.to_bitmask() == 0 {
            at += WIDTH;
            continue;
        }
        at += suspects.to_bitmask().trailing_zeros() as usize;
        let letter = text.get(at..)?.chars().next()?;
        if is_forbidden(letter) {
            return Some(at);
        }
        at += letter.len_utf8();
    }
    None
}
