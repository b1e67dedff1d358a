//! The values of variables and constants, as far as they are literals.

use tree_sitter::Node;

use crate::file::{children, descendants};
use crate::{Declaration, SourceFile};

#[derive(Clone, Copy)]
pub struct Expression<'f> {
    file: &'f SourceFile,
    node: Node<'f>,
}

impl<'f> Declaration<'f> {
    /// What a variable or a constant is set to, or what a function's first `return` gives.
    pub fn values(&self) -> Vec<Expression<'f>> {
        let returned = || descendants(self.node).find(|it| it.kind() == "return_statement")?.named_child(0);
        let list = self.node.child_by_field_name("value").or_else(returned);
        list.into_iter().flat_map(|node| Expression { file: self.file, node }.parts()).collect()
    }
}

impl<'f> Expression<'f> {
    pub fn text(self) -> &'f str {
        self.file.text_of(self.node)
    }

    /// The first string literal in it, as in `"a"` or `f("a")`. Escapes stay as they are written.
    pub fn string(self) -> Option<&'f str> {
        let literal = descendants(self.node).find(|it| it.kind().ends_with("string_literal"))?;
        Some(self.file.text_of(literal).trim_matches(['"', '`']))
    }

    /// The elements of a composite literal that have no key.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.elements().into_iter().filter(|it| it.node.kind() == "literal_element").flat_map(Self::parts)
    }

    /// Those that have one, each with its key.
    pub fn entries(self) -> impl Iterator<Item = (Self, Self)> {
        let keyed = self.elements().into_iter().filter(|it| it.node.kind() == "keyed_element");
        keyed.filter_map(|entry| {
            let mut sides = entry.parts().into_iter().flat_map(Self::parts);
            Some((sides.next()?, sides.next()?))
        })
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.entries().find(|(key, _)| key.text() == name).map(|(_, value)| value)
    }

    fn elements(self) -> Vec<Self> {
        let node = self.node.child_by_field_name("body").unwrap_or(self.node);
        if node.kind() == "literal_value" { Self { node, ..self }.parts() } else { Vec::new() }
    }

    fn parts(self) -> Vec<Self> {
        children(self.node).into_iter().filter(|it| it.kind() != "comment").map(|node| Self { node, ..self }).collect()
    }
}
