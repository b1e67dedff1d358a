//! What a program's output was made from, and a guess at the line of a template that a rendered line came from.

use std::hash::BuildHasher;

use kratchet_core::Releases;
use rustc_hash::FxBuildHasher;

pub struct Rendering {
    /// For messages.
    pub program: &'static str,
    /// A chart may render differently for each release.
    pub releases: Releases,
    /// The files that the text may have come from, the likeliest first.
    pub templates: Vec<Template>,
    /// They are manifests and patches, with no code in them.
    pub has_plain_inputs: bool,
}

pub struct Template {
    pub name: String,
    pub text: String,
}

/// A line without what a renderer changes: indentation, a list's dash, quotes.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub number: usize,
    pub column: usize,
    pub key: &'a str,
    pub value: &'a str,
    /// It is a list's item with no key, whose text stands in `key`.
    pub is_bare: bool,
    /// A hash of its key and of those that it stands under.
    pub path: u64,
}

impl<'a> Line<'a> {
    pub fn text(&self) -> &'a str {
        if self.is_bare { self.key } else { self.value }
    }
}

impl Rendering {
    /// The file, line and column at which the last of the `rendered` lines was written: the only line of a template
    /// that is like it, or else the place of the nearest key above it, as for what an `include` brings. Of several
    /// templates only those count that mention the object's kind and name.
    pub fn trace<'r>(
        &self,
        kind: &str,
        name: &str,
        rendered: impl Iterator<Item = &'r str>,
    ) -> Option<(&str, usize, usize)> {
        let is_about_object = |template: &Template, lines: &[Line<'_>]| {
            // Kustomize adds prefixes and suffixes to a name, and Flux puts in variables.
            let may_be = |written: &str| !written.is_empty() && (name.contains(written) || written.contains("${"));
            let is_name = |line: &Line<'_>| line.key == "name" && may_be(line.value);
            self.templates.len() == 1 || (template.text.contains(kind) && lines.iter().any(is_name))
        };
        let outlines = self.templates.iter().map(|template| (template, outline(template.text.lines()).0));
        let outlines: Vec<_> = outlines.filter(|(template, lines)| is_about_object(template, lines)).collect();
        let search = |is_match: &dyn Fn(&Line<'_>) -> bool| {
            outlines.iter().find_map(|(template, lines)| {
                let mut found = lines.iter().filter(|line| is_match(line));
                let line = found.next().filter(|_| found.next().is_none())?;
                Some((template.name.as_str(), line.number, line.column))
            })
        };
        let (_, open) = outline(rendered);
        let (wanted, above) = open.split_last()?;
        search(&|line| (line.path, line.value) == (wanted.path, wanted.value))
            .or_else(|| search(&|line| (line.key, line.value) == (wanted.key, wanted.value)))
            .or_else(|| search(&|line| line.path == wanted.path))
            .or_else(|| search(&|line| line.key == wanted.key))
            .or_else(|| above.iter().rev().find_map(|parent| search(&|line| line.path == parent.path)))
    }
}

/// The lines that hold YAML, and the last of them after those that it stands under.
pub(crate) fn outline<'a>(texts: impl Iterator<Item = &'a str>) -> (Vec<Line<'a>>, Vec<Line<'a>>) {
    let (mut lines, mut open) = (Vec::new(), Vec::<Line<'a>>::new());
    for (text, number) in texts.zip(1..) {
        let content = text.trim_start_matches([' ', '-']);
        if content.is_empty() || content.starts_with('#') || content.starts_with("{{") {
            continue;
        }
        let (column, (key, value)) = (1 + text.len() - content.len(), content.split_once(':').unwrap_or((content, "")));
        let [key, value] = [key, value].map(|it| it.trim_matches([' ', '"', '\'']));
        open.truncate(open.partition_point(|parent| parent.column < column));
        let path = FxBuildHasher.hash_one((open.last().map(|parent| parent.path), key));
        open.push(Line { number, column, key, value, is_bare: !content.contains(':'), path });
        lines.extend(open.last());
    }
    (lines, open)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_equal_lines_apart_by_their_parents_and_falls_back_on_a_parent() {
        let text = "metadata:\n  labels:\n    app: web\nspec:\n{{- if .Values.on }}\n  selector:\n    app: web\n    \
                    {{- include \"more\" . | nindent 4 }}\n{{- end }}";
        let templates = vec![Template { name: "web.yaml".into(), text: text.into() }];
        let rendering = Rendering { program: "helm", releases: Releases::ALL, templates, has_plain_inputs: false };
        let trace = |rendered: &str| rendering.trace("Service", "web", rendered.lines()).map(|(_, line, _)| line);
        assert_eq!(trace("metadata:\n  labels:\n    app: web"), Some(3));
        assert_eq!(trace("spec:\n  selector:\n    app: web"), Some(7));
        assert_eq!(trace("spec:\n  selector:\n    app: web\n    tier: front"), Some(6));
        assert_eq!(trace("status: {}"), None);
    }
}
