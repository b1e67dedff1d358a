//! Guesses which line of a template a rendered line came from.

use super::Rendering;

pub struct Template {
    pub name: String,
    pub text: String,
}

impl Rendering {
    /// The file, line and column at which `rendered` was written: the only line of a template that equals it, or else
    /// the only one with its key. Of several templates only those count that mention the object's kind and name.
    pub fn trace(&self, kind: &str, name: &str, rendered: &str) -> Option<(&str, usize, usize)> {
        let is_about_object = |template: &&Template| {
            let mut names = template.text.lines().map(entry).filter(|(key, _)| *key == "name");
            // Kustomize adds prefixes and suffixes to a name.
            self.templates.len() == 1
                || (template.text.contains(kind) && names.any(|(_, part)| !part.is_empty() && name.contains(part)))
        };
        let wanted = entry(rendered);
        let search = |is_match: &dyn Fn((&str, &str)) -> bool| {
            self.templates.iter().filter(is_about_object).find_map(|template| {
                let mut found = template.text.lines().zip(1..).filter(|(line, _)| is_match(entry(line)));
                let (line, number) = found.next().filter(|_| found.next().is_none())?;
                Some((template.name.as_str(), number, 1 + line.len() - line.trim_start_matches([' ', '-']).len()))
            })
        };
        search(&|found| found == wanted).or_else(|| search(&|(key, _)| key == wanted.0))
    }
}

/// The key and value of a line, without what a renderer changes: indentation, a list's dash, quotes.
fn entry(line: &str) -> (&str, &str) {
    let (key, value) = line.split_once(':').unwrap_or((line, ""));
    (key.trim_matches([' ', '-', '"', '\'']), value.trim_matches([' ', '"', '\'']))
}
