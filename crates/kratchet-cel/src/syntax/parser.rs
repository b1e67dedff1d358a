//! The grammar, by precedence climbing.

use kratchet_syntax::Text;

use super::lexer::{Token, tokens};
use super::{Access, Expr, Item, Kind, Literal, macros};
use crate::environment::{Environment, Feature};
use crate::error::CompileError;
use crate::escape::is_keyword;

const MAX_CHARACTERS: usize = 100_000;
const MAX_DEPTH: u16 = 250;
/// The server's limit on depth overlooks some operators. This one counts all, so that no stage overflows the stack.
const MAX_LEVELS: u16 = 300;

/// Binary operators, from the loosest.
pub(crate) const PRECEDENCE: [&[&str]; 5] =
    [&["||"], &["&&"], &["<", "<=", ">=", ">", "==", "!=", "in"], &["+", "-"], &["*", "/", "%"]];

type Parsed<T = Expr> = Result<T, CompileError>;

struct Parser<'s> {
    environment: &'s Environment,
    /// The next one is last.
    tokens: Vec<(Token<'s>, usize)>,
    end: usize,
    depth: u16,
    levels: u16,
}

pub(crate) fn parse(environment: &Environment, source: &str) -> Parsed {
    if let Some((offset, _)) = source.char_indices().nth(MAX_CHARACTERS) {
        return Err(CompileError::new(offset, format!("the expression is longer than {MAX_CHARACTERS} characters")));
    }
    let mut parser = Parser { environment, tokens: tokens(source)?, end: source.len(), depth: 0, levels: 0 };
    let expr = parser.expression()?;
    if parser.tokens.is_empty() { Ok(expr) } else { Err(parser.expected("an operator")) }
}

impl<'s> Parser<'s> {
    fn peek(&self, ahead: usize) -> &Token<'s> {
        self.tokens.iter().rev().nth(ahead).map_or(&Token::End, |(token, _)| token)
    }

    fn offset(&self) -> usize {
        self.tokens.last().map_or(self.end, |(_, offset)| *offset)
    }

    fn is_at(&self, ahead: usize, symbol: &str) -> bool {
        matches!(self.peek(ahead), Token::Symbol(found) if *found == symbol)
    }

    fn eat(&mut self, symbol: &str) -> bool {
        self.is_at(0, symbol) && self.tokens.pop().is_some()
    }

    fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn expected(&self, wanted: &str) -> CompileError {
        let found = match self.peek(0) {
            Token::Name(text) | Token::Quoted(text) | Token::Symbol(text) => format!("`{text}`"),
            Token::Int(_) | Token::Literal(_) => "a literal".into(),
            Token::End => "the end".into(),
        };
        CompileError::new(self.offset(), format!("expected {wanted}, found {found}"))
    }

    fn name(&mut self) -> Parsed<&'s str> {
        let Token::Name(name) = *self.peek(0) else { return Err(self.expected("a name")) };
        self.tokens.pop();
        Ok(name)
    }

    fn field(&mut self) -> Parsed<&'s str> {
        let Token::Quoted(name) = *self.peek(0) else { return self.name() };
        self.environment.require(Feature::OnServer(37), "a name in backticks", self.offset())?;
        self.tokens.pop();
        Ok(name)
    }

    /// The `?` of `a.?b`, `a[?b]` and `[?a]`.
    fn optional_mark(&mut self) -> Parsed<bool> {
        if self.is_at(0, "?") {
            self.environment.require(Feature::OPTIONALS, "`?` before a field or item", self.offset())?;
        }
        Ok(self.eat("?"))
    }

    fn expression(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(too_deep(self.offset()));
        }
        let mut expr = self.binary(0)?;
        if self.is_at(0, "?") {
            expr = self.conditional(expr)?;
        }
        self.depth -= 1;
        Ok(expr)
    }

    fn conditional(&mut self, condition: Expr) -> Parsed {
        let offset = self.offset();
        self.expect("?")?;
        let then = self.binary(0)?;
        self.expect(":")?;
        raised(Expr::new(Kind::Conditional(Box::new([condition, then, self.expression()?])), offset))
    }

    /// Operands joined by operators that bind at least as tightly as `loosest`.
    fn binary(&mut self, loosest: usize) -> Parsed {
        self.levels += 1;
        if self.levels > MAX_LEVELS {
            return Err(too_deep(self.offset()));
        }
        let mut left = self.unary()?;
        while let Token::Symbol(symbol) = *self.peek(0)
            && let Some(level) = PRECEDENCE.iter().position(|symbols| symbols.contains(&symbol))
            && level >= loosest
        {
            left = self.operation(left, symbol, level)?;
        }
        self.levels -= 1;
        if left.levels > MAX_LEVELS { Err(too_deep(left.offset)) } else { Ok(left) }
    }

    fn operation(&mut self, left: Expr, symbol: &str, level: usize) -> Parsed {
        let (offset, mut terms) = (self.offset(), vec![left]);
        let is_logic = matches!(symbol, "||" | "&&");
        while (is_logic || terms.len() == 1) && self.eat(symbol) {
            terms.push(self.binary(level + 1)?);
        }
        if is_logic {
            return Ok(Expr::new(Kind::Logic { decisive: symbol == "||", terms }, offset));
        }
        raised(Expr::call(symbol, false, terms, offset))
    }

    fn is_at_negative_number(&self) -> bool {
        self.is_at(0, "-") && matches!(self.peek(1), Token::Int(_) | Token::Literal(Literal::Double(_)))
    }

    fn unary(&mut self) -> Parsed {
        let offset = self.offset();
        let symbol = if self.is_at(0, "!") { "!" } else { "-" };
        let mut is_applied = false;
        if !self.is_at_negative_number() {
            while self.eat(symbol) {
                is_applied = !is_applied;
            }
        }
        let mut expr = self.primary()?;
        while self.is_at(0, ".") || self.is_at(0, "[") {
            expr = self.suffix(expr).and_then(raised)?;
        }
        Ok(if is_applied { Expr::call(symbol, false, vec![expr], offset) } else { expr })
    }

    /// An index, a field or a method.
    fn suffix(&mut self, operand: Expr) -> Parsed {
        let offset = self.offset();
        if self.eat("[") {
            let name = if self.optional_mark()? { "[?]" } else { "[]" };
            let index = self.expression()?;
            return self.expect("]").map(|()| Expr::call(name, false, vec![operand, index], offset));
        }
        self.expect(".")?;
        let access = if self.optional_mark()? { Access::Optional } else { Access::Value };
        let (offset, is_plain) = (self.offset(), matches!(self.peek(0), Token::Name(_)));
        let name = self.field()?;
        if is_plain && access == Access::Value && self.eat("(") {
            let arguments = self.arguments()?;
            return macros::method(self.environment, operand, name, arguments, offset);
        }
        Ok(Expr::new(Kind::Select(Box::new(operand), name.into(), access), offset))
    }

    fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        let mut arguments = Vec::new();
        if !self.is_at(0, ")") {
            arguments.push(self.expression()?);
            while self.eat(",") {
                arguments.push(self.expression()?);
            }
        }
        self.expect(")").map(|()| arguments)
    }

    /// What stands between brackets or braces, where a last comma is allowed.
    fn sequence<T>(&mut self, close: &str, element: impl Fn(&mut Self, bool) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut elements = Vec::new();
        while !self.is_at(0, close) && (!elements.is_empty() || !self.eat(",")) {
            let is_optional = self.optional_mark()?;
            elements.push(element(self, is_optional)?);
            if !self.eat(",") {
                break;
            }
        }
        self.expect(close).map(|()| elements)
    }

    fn item(&mut self, is_optional: bool) -> Parsed<Item> {
        self.expression().map(|value| Item { value, is_optional })
    }

    fn entry<K>(&mut self, key: K, is_optional: bool) -> Parsed<(K, Item)> {
        self.expect(":")?;
        Ok((key, self.item(is_optional)?))
    }

    fn primary(&mut self) -> Parsed {
        let offset = self.offset();
        if self.eat("(") {
            let inner = self.expression()?;
            return self.expect(")").map(|()| inner);
        }
        let kind = if self.eat("[") {
            self.sequence("]", Self::item).map(Kind::List)
        } else if self.eat("{") {
            self.sequence("}", |parser, is_optional| parser.expression().and_then(|key| parser.entry(key, is_optional)))
                .map(Kind::Map)
        } else if self.eat(".") || matches!(self.peek(0), Token::Name(_)) {
            return self.named(offset);
        } else {
            self.literal().map(Kind::Literal)
        };
        kind.map(|kind| Expr::new(kind, offset))
    }

    fn literal(&mut self) -> Parsed<Literal> {
        let sign = if self.is_at_negative_number() && self.eat("-") { -1 } else { 1 };
        let literal = match self.peek(0) {
            Token::Int(magnitude) => Literal::Int(
                i64::try_from(i128::from(*magnitude) * i128::from(sign))
                    .map_err(|_| CompileError::new(self.offset(), "the number is too large for an int"))?,
            ),
            Token::Literal(Literal::Double(magnitude)) => Literal::Double(magnitude * f64::from(sign)),
            Token::Literal(literal) => literal.clone(),
            _ => return Err(self.expected("a value")),
        };
        self.tokens.pop();
        Ok(literal)
    }

    /// A variable, a call or an object.
    fn named(&mut self, offset: usize) -> Parsed {
        let name = self.name()?;
        let is_dotted = |ahead: &usize| self.is_at(*ahead, ".") && matches!(self.peek(ahead + 1), Token::Name(_));
        let parts = (0..).step_by(2).take_while(is_dotted).count();
        if self.is_at(2 * parts, "{") {
            return self.construct(name.into(), offset);
        }
        if is_keyword(name) {
            return Err(CompileError::new(offset, format!("`{name}` is a reserved word")));
        }
        if self.eat("(") {
            return macros::function(name, self.arguments()?, offset);
        }
        Ok(Expr::new(Kind::Name(name.into()), offset))
    }

    fn construct(&mut self, mut name: Text, offset: usize) -> Parsed {
        while self.eat(".") {
            name.extend([".", self.name()?]);
        }
        self.expect("{")?;
        let field = |parser: &mut Self, is_optional| parser.field().and_then(|it| parser.entry(it.into(), is_optional));
        Ok(Expr::new(Kind::Construct(name, self.sequence("}", field)?), offset))
    }
}

/// Counts a node towards the limit on depth.
fn raised(mut expr: Expr) -> Parsed {
    expr.height += 1;
    if expr.height > MAX_DEPTH { Err(too_deep(expr.offset)) } else { Ok(expr) }
}

fn too_deep(offset: usize) -> CompileError {
    CompileError::new(offset, format!("the expression is nested more than {MAX_DEPTH} deep"))
}
