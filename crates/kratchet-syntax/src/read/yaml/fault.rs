//! Says what is wrong with a text and what to do about it. No message repeats the text, which may be a secret.

use super::{Indent, Scanner};
use crate::Position;
use crate::read::SyntaxError;

const INVALID: &str = "invalid YAML";

pub(super) const BAD_KEY: &str = "a key must be a string, a number or a boolean";
pub(super) const BAD_ANCHOR: &str = "YAML takes a word that starts with `&` or `*` for an anchor; put it in quotes";
pub(super) const BAD_TAG: &str = "YAML takes a word that starts with `!` for a tag; put it in quotes";
pub(super) const DASH_AMONG_KEYS: &str = "a list item stands among the keys of a mapping; check its indentation";
pub(super) const DIRECTIVE: &str = "kubectl takes no line that starts with `%` here; remove it";
pub(super) const ESCAPED_SLASH: &str =
    "kubectl knows no escape `\\/` in YAML; drop the backslash, or double it to keep it";
pub(super) const NO_COMMA: &str = "a comma or the closing bracket is missing; put a value with punctuation in quotes";
pub(super) const NO_DASH: &str = "this line stands among the items of a list; give it a `- `, or mend its indentation";
pub(super) const NO_KEY: &str = "this line stands among the keys of a mapping, but has no `: `; add that, or indent it";
pub(super) const OPEN_BRACKET: &str = "this bracket is not closed";
pub(super) const QUESTION_MARK: &str = "between brackets kubectl takes no `?` in an unquoted value; put it in quotes";
pub(super) const TEXT_AFTER_HEADER: &str =
    "after `|` or `>` the text starts on the next line; put a value that starts with one in quotes";
pub(super) const UNKNOWN_ESCAPE: &str = "this is no escape; double the backslash, or use single quotes";

#[cold]
pub(super) fn new(message: impl ToString, position: Position) -> Box<SyntaxError> {
    SyntaxError::new(message, position).into()
}

#[cold]
pub(super) fn invalid(problem: &str, offset: usize) -> Box<SyntaxError> {
    new(format_args!("{INVALID}: {problem}"), Position::at(offset))
}

impl Scanner<'_> {
    /// Notes what is sound YAML, and yet refused by kubectl.
    #[cold]
    pub(super) fn object(&mut self, message: &str, offset: usize) {
        self.objection.get_or_insert_with(|| SyntaxError::new(message, Position::at(offset)));
    }

    /// No value starts with what is next.
    #[cold]
    pub(super) fn unexpected(&self) -> Box<SyntaxError> {
        let problem = match self.byte() {
            b'\t' => "indent with spaces, not with tabs",
            b'-' => "a list item cannot start here; give it a line of its own, or put the value in quotes",
            b':' => "a key cannot end here; put a value with `: ` in quotes, or mend the indentation of this line",
            b',' | b']' | b'}' => "a value is missing before this, or needs quotes",
            _ => "no value starts with this character; put it in quotes",
        };
        invalid(problem, self.at)
    }

    /// What is next does not go on with the block of this indent. `in_column` is the problem if it stands in line.
    #[cold]
    pub(super) fn misplaced(&self, indent: Indent, in_column: &str) -> Box<SyntaxError> {
        let problem = match self.byte() {
            b'\t' | b':' => return self.unexpected(),
            _ if !self.may_open_block => "text follows the end of a value; put all of the value in quotes",
            _ if self.column() == indent => in_column,
            _ => "this line is not indented like any key or item above it",
        };
        invalid(problem, self.at)
    }
}

/// Adds the cause that a reader would not see at once.
#[cold]
pub(super) fn explained(error: SyntaxError, text: &str) -> SyntaxError {
    // A fault that shows only at the end of the input is reported on the last line that has text.
    let offset = text.floor_char_boundary(error.position.offset().unwrap_or(0).min(text.trim_end().len()));
    let (before, after) = text.split_at(offset);
    let line_start = before.rfind('\n').map_or(0, |line_feed| line_feed + 1);
    let line = &text[line_start..offset + after.find('\n').unwrap_or(after.len())];
    // A no-break space joins its line to the next, where the fault then appears.
    let earlier_line = before.rsplit('\n').nth(1).unwrap_or_default();
    let hint = match error.message.starts_with(INVALID) || error.message == BAD_KEY {
        true if line.contains("{{") => "; is this a template that was not rendered?",
        true if line.contains('\u{a0}') || earlier_line.contains('\u{a0}') => {
            "; a no-break space (U+00A0) nearby is no space to YAML"
        }
        true if line.contains('\u{feff}') => "; this line has a byte order mark, as where files were joined",
        _ => "",
    };
    SyntaxError { position: Position::at(offset), message: error.message + hint }
}
