//! Turns each `lookup` of a template into a call of another template. Every line keeps its number.

/// It takes the arguments as a list, and prints JSON.
pub const TEMPLATE: &str = "kratchet.lookup";

const FUNCTION: &[u8] = b"lookup";

/// `lookup A B C D` becomes `list A B C D | include "…" | fromJson`, which also takes a last argument from a pipe.
pub fn redirect(template: &[u8]) -> Vec<u8> {
    let (mut result, mut rest) = (Vec::with_capacity(template.len()), template);
    while let Some(start) = find(rest, b"{{") {
        result.extend(&rest[..start + 2]);
        rest = action(&rest[start + 2..], &mut result);
    }
    result.extend(rest);
    result
}

/// Copies the text up to the end of an action, and gives what is left.
fn action<'a>(mut rest: &'a [u8], result: &mut Vec<u8>) -> &'a [u8] {
    // For each open parenthesis, whether the command in it is a lookup.
    let mut commands = vec![false];
    while !rest.is_empty() {
        let ends_action = matches!(rest, [b'}', b'}', ..] | [b' ' | b'\t' | b'\r' | b'\n', b'-', b'}', b'}', ..]);
        if (ends_action || matches!(rest[0], b')' | b'|')) && commands.last_mut().is_some_and(std::mem::take) {
            result.extend(format!(" | include {TEMPLATE:?} | fromJson ").bytes());
        }
        if ends_action {
            break;
        }
        let (token, after) = rest.split_at(token_length(rest));
        match token {
            b"(" => commands.push(false),
            b")" if commands.len() > 1 => commands.truncate(commands.len() - 1),
            FUNCTION => commands.last_mut().into_iter().for_each(|is_lookup| *is_lookup = true),
            _ => {}
        }
        result.extend(if token == FUNCTION { &b"list"[..] } else { token });
        rest = after;
    }
    rest
}

/// Of a string, a comment, a name with its `$` and dots, or else of one byte.
fn token_length(text: &[u8]) -> usize {
    let is_of_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | 0x80..);
    let end = match text {
        [b'/', b'*', rest @ ..] => find(rest, b"*/").map(|end| end + 4),
        [b'`', rest @ ..] => find(rest, b"`").map(|end| end + 2),
        [quote @ (b'"' | b'\''), rest @ ..] => {
            let mut is_escaped = false;
            let closes = |byte: &u8| {
                let was_escaped = is_escaped;
                is_escaped = !was_escaped && *byte == b'\\';
                !was_escaped && byte == quote
            };
            rest.iter().position(closes).map(|end| end + 2)
        }
        _ => Some(text.iter().take_while(|byte| is_of_name(byte)).count().max(1)),
    };
    end.unwrap_or(text.len())
}

fn find(text: &[u8], part: &[u8]) -> Option<usize> {
    text.windows(part.len()).position(|window| window == part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn redirects_the_function_and_nothing_else_of_that_name() {
        let redirected = |text: &str| {
            let text = String::from_utf8(redirect(text.as_bytes())).unwrap();
            text.replace(" | include \"kratchet.lookup\" | fromJson ", "»")
        };
        assert_eq!(
            redirected(r#"{{- $a := lookup "v1" "|)\"" .N (f "x") -}}"#),
            r#"{{- $a := list "v1" "|)\"" .N (f "x")» -}}"#
        );
        assert_eq!(redirected("{{ (lookup a (lookup b).c).d | e }}"), "{{ (list a (list b»).c»).d | e }}");
        assert_eq!(redirected("{{ x | lookup a | b }}{{lookup c}}"), "{{ x | list a »| b }}{{list c»}}");
        let untouched = "lookup {{ .Values.lookup $lookup \"lookup\" `}} lookup` }} {{/* it's a lookup */}} {{ \"";
        assert_eq!(redirected(untouched), untouched);
    }
}
