//! The text of an expression, with no more parentheses than it needs.

use std::fmt::{self, Display};

use crate::escape::is_keyword;
use crate::library::Access;
use crate::syntax::{Literal, PRECEDENCE};

const CONDITIONAL: usize = 0;
/// The levels of the binary operators start here.
const BINARY: usize = 1;
const UNARY: usize = BINARY + PRECEDENCE.len();
const MEMBER: usize = UNARY + 1;

pub(super) struct Source {
    text: String,
    /// How tightly its outermost operator binds.
    level: usize,
}

impl Source {
    pub fn member(text: impl ToString) -> Self {
        Self { text: text.to_string(), level: MEMBER }
    }

    pub fn literal(literal: &Literal) -> Self {
        // A number may have a sign, and a dot after it would belong to it.
        let number = |text| Self { text, level: UNARY };
        match literal {
            Literal::Null => Self::member("null"),
            Literal::Bool(flag) => Self::member(flag),
            Literal::Int(it) => number(it.to_string()),
            Literal::Uint(it) => number(format!("{it}u")),
            Literal::Double(it) => number(format!("{it:?}")),
            Literal::String(text) => Self::member(quote(text)),
            Literal::Bytes(bytes) => {
                Self::member(format!("b\"{}\"", bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect::<String>()))
            }
        }
    }

    pub fn function(name: &str, arguments: &[Self]) -> Self {
        Self::member(format!("{name}({})", joined(arguments)))
    }

    pub fn unary(symbol: &str, operand: Self) -> Self {
        Self { text: format!("{symbol}{}", operand.within(MEMBER)), level: UNARY }
    }

    pub fn is_binary(symbol: &str) -> bool {
        PRECEDENCE.iter().any(|symbols| symbols.contains(&symbol))
    }

    /// The operator binds to the left.
    pub fn binary(symbol: &str, operands: Vec<Self>) -> Self {
        let level = BINARY + PRECEDENCE.iter().position(|symbols| symbols.contains(&symbol)).unwrap_or(0);
        let operand = |(index, operand): (usize, Self)| operand.within(level + usize::from(index > 0));
        let operands: Vec<_> = operands.into_iter().enumerate().map(operand).collect();
        Self { text: operands.join(&format!(" {symbol} ")), level }
    }

    pub fn conditional(condition: Self, then: Self, otherwise: Self) -> Self {
        let text = format!("{} ? {} : {otherwise}", condition.within(BINARY), then.within(BINARY));
        Self { text, level: CONDITIONAL }
    }

    pub fn suffixed(self, suffix: impl Display) -> Self {
        Self::member(format!("{}{suffix}", self.within(MEMBER)))
    }

    pub fn method(self, name: &str, arguments: impl Display) -> Self {
        self.suffixed(format_args!(".{name}({arguments})"))
    }

    /// `name` is as it stands in JSON.
    pub fn field(self, name: &str, access: Access) -> Self {
        match (access, is_identifier(name)) {
            (Access::Value, true) => self.suffixed(format_args!(".{name}")),
            (Access::Value, false) => self.suffixed(format_args!("[{}]", quote(name))),
            (Access::Optional, true) => self.suffixed(format_args!(".?{name}")),
            (Access::Optional, false) => self.suffixed(format_args!("[?{}]", quote(name))),
            (Access::Presence, true) => Self::function("has", &[self.field(name, Access::Value)]),
            (Access::Presence, false) => self.field(name, Access::Optional).method("hasValue", ""),
        }
    }

    /// It can stand beside `||` or `&&`.
    pub fn into_operand(self) -> String {
        self.within(BINARY + 2)
    }

    fn within(self, level: usize) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text }
    }
}

impl Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

pub(super) fn joined(sources: &[Source]) -> String {
    sources.iter().map(|source| source.text.as_str()).collect::<Vec<_>>().join(", ")
}

/// Whether it can follow a dot as it is.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !is_keyword(name)
}

/// A literal for this text, on one line.
pub fn quote(text: &str) -> String {
    let mut literal = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => literal.extend(['\\', letter]),
            _ if letter.is_control() || letter.is_whitespace() && letter != ' ' => {
                literal.push_str(&format!("\\u{:04x}", u32::from(letter)));
            }
            _ => literal.push(letter),
        }
    }
    literal + "\""
}
