//! Flux's `${NAME}` and `${NAME:=default}`.

use std::collections::BTreeMap;

#[derive(Clone)]
pub struct Variables(BTreeMap<String, String>);

/// Documents that Flux leaves alone, and those from a cluster, which it has been through.
const UNTOUCHED: [&str; 2] = ["kustomize.toolkit.fluxcd.io/substitute: disabled", "resourceVersion:"];

impl FromIterator<(String, String)> for Variables {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// Works on the text, as Flux does, so that `replicas: ${COUNT}` becomes a number. What has no value stays.
    pub fn expand(&self, text: &mut String) {
        if !text.contains("${") {
            return;
        }
        let mut expanded = String::with_capacity(text.len());
        for document in text.split_inclusive("\n---") {
            let is_untouched =
                |line: &str| UNTOUCHED.iter().any(|mark| line.replace(['"', '\''], "").trim_start().starts_with(mark));
            if document.contains("${") && !document.lines().any(is_untouched) {
                self.append(document, &mut expanded, true);
            } else {
                expanded += document;
            }
        }
        *text = expanded;
    }

    /// A default may itself have variables, but theirs may not.
    fn append(&self, mut rest: &str, out: &mut String, may_nest: bool) {
        while let Some((before, after)) = rest.split_once("${") {
            out.push_str(before);
            rest = after;
            if before.ends_with('$') {
                out.push('{');
            } else if let Some((value, length)) = self.value(after, may_nest) {
                out.push_str(&value);
                rest = &after[length..];
            } else {
                out.push_str("${");
            }
        }
        out.push_str(rest);
    }

    /// The value of the reference that `text` continues after its `${`, and how much of the text it takes.
    fn value(&self, text: &str, may_nest: bool) -> Option<(String, usize)> {
        const LONGEST: usize = 4096;
        let mut depth = 1;
        let mut bytes = text.bytes().take(LONGEST).take_while(|byte| *byte != b'\n');
        let end = bytes.position(|byte| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            depth == 0
        })?;
        let (name, modifier) = text[..end].split_at(text.find(|it: char| !it.is_ascii_alphanumeric() && it != '_')?);
        let default = [":=", ":-", "=", "-"].iter().find_map(|operator| modifier.strip_prefix(operator));
        let value = match (self.0.get(name), default) {
            (Some(value), Some(_)) if !value.is_empty() => value.clone(),
            (Some(value), None) if modifier.is_empty() => value.clone(),
            (_, Some(default)) if may_nest && !name.is_empty() => {
                let mut value = String::new();
                self.append(default, &mut value, false);
                value
            }
            (_, Some(default)) if !name.is_empty() => default.to_owned(),
            _ => return None,
        };
        Some((value, end + 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expands_values_and_defaults_and_keeps_the_rest() {
        let variables: Variables = [("A".into(), "1".into()), ("EMPTY".into(), String::new())].into_iter().collect();
        for (text, expected) in [
            ("${A} ${A:=2} ${B:=2} ${B:-x y} ${EMPTY:=3}|${EMPTY}|", "1 1 2 x y 3||"),
            ("${B:=${A}} ${B:={}} $${A} $A", "1 {} ${A} $A"),
            ("${B} ${A:0:1} ${A ${} ${é}", "${B} ${A:0:1} ${A ${} ${é}"),
            ("a: ${A}\n  resourceVersion: '1'\n---\nb: ${A}", "a: ${A}\n  resourceVersion: '1'\n---\nb: 1"),
        ] {
            let mut text = text.to_owned();
            variables.expand(&mut text);
            assert_eq!(text, expected);
        }
    }
}
