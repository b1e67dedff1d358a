//! Parses a part of a document, as for the names of a CRD whose schema nothing may need.

use jiter::Jiter;

use super::{Document, Syntax, search};
use crate::{Value, is_same_name};

impl Document<'_> {
    /// The document without the field `spec.NAME`. `None` if that cannot be told from the layout of the text.
    pub fn outline(&self, name: &str) -> Option<Value> {
        let (start, end) = match self.syntax {
            Syntax::Json => json_field(self.text, name)?,
            Syntax::Yaml | Syntax::YamlItem => yaml_field(self.text, name)?,
            Syntax::BadSeparator | Syntax::StrayMark => return None,
        };
        let text = format!("{} null\n{}", &self.text[..start], &self.text[end..]);
        let value = Document { text: &text, ..*self }.parse().ok()?.value;
        // In YAML the cut may have hit a field of that name elsewhere.
        let cut = value.get("spec").get(name);
        (cut.is_set() && cut.is_null()).then_some(value)
    }

    /// The start of the document, as far as the last of these top-level fields reaches. If that parses, it has them as
    /// the whole has. `None` if the layout of the text does not tell, or if nothing would be left out.
    pub fn up_to_last_of(&self, names: &[&str]) -> Option<Self> {
        let bytes = Some(self.text.as_bytes()).filter(|_| self.syntax == Syntax::Yaml)?;
        let (mut line, mut end, mut is_in_named) = (0, None, false);
        while line < bytes.len() {
            let rest = &bytes[line..];
            if !matches!(rest, [b' ' | b'#' | b'\n', ..] | [b'-', b' ' | b'\n', ..]) {
                let length =
                    rest.iter().position(|byte| !byte.is_ascii_alphanumeric()).filter(|at| rest[*at] == b':')?;
                end = if is_in_named { Some(line) } else { end };
                is_in_named = names.iter().any(|name| is_same_name(name, &self.text[line..line + length]));
            }
            let next = search::next_line_feed(bytes, line).map_or(bytes.len(), |line_feed| line_feed + 1);
            line = search::next_flush_line(bytes, next);
        }
        let (head, tail) = self.text.split_at(end.filter(|_| !is_in_named)?);
        // Any other line break could hide a key.
        let has_other_break = tail.contains('\r')
            || !tail.is_ascii() && ["\u{85}", "\u{2028}", "\u{2029}"].iter().any(|it| tail.contains(it));
        (!has_other_break).then_some(Self { text: head, ..*self })
    }
}

fn json_field(text: &str, name: &str) -> Option<(usize, usize)> {
    let mut jiter = Jiter::new(text.as_bytes());
    for wanted in ["spec", name] {
        let mut is_wanted = jiter.next_object().ok()?? == wanted;
        while !is_wanted {
            jiter.next_skip().ok()?;
            is_wanted = jiter.next_key().ok()?? == wanted;
        }
    }
    let start = jiter.current_index();
    jiter.next_skip().ok()?;
    Some((start, jiter.current_index()))
}

fn yaml_field(text: &str, name: &str) -> Option<(usize, usize)> {
    let mut end = 0;
    let mut lines = std::iter::from_fn(|| {
        let start = Some(end).filter(|start| *start < text.len())?;
        let content = search::after_spaces(text.as_bytes(), start);
        end = search::next_line_feed(text.as_bytes(), content).map_or(text.len(), |line_feed| line_feed + 1);
        Some((start, content - start, &text[content..end]))
    });
    let (start, indent, _) = lines.find(|(_, _, content)| content.trim_end().strip_suffix(':') == Some(name))?;
    let next = lines.find(|(_, depth, content)| {
        *depth <= indent && !content.starts_with(['#', '\n', '\r']) && !(*depth == indent && content.starts_with('-'))
    });
    Some((start + indent + name.len() + 1, next.map_or(text.len(), |(start, _, _)| start)))
}
