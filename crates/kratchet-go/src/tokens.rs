//! A declaration without its comments and layout.

use tree_sitter::Node;

use crate::Declaration;
use crate::imports::Import;

#[derive(Clone, Debug)]
pub struct Tokens {
    list: Vec<Token>,
    own_name: String,
}

#[derive(Clone, Debug)]
struct Token {
    text: String,
    /// It names an imported package, and a dot follows.
    is_qualifier: bool,
}

impl Declaration<'_> {
    pub fn tokens(&self) -> Tokens {
        let mut tokens = Tokens { list: Vec::new(), own_name: self.identifier().to_owned() };
        let imports = self.file.imports();
        if let Some(keyword) = self.outer.child(0).filter(|_| self.outer != self.node) {
            tokens.push(keyword.kind());
        }
        tokens.add(self, self.node, &imports);
        if self.valued != self.node {
            for part in ["type", "value"].iter().filter_map(|field| self.valued.child_by_field_name(field)) {
                tokens.add(self, part, &imports);
            }
        }
        if self.uses_iota() {
            tokens.push(&format!("iota={}", self.position));
        }
        tokens
    }
}

impl Tokens {
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.list.iter().map(|token| token.text.as_str())
    }

    /// Whether they differ in the declarations' own names at most.
    pub fn same_as(&self, other: &Self) -> bool {
        self.list.len() == other.list.len()
            && self.list.iter().zip(&other.list).all(|(left, right)| self.agree(left, other, right))
    }

    /// The same, but `a.Pod`, `b.Pod` and `Pod` count as one if `a` and `b` are imported.
    pub fn same_but_for_qualifiers(&self, other: &Self) -> bool {
        let (mut ours, mut theirs) = (self.list.as_slice(), other.list.as_slice());
        loop {
            (ours, theirs) = match (ours, theirs) {
                // A variable may have a name that only one of the files imports.
                ([left, dot, ours @ ..], [right, other_dot, theirs @ ..])
                    if left.text == right.text && dot.text == "." && other_dot.text == "." =>
                {
                    (ours, theirs)
                }
                ([left, _, rest @ ..], _) if left.is_qualifier => (rest, theirs),
                (_, [right, _, rest @ ..]) if right.is_qualifier => (ours, rest),
                ([left, ours @ ..], [right, theirs @ ..]) if self.agree(left, other, right) => (ours, theirs),
                _ => return ours.is_empty() && theirs.is_empty(),
            };
        }
    }

    fn agree(&self, ours: &Token, other: &Self, theirs: &Token) -> bool {
        ours.text == theirs.text || ours.text == self.own_name && theirs.text == other.own_name
    }

    fn push(&mut self, text: &str) {
        // A comma before a closing bracket comes and goes with a line break.
        if matches!(text, ")" | "]" | "}") {
            self.list.pop_if(|last| last.text == ",");
        }
        self.list.push(Token { text: text.to_owned(), is_qualifier: false });
    }

    /// Walks without recursion, since generated code nests deeply.
    fn add(&mut self, declaration: &Declaration<'_>, root: Node<'_>, imports: &[Import<'_>]) {
        let (mut cursor, mut parents) = (root.walk(), Vec::new());
        loop {
            let (kind, parent) = (cursor.node().kind(), parents.last().copied().unwrap_or_default());
            if !kind.ends_with("string_literal") && kind != "empty_statement" && cursor.goto_first_child() {
                parents.push(kind);
                continue;
            }
            let text = declaration.file.text_of(cursor.node());
            let is_layout = kind == "comment" || text.trim().is_empty() || text == ";" && parent != "for_clause";
            let is_imported = || parent == "selector_expression" && imports.iter().any(|it| it.may_be_called(text));
            if kind == "package_identifier" || kind == "identifier" && is_imported() {
                self.list.push(Token { text: text.to_owned(), is_qualifier: true });
            } else if !is_layout {
                self.push(text);
            }
            loop {
                // One separator stands for a line break, a semicolon or neither.
                let is_listed = parents.last().is_some_and(|parent| LISTS.contains(parent));
                if is_listed
                    && cursor.node().is_named()
                    && !matches!(cursor.node().kind(), "comment" | "empty_statement")
                {
                    self.push(";");
                }
                if cursor.goto_next_sibling() {
                    break;
                }
                if parents.pop().is_none() || !cursor.goto_parent() {
                    return;
                }
            }
        }
    }
}

const LISTS: [&str; 3] = ["statement_list", "field_declaration_list", "interface_type"];

#[cfg(test)]
mod tests {
    use crate::SourceFile;

    /// Whether the last declarations are the same: strictly, and but for qualifiers.
    fn compare(left: &str, right: &str) -> (bool, bool) {
        let tokens = |text| {
            let file = SourceFile::parse(&format!("package p\n{text}")).unwrap();
            assert_eq!(file.syntax_errors().count(), 0, "{text}");
            file.declarations().last().unwrap().tokens()
        };
        (tokens(left).same_as(&tokens(right)), tokens(left).same_but_for_qualifiers(&tokens(right)))
    }

    #[test]
    fn layout_comments_and_own_name_do_not_count() {
        for (left, right) in [
            ("func A() { f(1, 2); g() }", "func B() {\n\tf(\n1, // one\n2,\n)\n\n/* then */ g()\n}"),
            ("func A() { A() }", "func B() { B() }"),
            ("const A = 1", "const (\n\tZ = 0\n\tA = 1\n)"),
            ("type A struct { x int; y int }", "type A struct {\r\nx int // x\r\ny int\r\n}"),
            ("var A = `a\nb`", "var A = `a\r\nb`"),
        ] {
            assert_eq!(compare(left, right), (true, true), "{left}");
        }
    }

    #[test]
    fn meaning_counts() {
        for (left, right) in [
            ("var A = \"a b\"", "var A = \"a  b\""),
            ("var A = \"// a\"", "var A = \"// b\""),
            ("var A = 1", "const A = 1"),
            ("type A struct { B C }", "type A struct { B\nC }"),
            ("func A() { for f(); ; {} }", "func A() { for ; ; f() {} }"),
            ("const (\nZ = iota\nA\n)", "const (\nZ = iota\nY\nA\n)"),
            ("func A() { x.Close() }", "func A() { y.Close() }"),
            ("func (a A) F() {}", "func (a *A) F() {}"),
        ] {
            assert_eq!(compare(left, right), (false, false), "{left}");
        }
    }

    #[test]
    fn qualifiers_count_only_strictly() {
        let original = "import \"x/go-yaml/v3\"\nfunc A(p Pod, labels L) { yaml.Print(labels.All) }";
        let copy =
            "import (y \"x/yaml\"; \"x/labels\"; \"x/core/v1\")\nfunc A(p v1.Pod, labels L) { y.Print(labels.All) }";
        assert_eq!(compare(original, copy), (false, true));
    }
}
