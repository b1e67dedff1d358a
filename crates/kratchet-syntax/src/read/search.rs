//! Finds bytes sixteen at a time. Keys and values are so short that a call of `memchr` would cost more than the search.

use memchr::{memchr_iter, memrchr};
use wide::{i8x16, u8x16};

const WIDTH: usize = 16;

/// The bytes from some offset on, with zeros past the end. Each answer has a bit for each byte, the first lowest.
#[derive(Clone, Copy)]
struct Window(i8x16);

impl Window {
    #[inline(always)]
    fn of(bytes: [u8; WIDTH]) -> Self {
        Self(u8x16::from_array(bytes).cast_signed())
    }

    #[inline(always)]
    fn at(bytes: &[u8], at: usize) -> Self {
        let whole = bytes.get(at..at + WIDTH).and_then(<[u8]>::first_chunk);
        Self::of(whole.copied().unwrap_or_else(|| padded(bytes, at)))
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

    #[inline(always)]
    fn stops<const N: usize>(self, wanted: [u8; N]) -> u32 {
        wanted.into_iter().fold(self.unusual(), |found, byte| found | self.equal(byte)).to_bitmask()
    }
}

#[cold]
#[inline(never)]
fn padded(bytes: &[u8], at: usize) -> [u8; WIDTH] {
    let rest = bytes.get(at..).unwrap_or_default();
    let last = bytes.last_chunk().map(|last| u128::from_le_bytes(*last).unbounded_shr(8 * (WIDTH - rest.len()) as u32));
    last.unwrap_or_else(|| rest.iter().rev().fold(0, |all, byte| all << 8 | u128::from(*byte))).to_le_bytes()
}

#[inline(always)]
pub(super) fn after_spaces(bytes: &[u8], at: usize) -> usize {
    after_spaces_in(|at| Window::at(bytes, at), at)
}

#[inline(always)]
fn after_spaces_in(window_at: impl Fn(usize) -> Window, mut at: usize) -> usize {
    loop {
        let spaces = window_at(at).equal(b' ').to_bitmask().trailing_ones() as usize;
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
    if bytes.get(start) != Some(&b' ') {
        return start;
    }
    let mut rest = &bytes[start..];
    while let Some(ahead) = rest.first_chunk::<{ WIDTH + 1 }>() {
        let before_flush = (Window::at(ahead, 0).equal(b'\n') & !Window::at(ahead, 1).equal(b' ')).to_bitmask();
        if before_flush != 0 {
            return bytes.len() - rest.len() + 1 + before_flush.trailing_zeros() as usize;
        }
        rest = &rest[WIDTH..];
    }
    memrchr(b'\n', &bytes[start..bytes.len() - rest.len()]).map_or(start, |last| start + last + 1)
}

/// The length of the text before the next line that starts with `---`, and [the lines](count_lines) in that.
///
/// It takes one pass, since each search of a short document costs most where it ends.
pub(super) fn before_separator(bytes: &[u8]) -> (usize, usize) {
    const BLOCK: usize = 4 * WIDTH;
    let (mut line_count, mut returns, mut at) = (0, i8x16::ZERO, 0);
    let mut last_block;
    let length = 'search: loop {
        let block = match bytes[at..].first_chunk() {
            Some(block) => block,
            None => {
                last_block = [0; BLOCK + 3];
                last_block[..bytes.len() - at].copy_from_slice(&bytes[at..]);
                &last_block
            }
        };
        let (mut line_feeds, mut before_dashes) = (0, i8x16::ZERO);
        for start in (0..BLOCK).step_by(WIDTH) {
            let [here, later] = [start, start + 2].map(|at| Window::at(block, at));
            line_feeds |= u64::from(here.equal(b'\n').to_bitmask()) << start;
            before_dashes |= here.equal(b'\n') & later.equal(b'-');
            returns |= here.equal(b'\r');
        }
        let mut untried = if before_dashes.to_bitmask() == 0 { 0 } else { line_feeds };
        while untried != 0 {
            let next_line = untried.trailing_zeros() as usize + 1;
            untried &= untried - 1;
            if block[next_line..].starts_with(b"---") {
                line_count += (line_feeds ^ untried).count_ones() as usize;
                break 'search at + next_line;
            }
        }
        (line_count, at) = (line_count + line_feeds.count_ones() as usize, at + BLOCK);
        if at >= bytes.len() {
            break bytes.len();
        }
    };
    (length, if returns.to_bitmask() == 0 { line_count } else { count_lines(&bytes[..length]) })
}

/// A line ends with a line feed, a carriage return, or both.
pub(super) fn count_lines(bytes: &[u8]) -> usize {
    let bare_returns = memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n'));
    memchr_iter(b'\n', bytes).count() + bare_returns.count()
}

/// How many bytes [`Padded::next_two_of`] looks at.
const AHEAD: usize = 2 * WIDTH;

/// A text with so many zeros after it that no search has to mind its end.
#[derive(Clone, Copy)]
pub(super) struct Padded<'a>(pub &'a [u8]);

impl<'a> Padded<'a> {
    pub fn bytes_of(text: &str) -> Vec<u8> {
        [text.as_bytes(), &[0; 2 * AHEAD]].concat()
    }

    #[inline(always)]
    fn ahead<const N: usize>(self, at: usize) -> &'a [u8; N] {
        // No document is so long that this cuts an offset, but the compiler then knows that no sum overflows.
        let at = at as u32 as usize;
        &self.0[at..at + N].as_chunks().0[0]
    }

    /// The offset of the next of these bytes, of a control character, of a byte that is not ASCII, or of the end.
    #[inline(always)]
    pub fn next_of<const N: usize>(self, mut at: usize, wanted: [u8; N]) -> usize {
        loop {
            let found = Window::of(*self.ahead(at)).stops(wanted);
            if found != 0 {
                return at + found.trailing_zeros() as usize;
            }
            at += WIDTH;
        }
    }

    /// The next bytes, and how far into them [`next_of`](Self::next_of) would stop twice. It looks no further.
    #[inline(always)]
    pub fn next_two_of<const N: usize>(self, at: usize, wanted: [u8; N]) -> (&'a [u8; AHEAD + 2], [usize; 2]) {
        let ahead: &[u8; AHEAD + 2] = self.ahead(at);
        let stops_in = |half: usize| u64::from(Window::of(ahead.as_chunks().0[half]).stops(wanted)) << (half * WIDTH);
        let stops = stops_in(0) | stops_in(1);
        let first_of = |stops: u64| (stops | 1 << AHEAD).trailing_zeros() as usize;
        (ahead, [first_of(stops), first_of(stops & stops.wrapping_sub(1))])
    }

    #[inline(always)]
    pub fn after_spaces(self, at: usize) -> usize {
        after_spaces_in(|at| Window::of(*self.ahead(at)), at)
    }

    /// The offset of the first character that YAML does not allow anywhere. `text` is what was padded.
    pub fn forbidden_character(self, text: &str) -> Option<usize> {
        let suspects_in = |window: Window| (window.unusual() ^ window.equal(b'\n')) | window.equal(0x7f);
        let last = suspects_in(Window::of(*self.ahead(text.len().saturating_sub(WIDTH))));
        let whole = text.as_bytes().as_chunks().0.iter();
        if whole.fold(last, |all, chunk| all | suspects_in(Window::of(*chunk))).to_bitmask() == 0 {
            return None;
        }
        let is_forbidden = |letter: char| match letter {
            '\t' | '\n' | '\r' | '\u{85}' => false,
            _ => letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
        };
        let mut at = 0;
        while at < text.len() {
            let window = Window::of(*self.ahead(at));
            let suspects = (suspects_in(window) & !window.equal(b'\r')).to_bitmask();
            if suspects == 0 {
                at += WIDTH;
                continue;
            }
            at += suspects.trailing_zeros() as usize;
            let letter = text.get(at..)?.chars().next()?;
            if is_forbidden(letter) {
                return Some(at);
            }
            at += letter.len_utf8();
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_separator_is_found_at_any_offset() {
        for filler in ["a", "a\n", "\n- a", "\n--", "\n -", "a\r", "\r\n"] {
            for length in 0..200 {
                for rest in ["", "\n", "\n--", "\n---", "\n---\n---\r"] {
                    let text = filler.repeat(200)[..length].to_owned() + rest;
                    let end = text.find("\n---").map_or(text.len(), |line_feed| line_feed + 1);
                    let expected = (end, count_lines(&text.as_bytes()[..end]));
                    assert_eq!(before_separator(text.as_bytes()), expected, "{text:?}");
                }
            }
        }
    }
}
