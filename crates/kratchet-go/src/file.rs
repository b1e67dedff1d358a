//! One parsed file.

use std::borrow::Cow;

use tree_sitter::{Node, Parser, Point, Range, Tree};

#[derive(Debug, thiserror::Error)]
#[error("the Go parser cannot be started")]
pub struct ParserUnavailable;

pub struct SourceFile {
    text: String,
    /// One for a sound file. A broken file has one for each declaration, so that a fault hides no other.
    trees: Vec<Tree>,
}

impl SourceFile {
    /// Faulty Go is no error here: see [`Self::syntax_errors`].
    pub fn parse(text: &str) -> Result<Self, ParserUnavailable> {
        // Go drops carriage returns even from raw strings, and the grammar wants the last line ended.
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n") + "\n";
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_go::LANGUAGE.into()).map_err(|_| ParserUnavailable)?;
        let input = with_new_as_plain_call(&text);
        let whole = parser.parse(&*input, None).ok_or(ParserUnavailable)?;
        if !whole.root_node().has_error() {
            return Ok(Self { trees: vec![whole], text });
        }
        let parse_part = |range| {
            parser.set_included_ranges(&[range]).ok()?;
            parser.parse(&*input, None)
        };
        let trees = parts(&text).into_iter().map(parse_part).collect::<Option<_>>().ok_or(ParserUnavailable)?;
        Ok(Self { trees, text })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line of the first fault in each declaration that does not parse.
    pub fn syntax_errors(&self) -> impl Iterator<Item = usize> {
        self.trees.iter().filter_map(|tree| first_error(tree.root_node()))
    }

    pub(crate) fn roots(&self) -> impl Iterator<Item = Node<'_>> {
        self.trees.iter().map(Tree::root_node)
    }

    pub(crate) fn top_level(&self) -> impl Iterator<Item = Node<'_>> {
        self.roots().flat_map(children)
    }

    pub(crate) fn text_of(&self, node: Node<'_>) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    pub(crate) fn field_text(&self, node: Node<'_>, field: &str) -> Option<&str> {
        node.child_by_field_name(field).map(|child| self.text_of(child))
    }
}

pub(crate) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

pub(crate) fn line_of(node: Node<'_>) -> usize {
    node.start_position().row + 1
}

/// The node and all below it, in the order of the text.
pub(crate) fn descendants(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = node.walk();
    std::iter::successors(Some(node), move |_| {
        if !cursor.goto_first_child() {
            while !cursor.goto_next_sibling() {
                cursor.goto_parent().then_some(())?;
            }
        }
        Some(cursor.node())
    })
}

pub(crate) fn first_error(node: Node<'_>) -> Option<usize> {
    let fault = || descendants(node).find(|it| it.is_error() || it.is_missing()).unwrap_or(node);
    node.has_error().then(|| line_of(fault()))
}

/// Since Go 1.26 `new` also takes a value, which the grammar accepts only under another name.
fn with_new_as_plain_call(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for (start, call) in text.match_indices("new(") {
        let argument = text[start + call.len()..].trim_start_matches('*');
        let word = argument.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or_default();
        let starts_as_type =
            argument.starts_with('[') || ["map", "chan", "func", "struct", "interface"].contains(&word);
        let is_literal = matches!(word, "" | "map") && argument.split(')').next().is_some_and(is_composite_literal);
        if !starts_as_type || is_literal {
            masked.to_mut().replace_range(start..=start, "N");
        }
    }
    masked
}

fn is_composite_literal(argument: &str) -> bool {
    argument.split_once('{').is_some_and(|(head, _)| !head.ends_with("struct") && !head.ends_with("interface"))
}

/// Cuts the text before each line that starts a declaration, and before the comments that lead up to it.
fn parts(text: &str) -> Vec<Range> {
    let mut cuts = vec![(0, 0)];
    let (mut offset, mut row, mut after_code) = (0, 0, (0, 0));
    for line in text.split_inclusive('\n') {
        let starts_declaration = ["func ", "type ", "var ", "const "].iter().any(|word| line.starts_with(word));
        if starts_declaration && cuts.last() != Some(&after_code) {
            cuts.push(after_code);
        }
        (offset, row) = (offset + line.len(), row + 1);
        if !line.trim().is_empty() && !line.starts_with("//") {
            after_code = (offset, row);
        }
    }
    cuts.push((offset, row));
    let range = |(&(start_byte, start_row), &(end_byte, end_row))| Range {
        start_byte,
        end_byte,
        start_point: Point::new(start_row, 0),
        end_point: Point::new(end_row, 0),
    };
    cuts.iter().zip(&cuts[1..]).map(range).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_takes_types_and_values() {
        let arguments = [
            "T",
            "p.T",
            "*T",
            "[]int",
            "map[a]b",
            "struct{}",
            "[]interface{}",
            "T[int]",
            "1",
            "f(x)",
            "[]int{1}",
            "T{}",
        ];
        for argument in arguments {
            let file = SourceFile::parse(&format!("package p\nvar x = new({argument})")).unwrap();
            assert_eq!(file.syntax_errors().count(), 0, "{argument}");
        }
    }

    #[test]
    fn a_fault_hides_no_later_declaration() {
        let file = SourceFile::parse("package p\nfunc A() {\n\tif x {\n}\n\n// B is sound.\nfunc B() {}\n").unwrap();
        assert_eq!(file.syntax_errors().count(), 1);
        let last = file.declarations().pop().unwrap();
        assert_eq!((last.name.as_str(), last.line, last.syntax_error(), last.comments.len()), ("B", 7, None, 1));
    }
}
