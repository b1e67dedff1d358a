//! Type declarations as they are written.

use tree_sitter::Node;

use crate::file::{children, line_of};
use crate::{Comment, Declaration, SourceFile};

/// What follows the name in a type's declaration.
pub enum TypeBody<'f> {
    Struct(Vec<StructField<'f>>),
    /// Its spelling.
    Other(&'f str),
}

/// One line of a struct.
pub struct StructField<'f> {
    /// None for an embedded type.
    pub names: Vec<&'f str>,
    /// The type, without the star of an embedded pointer.
    pub spelling: &'f str,
    pub is_embedded_pointer: bool,
    pub line: usize,
    /// Those directly above it.
    pub doc: Vec<Comment<'f>>,
    tag: String,
    pub(crate) written: Node<'f>,
}

impl<'f> Declaration<'f> {
    /// `None` unless it declares a type.
    pub fn type_body(&self) -> Option<TypeBody<'f>> {
        let is_type = matches!(self.node.kind(), "type_spec" | "type_alias");
        let body = self.node.child_by_field_name("type").filter(|_| is_type)?;
        Some(match body.kind() {
            "struct_type" => TypeBody::Struct(self.file.struct_fields(body)),
            _ => TypeBody::Other(self.file.text_of(body)),
        })
    }
}

impl SourceFile {
    pub(crate) fn struct_fields<'f>(&'f self, structure: Node<'f>) -> Vec<StructField<'f>> {
        let (mut fields, mut doc, mut last_line) = (Vec::new(), Vec::new(), 0);
        for node in children(structure).into_iter().flat_map(children) {
            let is_trailing = line_of(node) == last_line;
            if line_of(node) > last_line + 1 {
                doc.clear();
            }
            last_line = node.end_position().row + 1;
            match node.child_by_field_name("type") {
                Some(written) => fields.push(self.struct_field(node, written, std::mem::take(&mut doc))),
                None if is_trailing => {}
                None => doc.push(self.comment(node)),
            }
        }
        fields
    }

    fn struct_field<'f>(&'f self, node: Node<'f>, written: Node<'f>, doc: Vec<Comment<'f>>) -> StructField<'f> {
        let mut cursor = node.walk();
        let names = node.children_by_field_name("name", &mut cursor).filter(Node::is_named);
        let literal = self.field_text(node, "tag").unwrap_or_default();
        StructField {
            names: names.map(|name| self.text_of(name)).collect(),
            spelling: self.text_of(written),
            is_embedded_pointer: node.child(0).is_some_and(|first| first.kind() == "*"),
            line: line_of(node),
            doc,
            tag: match literal.strip_prefix('"') {
                Some(quoted) => quoted.replace("\\\"", "\""),
                None => literal.trim_matches('`').to_owned(),
            },
            written,
        }
    }
}

impl StructField<'_> {
    /// The value under a key of its tag, such as `json`.
    pub fn tag(&self, key: &str) -> Option<&str> {
        let mut parts = self.tag.split('"');
        let mut pairs = std::iter::from_fn(|| Some((parts.next()?, parts.next()?)));
        pairs.find(|(before, _)| before.trim_start().strip_suffix(':') == Some(key)).map(|(_, value)| value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_has_its_tags_and_only_the_comments_directly_above() {
        let text = "package p\ntype T struct {\n\t// +far\n\n\t// +near\n\tA, B []int `x:\"1\" json:\"a\"` // +after\n\t*p.C\n}";
        let file = SourceFile::parse(text).unwrap();
        let Some(TypeBody::Struct(fields)) = file.declarations()[0].type_body() else { panic!("no struct") };
        let brief = |it: &StructField<'_>| {
            let doc: Vec<_> = it.doc.iter().map(|comment| comment.text).collect();
            format!("{:?} {} {} {:?} {doc:?}", it.names, it.spelling, it.is_embedded_pointer, it.tag("json"))
        };
        assert_eq!(brief(&fields[0]), r#"["A", "B"] []int false Some("a") ["// +near"]"#);
        assert_eq!(brief(&fields[1]), "[] p.C true None []");
    }
}
