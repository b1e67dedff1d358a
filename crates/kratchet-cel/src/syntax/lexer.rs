//! Splits an expression into tokens.

use super::Literal;
use crate::error::CompileError;

/// Longer ones first.
const SYMBOLS: [&str; 24] = [
    "==", "!=", "<=", ">=", "&&", "||", "<", ">", "[", "]", "{", "}", "(", ")", ".", ",", "-", "!", "?", ":", "+", "*",
    "/", "%",
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'s> {
    Name(&'s str),
    /// The name of a field between backticks.
    Quoted(&'s str),
    /// Punctuation, or `in`.
    Symbol(&'static str),
    /// Without its sign, on which the range depends.
    Int(u64),
    Literal(Literal),
    End,
}

pub(super) struct Lexer<'s> {
    source: &'s str,
    rest: &'s str,
}

/// The tokens with their offsets, last first, without an `End`.
pub(super) fn tokens(source: &str) -> Result<Vec<(Token<'_>, usize)>, CompileError> {
    let mut lexer = Lexer { source, rest: source };
    let mut tokens = Vec::new();
    while let Some(offset) = lexer.skip_blanks() {
        tokens.push((lexer.token().map_err(|message| CompileError::new(offset, message))?, offset));
    }
    tokens.reverse();
    Ok(tokens)
}

impl<'s> Lexer<'s> {
    /// The offset of the next token, if there is one.
    fn skip_blanks(&mut self) -> Option<usize> {
        loop {
            self.take_while(|c| c.is_ascii_whitespace());
            if !self.eat("//") {
                return (!self.rest.is_empty()).then_some(self.source.len() - self.rest.len());
            }
            self.take_while(|c| c != '\n');
        }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'s str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()));
        taken
    }

    fn next_char(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        chars.next().inspect(|_| self.rest = chars.as_str())
    }

    fn token(&mut self) -> Result<Token<'s>, String> {
        if matches!(self.rest.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) {
            return self.number();
        }
        if self.eat("`") {
            let name = self.take_while(|c| c.is_ascii_alphanumeric() || "_.-/ ".contains(c));
            let is_whole = !name.is_empty() && self.eat("`");
            return is_whole.then_some(Token::Quoted(name)).ok_or("backticks must enclose the name of a field".into());
        }
        let word = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_');
        if self.rest.starts_with(['"', '\'']) {
            let (is_bytes, rest) = word.strip_prefix(['b', 'B']).map_or((false, word), |rest| (true, rest));
            if matches!(rest, "" | "r" | "R") {
                return self.quoted(is_bytes, !rest.is_empty()).map(Token::Literal);
            }
        }
        Ok(match word {
            "true" | "false" => Token::Literal(Literal::Bool(word == "true")),
            "null" => Token::Literal(Literal::Null),
            "in" => Token::Symbol("in"),
            "" => {
                let first = self.rest.as_bytes().first();
                let symbol = SYMBOLS.iter().find(|symbol| symbol.as_bytes().first() == first && self.eat(symbol));
                Token::Symbol(symbol.ok_or_else(|| self.stray())?)
            }
            name => Token::Name(name),
        })
    }

    fn stray(&self) -> String {
        match self.rest.chars().next().unwrap_or_default() {
            half @ ('=' | '&' | '|') => format!("`{half}` is no operator; write `{half}{half}`"),
            other => format!("`{other}` cannot stand outside a string"),
        }
    }

    fn number(&mut self) -> Result<Token<'s>, String> {
        let start = self.rest;
        let is_hex = matches!(start.as_bytes(), [b'0', b'x', digit, ..] if digit.is_ascii_hexdigit()) && self.eat("0x");
        let radix = if is_hex { 16 } else { 10 };
        let digits = self.take_while(|c| c.is_digit(radix));
        // Both parts are tried, since either makes a double.
        if !is_hex && (self.digits_after(&["."]) | self.digits_after(&["e", "E", "e+", "E+", "e-", "E-"])) {
            let text = start.strip_suffix(self.rest).unwrap_or_default();
            let number = text.parse().ok().filter(|number: &f64| number.is_finite());
            return Ok(Token::Literal(Literal::Double(number.ok_or("the number is too large for a double")?)));
        }
        let number = u64::from_str_radix(digits, radix).map_err(|_| "the number does not fit in 64 bits")?;
        Ok(if self.eat("u") || self.eat("U") { Token::Literal(Literal::Uint(number)) } else { Token::Int(number) })
    }

    /// Takes one of the marks and the digits after it, if there are any.
    fn digits_after(&mut self, marks: &[&str]) -> bool {
        let mut after_marks = marks.iter().filter_map(|mark| self.rest.strip_prefix(mark));
        let Some(digits) = after_marks.find(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) else {
            return false;
        };
        self.rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        true
    }

    fn quoted(&mut self, is_bytes: bool, is_raw: bool) -> Result<Literal, String> {
        let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| self.eat(quote)).unwrap_or_default();
        let mut content = Vec::new();
        while !self.eat(quote) {
            let character = match self.next_char() {
                None => return Err(format!("the string has no closing {quote}")),
                Some('\n' | '\r') if quote.len() == 1 => {
                    return Err(format!("the string has no closing {quote} on its line"));
                }
                Some('\r') => {
                    self.eat("\n");
                    '\n'
                }
                Some('\\') if !is_raw => {
                    let escaped = self.escaped(is_bytes).ok_or("the string has an invalid escape; `\\` is `\\\\`")?;
                    if is_bytes {
                        content.push(escaped as u8);
                        continue;
                    }
                    escaped
                }
                Some(plain) => plain,
            };
            content.extend(character.encode_utf8(&mut [0; 4]).bytes());
        }
        Ok(if is_bytes { Literal::Bytes(content) } else { Literal::String(String::from_utf8_lossy(&content).into()) })
    }

    /// What follows a backslash. In bytes it is below 256.
    fn escaped(&mut self, is_bytes: bool) -> Option<char> {
        if self.rest.starts_with(['0', '1', '2', '3']) {
            return self.code_point(3, 8);
        }
        match self.next_char()? {
            'a' => Some('\x07'),
            'b' => Some('\x08'),
            'f' => Some('\x0c'),
            'n' => Some('\n'),
            'r' => Some('\r'),
            't' => Some('\t'),
            'v' => Some('\x0b'),
            itself @ ('"' | '\'' | '\\' | '?' | '`') => Some(itself),
            'x' | 'X' => self.code_point(2, 16),
            'u' if !is_bytes => self.code_point(4, 16),
            'U' if !is_bytes => self.code_point(8, 16),
            _ => None,
        }
    }

    fn code_point(&mut self, digits: usize, radix: u32) -> Option<char> {
        char::from_u32((0..digits).try_fold(0, |code, _| Some(code * radix + self.next_char()?.to_digit(radix)?))?)
    }
}
