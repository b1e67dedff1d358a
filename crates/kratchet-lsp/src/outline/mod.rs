//! The keys and items of a document that need not parse. Indentation and brackets alone tell what lies in what.

mod block;
mod flow;

use std::ops::Range;

use kratchet_syntax::{Map, Segment, Value, read};

/// What lies deeper is passed over.
const DEEPEST: usize = 100;
/// Of a longer document [`Outline::object`] takes only what lies beside the way to one node.
const LONGEST_TAKEN_WHOLE: usize = 32 << 10;

/// Its ranges are in the whole buffer.
#[derive(Clone, Debug)]
pub struct Node {
    pub form: Form,
    parent: Option<usize>,
    /// With its quotes. A word is its own key, and an item has none.
    pub key: Range<usize>,
    /// The scalar, or the empty place where one could be typed.
    pub value: Range<usize>,
    pub is_in_brackets: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Entry,
    Item,
    /// Text without a colon: the value of its parent, or a key that is not finished. It is empty at the cursor.
    Word,
}

/// The nodes are in the order of the text, and go by their index. `None` stands for the document.
pub struct Outline<'a> {
    text: &'a str,
    cursor: usize,
    bounds: Range<usize>,
    nodes: Vec<Node>,
}

/// What says of an object which type it has.
pub struct Head<'a> {
    pub api_version: Option<&'a Node>,
    pub kind: Option<&'a Node>,
}

impl<'a> Outline<'a> {
    /// Of the document that the cursor is in.
    pub fn around(text: &'a str, cursor: usize) -> Self {
        let line_end = |start: usize| text[start..].find('\n').map_or(text.len(), |length| start + length + 1);
        let separator =
            text[..cursor].rfind("\n---").map(|newline| newline + 1).or(text.starts_with("---").then_some(0));
        let start = separator.map_or(text.len() - text.trim_start_matches('\u{feff}').len(), line_end);
        let end = text[cursor..].find("\n---").map_or(text.len(), |length| cursor + length);
        let mut outline = Self { text, cursor, bounds: start.min(end)..end, nodes: Vec::new() };
        outline.read_blocks();
        outline
    }

    fn add(&mut self, form: Form, parent: Option<usize>, key: Range<usize>, is_in_brackets: bool) -> usize {
        self.nodes.push(Node { form, parent, value: key.end..key.end, key, is_in_brackets });
        self.nodes.len() - 1
    }

    pub fn node(&self, index: usize) -> &Node {
        &self.nodes[index]
    }

    /// The node whose key or value the cursor touches, and whether it is the key.
    pub fn at_cursor(&self) -> Option<(usize, bool)> {
        let touches = |range: &Range<usize>| (range.start..=range.end).contains(&self.cursor);
        let index = self.nodes.iter().rposition(|node| touches(&node.key) || touches(&node.value))?;
        let node = &self.nodes[index];
        Some((index, node.form != Form::Item && touches(&node.key)))
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        self.nodes[index].parent
    }

    pub fn children(&self, parent: Option<usize>) -> impl Iterator<Item = (usize, &Node)> {
        let later = self.nodes.iter().enumerate().skip(parent.map_or(0, |index| index + 1));
        later.take_while(move |(_, node)| node.parent >= parent).filter(move |(_, node)| node.parent == parent)
    }

    pub fn written(&self, range: &Range<usize>) -> &'a str {
        self.text.get(range.clone()).unwrap_or_default()
    }

    pub fn unquoted(&self, range: &Range<usize>) -> &'a str {
        self.written(range).trim_matches(['"', '\''])
    }

    pub fn head(&self, object: Option<usize>) -> Head<'_> {
        let entry = |name| {
            let is_it = |node: &&Node| node.form == Form::Entry && self.unquoted(&node.key) == name;
            self.children(object).map(|(_, node)| node).find(is_it)
        };
        Head { api_version: entry("apiVersion"), kind: entry("kind") }
    }

    pub fn value_of(&self, entry: Option<&Node>) -> &'a str {
        entry.map_or("", |node| self.unquoted(&node.value))
    }

    /// The object that holds a node or is it: the document, or an item of a `List`. With the way from there.
    pub fn locate(&self, index: Option<usize>) -> (Option<usize>, Vec<Segment>) {
        let mut lineage = Vec::from_iter(std::iter::successors(index, |child| self.nodes[*child].parent));
        lineage.reverse();
        let mut path: Vec<_> = lineage.iter().filter_map(|index| self.segment(*index)).collect();
        match &path[..] {
            [items, Segment::Index(_), ..] if items.name() == Some("items") && self.is_list() => {
                (Some(lineage[1]), path.split_off(2))
            }
            _ => (None, path),
        }
    }

    fn is_list(&self) -> bool {
        self.value_of(self.head(None).kind).ends_with("List")
    }

    fn segment(&self, index: usize) -> Option<Segment> {
        let node = &self.nodes[index];
        match node.form {
            Form::Entry => Some(Segment::member(self.unquoted(&node.key))),
            Form::Item => Some(Segment::Index(self.children(node.parent).take_while(|it| it.0 < index).count())),
            Form::Word => None,
        }
    }

    /// As much of an object as can be read, without positions. `focus` is the node that it is wanted for.
    pub fn object(&self, object: Option<usize>, focus: usize) -> Value {
        let lineage = Vec::from_iter(std::iter::successors(Some(focus), |child| self.nodes[*child].parent));
        let way = (self.bounds.len() > LONGEST_TAKEN_WHOLE).then_some(lineage.as_slice());
        self.collection(object, way).unwrap_or(Value::empty_map())
    }

    fn collection(&self, parent: Option<usize>, way: Option<&[usize]>) -> Option<Value> {
        let value = |index: usize, node: &Node| {
            let is_wanted = way.is_none_or(|way| way.contains(&index));
            let word = || self.children(Some(index)).next().filter(|it| it.1.form == Form::Word).map(|it| &it.1.key);
            let scalar = || Some(&node.value).filter(|it| !it.is_empty()).or_else(word).map(|it| self.scalar(it));
            is_wanted.then(|| self.collection(Some(index), way)).flatten().or_else(scalar).unwrap_or(Value::null())
        };
        let of_form = |form| self.children(parent).filter(move |(_, node)| node.form == form);
        match self.children(parent).find(|(_, node)| node.form != Form::Word)?.1.form {
            Form::Item => Some(Vec::from_iter(of_form(Form::Item).map(|(index, node)| value(index, node))).into()),
            _ => Some(
                Map::from_iter(of_form(Form::Entry).map(|(index, it)| (self.unquoted(&it.key), value(index, it))))
                    .into(),
            ),
        }
    }

    fn scalar(&self, range: &Range<usize>) -> Value {
        let read = read::parse(self.written(range)).ok().filter(|value| !value.is_collection());
        let mut value = read.unwrap_or_else(|| self.unquoted(range).into());
        value.detach();
        value
    }
}

/// The length of the text in quotes that `line` starts with. One that is not closed runs to the end.
fn quoted_length(line: &str) -> Option<usize> {
    let quote = *line.as_bytes().first().filter(|first| matches!(first, b'"' | b'\''))?;
    let mut bytes = line.bytes().enumerate().skip(1).peekable();
    while let Some((offset, byte)) = bytes.next() {
        let is_doubled = || byte == b'\'' && quote == byte && line.as_bytes().get(offset + 1) == Some(&byte);
        if (byte == b'\\' && quote == b'"') || is_doubled() {
            bytes.next();
        } else if byte == quote {
            return Some(offset + 1);
        }
    }
    Some(line.len())
}

#[cfg(test)]
mod tests {
    use kratchet_syntax::Path;

    use super::*;

    /// The path at `|`, and `?` with the word if it may be a key.
    fn place(marked: &str) -> String {
        let (cursor, text) = (marked.find('¦').unwrap(), marked.replace('¦', ""));
        let outline = Outline::around(&text, cursor);
        let Some((index, is_key)) = outline.at_cursor() else { return "nothing".into() };
        let node = outline.node(index);
        let path = Path(outline.locate(if is_key { outline.parent(index) } else { Some(index) }).1);
        if is_key {
            format!("{path}?{}", outline.written(&node.key))
        } else {
            format!("{path}={}", outline.written(&node.value))
        }
    }

    #[test]
    fn finds_the_place_in_unfinished_text() {
        for (text, expected) in [
            ("¦", "?"),
            ("a:\n  b: 1\n  ¦\nc: 2", "a?"),
            ("a:\r\n  b:\r\n    c: 1\r\n  re¦\r\n  d: 2\r\n", "a?re"),
            ("a:\n- b: 1\n- b: 2\n  c:\n  - ¦", "a[1].c[0]?"),
            ("a:\n  - na¦\n    image: x", "a[0]?na"),
            ("a:\n- - x\n  - y¦", "a[0][1]?y"),
            ("a: ¦\nb: 1", "a="),
            ("a:   Al¦ # remark", "a=Al"),
            ("a: 1 # re¦mark", "nothing"),
            ("a: |\n  b: 1\n\n  ¦\nc: 1", "a=|\n  b: 1\n\n  "),
            ("a: \"open\nb:\n  ¦", "b?"),
            ("a: [1, 2\nb:\n  ¦", "b?"),
            ("a: &x\n  \"b: c\": 'it''s'\n  d¦: 1", "a?d"),
            ("a: [{b: 1}, {b: 2, ¦}]", "a[1]?"),
            ("a: {b: ¦, c: 1}", "a.b="),
            ("a: {b: http://x, c: [T¦", "a.c[0]?T"),
            ("{\n  \"a\": {\n    \"b\":1,\n    \"c¦\"\n  }\n}", "a?\"c\""),
            ("x:\n  y: 1\n---\na:\n{{- if .x }}\n  b: {{ .y }}\n  ¦\n---\nz: 1", "a?"),
            ("kind: List\nitems:\n- kind: Pod\n  spec:\n    ¦", "spec?"),
        ] {
            assert_eq!(place(text), expected, "{text}");
        }
    }

    #[test]
    fn reads_the_values_around_a_fault() {
        let outline = Outline::around("a:\n  b: 1\n  oops\n  c: [x, {d: 'y'}]\ne:\n- true\n", 0);
        assert_eq!(outline.object(None, 0).to_string(), r#"{"a":{"b":1,"c":["x",{"d":"y"}]},"e":[true]}"#);
    }
}
