//! The conditions inside a rule, each as a program of its own.
//!
//! A rule only says yes or no. Its conditions tell a search whether an edit has led somewhere new.

use std::hash::{Hash, Hasher};

use kratchet_cel::{Budget, Environment, Output, Program, Type};
use kratchet_core::Release;
use kratchet_crd::{CelRule, Schema};
use kratchet_syntax::Value;
use rustc_hash::FxHasher;

const MOST: usize = 64;

#[derive(Default)]
pub(crate) struct Probes(Vec<Program>);

impl Probes {
    pub fn add(&mut self, rule: &CelRule, node: &Schema, release: Release) {
        let declare_old =
            if rule.has_optional_old_self { Environment::optional_variable } else { Environment::variable };
        let environment = Environment::for_stored(release).variable("self", node.cel(release).clone());
        let environment = declare_old(environment, "oldSelf", node.cel(release).clone());
        let sources: indexmap::IndexSet<_> = [rule.rule.clone()].into_iter().chain(conditions(&rule.rule, 0)).collect();
        let programs = sources.iter().filter_map(|source| environment.compile(source).ok());
        self.0.extend(programs.filter(|program| *program.result_type() == Type::Bool).take(MOST));
    }

    /// Equal for values on which every condition ends alike.
    pub fn signature(&self, value: &Value, old: Option<&Value>) -> u64 {
        let mut hasher = FxHasher::default();
        self.0.iter().for_each(|program| result(program, value, old).hash(&mut hasher));
        hasher.finish()
    }
}

/// `None` for an error.
pub(crate) fn result(program: &Program, value: &Value, old: Option<&Value>) -> Option<bool> {
    let both = [("self", value), ("oldSelf", old.unwrap_or(Value::absent()))];
    let output = program.evaluate(&both[..1 + usize::from(old.is_some())], &mut Budget::for_object());
    output.ok().map(|output| output == Output::Bool(true))
}

/// Cuts the text, so some pieces are no expressions; they fail to compile and are dropped.
fn conditions(source: &str, depth: usize) -> Vec<String> {
    const DEEPEST: usize = 12;
    let source = source.trim().trim_start_matches(['!', ' ']);
    let outline = outline(source);
    let within = |part: &str| if depth < DEEPEST { conditions(part, depth + 1) } else { Vec::new() };
    if let parts @ [_, _, ..] = &split(source, &outline, &["&&", "||", "?", ":"])[..] {
        return parts.iter().flat_map(|part| within(part)).take(4 * MOST).collect();
    }
    if outline.starts_with('(') && outline.find(')') == Some(outline.len() - 1) {
        return within(&source[1..source.len() - 1]);
    }
    let mut found = vec![source.to_owned()];
    if let sides @ [_, _] = &split(source, &outline, &["==", "!="])[..] {
        found.extend(sides.iter().filter(|side| side.contains('(')).flat_map(|side| within(side)));
    } else if let Some((range, name, body)) = first_loop(source, &outline) {
        let lift = |part: String| ["exists", "all"].map(|fold| format!("{range}.{fold}({name}, {part})"));
        found.extend(within(body).into_iter().flat_map(lift).take(4 * MOST));
    }
    found
}

/// The range, the variable and the body of the first macro.
fn first_loop<'a>(source: &'a str, outline: &str) -> Option<(&'a str, &'a str, &'a str)> {
    let start = [".all(", ".exists(", ".exists_one(", ".filter("].iter().filter_map(|it| outline.find(it)).min()?;
    let (open, close) = (start + outline[start..].find('(')?, start + outline[start..].find(')')?);
    let (name, body) = source.get(open + 1..close)?.split_once(',')?;
    Some((source.get(..start)?, name, body))
}

fn split<'a>(source: &'a str, outline: &str, operators: &[&str]) -> Vec<&'a str> {
    let mut cuts: Vec<_> = operators.iter().flat_map(|operator| outline.match_indices(operator)).collect();
    cuts.retain(|(start, _)| !outline[..*start].ends_with('.'));
    cuts.sort_unstable();
    let starts = [0].into_iter().chain(cuts.iter().map(|(start, operator)| start + operator.len()));
    let ends = cuts.iter().map(|(start, _)| *start).chain([source.len()]);
    starts.zip(ends).filter_map(|(start, end)| source.get(start..end)).collect()
}

/// The source, byte for byte, with all that is inside quotes or brackets blanked.
fn outline(source: &str) -> String {
    let (mut depth, mut quote, mut is_escaped) = (0usize, None, false);
    let blank = |byte: u8| {
        let before = depth;
        match (quote, byte) {
            (Some(_), _) if is_escaped => is_escaped = false,
            (Some(_), b'\\') => is_escaped = true,
            (Some(open), _) if open == byte => quote = None,
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'(' | b'[' | b'{') => depth += 1,
            (None, b')' | b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        if quote.is_none() && before.min(depth) == 0 && byte.is_ascii() { char::from(byte) } else { '_' }
    };
    source.bytes().map(blank).collect()
}

#[cfg(test)]
mod tests {
    use super::conditions;

    #[test]
    fn a_rule_is_cut_at_its_operators_and_inside_its_macros() {
        assert_eq!(
            conditions("!(self.a == 'é||y' && has(self.b)) ? self.?c.hasValue() : true", 0),
            ["self.a == 'é||y'", "has(self.b)", "self.?c.hasValue()", "true"]
        );
        assert_eq!(conditions("self.all(x, x.a || x.b)", 0)[1..3], ["self.exists(x, x.a)", "self.all(x, x.a)"]);
    }
}
