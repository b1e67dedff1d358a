//! The two kinds of `{{ … }}` in an ApplicationSet. Of Go's, only fields, pipes and a few functions are known.

use kratchet_syntax::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Plain,
    Go,
}

/// Templates can repeat their parameters, and a matrix's can repeat those again.
const LONGEST_TEXT: usize = 1 << 20;

impl Syntax {
    /// Renders every string and key. An error names what is not understood.
    pub fn fill(self, template: &Value, parameters: &Value) -> Result<Value, String> {
        if let Some(text) = template.as_str() {
            self.render(text, parameters).map(Value::from)
        } else if let Some(items) = template.as_list() {
            items.iter().map(|it| self.fill(it, parameters)).collect::<Result<Vec<_>, _>>().map(Value::from)
        } else if template.as_map().is_some() {
            let mut filled = Value::empty_map();
            for (key, value) in template.entries() {
                filled.set(&self.render(key, parameters)?, self.fill(value, parameters)?);
            }
            Ok(filled)
        } else {
            Ok(template.clone())
        }
    }

    pub fn render(self, mut rest: &str, parameters: &Value) -> Result<String, String> {
        let mut out = String::new();
        while let Some((before, (action, after))) =
            rest.split_once("{{").and_then(|it| Some((it.0, it.1.split_once("}}")?)))
        {
            let [trims_before, trims_after] = [action.starts_with("- "), action.ends_with(" -")];
            let action = action.trim_start_matches("- ").trim_end_matches(" -").trim();
            let value = match self {
                Self::Plain => flat(parameters, action),
                Self::Go => pipeline(action, parameters),
            };
            let text = value.as_ref().and_then(printed).filter(|_| out.len() < LONGEST_TEXT);
            out += if trims_before { before.trim_end() } else { before };
            out += &text.ok_or_else(|| format!("`{{{{ {action:.60} }}}}`, which kratchet cannot evaluate"))?;
            rest = if trims_after { after.trim_start() } else { after };
        }
        Ok(out + rest)
    }
}

fn printed(value: &Value) -> Option<String> {
    (!value.is_null() && !value.is_collection())
        .then(|| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

/// The plain syntax has `a.b` for nested fields, and `path` and `path[1]` for the parts of a git generator's path.
fn flat(parameters: &Value, key: &str) -> Option<Value> {
    let (key, index) =
        key.strip_suffix(']').and_then(|it| it.rsplit_once('[')).map_or((key, None), |it| (it.0, Some(it.1)));
    let step = |value, name: &str| child(value, &name.into());
    let value = parameters.get(key).if_set().or_else(|| key.split('.').try_fold(parameters, step))?;
    match index {
        Some(index) => child(value.get("segments"), &index.into()).cloned(),
        None if value.has("segments") => Some(value.get("path").clone()),
        None => Some(value.clone()),
    }
}

fn child<'a>(value: &'a Value, key: &Value) -> Option<&'a Value> {
    let key = printed(key)?;
    value.as_list().map_or_else(|| value.get(&key).if_set(), |items| items.get(key.parse::<usize>().ok()?))
}

fn pipeline(action: &str, parameters: &Value) -> Option<Value> {
    let operand = |word: &str| match word.strip_prefix('$').unwrap_or(word).strip_prefix('.') {
        Some("") => Some(parameters.clone()),
        Some(path) if path.chars().all(|it| it.is_alphanumeric() || "._".contains(it)) => {
            Some(path.split('.').fold(parameters, |value, name| value.get(name)).clone())
        }
        _ if word.starts_with('`') => Some(word.trim_matches('`').into()),
        _ => serde_json::from_str::<serde_json::Value>(word).ok().map(|json| Value::from(&json)),
    };
    let mut piped = None;
    for command in words(action)?.split(|word| *word == "|") {
        let (first, others) = command.split_first()?;
        let arguments = others.iter().map(|word| operand(word)).chain(piped.take().map(Some));
        let arguments: Vec<_> = arguments.collect::<Option<_>>()?;
        piped = Some(if arguments.is_empty() { operand(first)? } else { call(first, &arguments)? });
    }
    piped
}

fn words(mut rest: &str) -> Option<Vec<&str>> {
    let mut words = Vec::new();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '|' => 1,
            '"' | '`' => rest[1..].find(first)? + 2,
            _ => rest.find(|it: char| it.is_whitespace() || it == '|').unwrap_or(rest.len()),
        };
        words.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    Some(words)
}

fn call(function: &str, arguments: &[Value]) -> Option<Value> {
    match (function, arguments) {
        ("index", [value, keys @ ..]) => return keys.iter().try_fold(value, child).cloned(),
        ("default", [fallback, value]) => {
            let is_zero = printed(value).map_or(value.is_empty(), |text| {
                text.is_empty() || (value.as_str().is_none() && ["0", "false"].contains(&&*text))
            });
            return Some(if is_zero { fallback } else { value }.clone());
        }
        ("toJson", [value]) => return Some(value.to_string().into()),
        _ => {}
    }
    let texts: Vec<_> = arguments.iter().map(printed).collect::<Option<_>>()?;
    let text = match (function, Vec::from_iter(texts.iter().map(String::as_str)).as_slice()) {
        ("lower", [text]) => text.to_lowercase(),
        ("upper", [text]) => text.to_uppercase(),
        ("toString", [text]) => (*text).to_owned(),
        ("trim", [text]) => text.trim().to_owned(),
        ("quote", [text]) => Value::from(*text).to_string(),
        ("normalize", [text]) => normalize(text),
        ("base", [path]) => path.trim_end_matches('/').rsplit('/').next()?.to_owned(),
        ("dir", [path]) => path.rsplit_once('/').map_or(".", |(folder, _)| folder).to_owned(),
        ("trimPrefix", [prefix, text]) => text.strip_prefix(prefix).unwrap_or(text).to_owned(),
        ("trimSuffix", [suffix, text]) => text.strip_suffix(suffix).unwrap_or(text).to_owned(),
        ("replace", [old, new, text]) if text.len().saturating_mul(new.len()) < LONGEST_TEXT => text.replace(old, new),
        ("trunc", [length, text]) => text.chars().take(length.parse().ok()?).collect(),
        _ => return None,
    };
    Some(text.into())
}

/// Makes a text fit for the name of an object.
pub fn normalize(text: &str) -> String {
    let fit = |it: char| if it.is_ascii_alphanumeric() || it == '.' { it.to_ascii_lowercase() } else { '-' };
    text.chars().map(fit).take(253).collect::<String>().trim_matches(['-', '.']).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fills_in_fields_and_refuses_the_rest() {
        let parameters = "{a: {b: Web_1}, count: 2, path: {path: apps/web, basename: web, segments: [apps, web]}}";
        let parameters = kratchet_syntax::read::parse(parameters).unwrap();
        for (syntax, template, expected) in [
            (
                Syntax::Plain,
                "{{path}} {{ path.basename }} {{path[0]}} {{a.b}} {{count}}",
                Some("apps/web web apps Web_1 2"),
            ),
            (Syntax::Plain, "{{other}}", None),
            (
                Syntax::Go,
                "{{ .path.path }} {{ index .path.segments 1 }} {{ .a.b | normalize }}",
                Some("apps/web web web-1"),
            ),
            (
                Syntax::Go,
                "a {{- .c | default \"x|y\" | upper -}} b {{ trimPrefix `w` .path.basename }}",
                Some("aX|Yb eb"),
            ),
            (Syntax::Go, "{{ .c }}", None),
            (Syntax::Go, "{{ if .a }}x{{ end }}", None),
        ] {
            assert_eq!(syntax.render(template, &parameters).ok().as_deref(), expected, "{template}");
        }
    }
}
