//! The top-level declarations of a file.

use std::ops::RangeInclusive;

use tree_sitter::Node;

use crate::SourceFile;
use crate::file::{children, descendants, first_error, line_of};

#[derive(Clone, Copy, Debug)]
pub struct Comment<'f> {
    /// With its `//` or `/*`.
    pub text: &'f str,
    pub line: usize,
}

/// A function, a method, or one name of a `type`, `var` or `const`.
#[derive(Clone)]
pub struct Declaration<'f> {
    /// A method's is `Type.Method`.
    pub name: String,
    /// Of the name.
    pub line: usize,
    /// Where the name starts in [`SourceFile::text`].
    pub offset: usize,
    /// With the doc comment.
    pub lines: RangeInclusive<usize>,
    /// All since the declaration before. A member of a group has the group's, then its own.
    pub comments: Vec<Comment<'f>>,
    pub(crate) file: &'f SourceFile,
    /// The whole declaration or group.
    pub(crate) outer: Node<'f>,
    /// The function, or the member of the group.
    pub(crate) node: Node<'f>,
    /// For a constant, the member whose value it has: itself, or the one that it repeats.
    pub(crate) valued: Node<'f>,
    /// In its group.
    pub(crate) position: usize,
}

impl SourceFile {
    pub fn declarations(&self) -> Vec<Declaration<'_>> {
        let (mut found, mut comments) = (Vec::new(), Vec::new());
        for node in self.top_level() {
            match node.kind() {
                "comment" => comments.push(self.comment(node)),
                "package_clause" | "import_declaration" => {}
                _ => self.add_members(node, &std::mem::take(&mut comments), &mut found),
            }
        }
        found
    }

    /// Every comment, wherever it stands.
    pub fn comments(&self) -> impl Iterator<Item = Comment<'_>> {
        self.roots().flat_map(descendants).filter(|node| node.kind() == "comment").map(|node| self.comment(node))
    }

    pub(crate) fn comment(&self, node: Node<'_>) -> Comment<'_> {
        Comment { text: self.text_of(node), line: line_of(node) }
    }

    fn add_members<'f>(&'f self, outer: Node<'f>, shared: &[Comment<'f>], found: &mut Vec<Declaration<'f>>) {
        let (mut comments, mut position, mut valued, mut last_line) = (shared.to_vec(), 0, outer, 0);
        for node in members(outer) {
            if node.kind() == "comment" {
                comments.extend((line_of(node) > last_line).then(|| self.comment(node)));
                continue;
            }
            if node.kind() != "const_spec" || node.child_by_field_name("value").is_some() || position == 0 {
                valued = node;
            }
            last_line = node.end_position().row + 1;
            let lines = doc_start(line_of(if position == 0 { outer } else { node }), &comments)..=last_line;
            let comments = std::mem::replace(&mut comments, shared.to_vec());
            let receiver = self.receiver(node).map(|name| format!("{name}.")).unwrap_or_default();
            for name in node.children_by_field_name("name", &mut node.walk()).filter(Node::is_named) {
                found.push(Declaration {
                    name: format!("{receiver}{}", self.text_of(name)),
                    line: line_of(name),
                    offset: name.start_byte(),
                    lines: lines.clone(),
                    comments: comments.clone(),
                    file: self,
                    outer,
                    node,
                    valued,
                    position,
                });
            }
            position += 1;
        }
    }

    fn receiver(&self, method: Node<'_>) -> Option<&str> {
        let receiver = method.child_by_field_name("receiver")?;
        descendants(receiver).find(|node| node.kind() == "type_identifier").map(|node| self.text_of(node))
    }
}

/// The members of a group and the comments among them. A function is its own only member.
fn members(outer: Node<'_>) -> Vec<Node<'_>> {
    let unlisted = |node| if Node::kind(&node) == "var_spec_list" { children(node) } else { vec![node] };
    match outer.kind() {
        "function_declaration" | "method_declaration" => vec![outer],
        "const_declaration" | "type_declaration" | "var_declaration" => {
            children(outer).into_iter().flat_map(unlisted).collect()
        }
        _ => Vec::new(),
    }
}

fn doc_start(line: usize, comments: &[Comment<'_>]) -> usize {
    let adjoin = |start, it: &Comment<'_>| if it.line + it.text.lines().count() == start { it.line } else { start };
    comments.iter().rev().fold(line, adjoin)
}

impl<'f> Declaration<'f> {
    /// Without a method's type.
    pub fn identifier(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// Where it starts, or its group.
    pub fn keyword_line(&self) -> usize {
        line_of(self.outer)
    }

    /// The line of the first fault in it, or in its group.
    pub fn syntax_error(&self) -> Option<usize> {
        first_error(self.outer)
    }

    /// The whole lines that decide what it means, and the number of the first.
    pub fn source(&self) -> (&'f str, usize) {
        let node = if self.valued != self.node || self.uses_iota() { self.outer } else { self.node };
        let start = node.start_byte() - node.start_position().column;
        (self.file.text().get(start..node.end_byte()).unwrap_or_default(), line_of(node))
    }

    pub(crate) fn uses_iota(&self) -> bool {
        self.node.kind() == "const_spec" && descendants(self.valued).any(|node| node.kind() == "iota")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_names_lines_and_comments() {
        let text = "package p\n\n// far\n\n// doc\nfunc (l *List[T]) Len() int {\n\treturn 0\n}\n\
                    // group\nvar (\n\ta, b = 1, 2 // trailing\n\t// own\n\tc int\n)\ntype T = int\nconst x, y = 1, 2";
        let file = SourceFile::parse(text).unwrap();
        let brief = |it: Declaration<'_>| format!("{} {:?} {}", it.name, it.lines, it.comments.len());
        assert_eq!(
            file.declarations().into_iter().map(brief).collect::<Vec<_>>(),
            [
                "List.Len 5..=8 2",
                "a 9..=11 1",
                "b 9..=11 1",
                "c 12..=13 2",
                "T 15..=15 0",
                "x 16..=16 0",
                "y 16..=16 0"
            ]
        );
    }
}
