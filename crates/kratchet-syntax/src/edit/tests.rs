use super::*;
use crate::read::documents;

/// Changes the entry `a`.
fn changed(text: &str, change: Change<'_>) -> Option<String> {
    let document = documents(text).next().unwrap();
    let position = document.parse().unwrap().value.get("a").position;
    apply(text, &Editor::new(document).edits(position, change)?)
}

#[test]
fn a_change_keeps_the_style_and_all_around_it() {
    let rows = [
        ("a: NO # é\r\nb: 1", Change::Quote, Some("a: \"NO\" # é\r\nb: 1")),
        ("a: &x # c\n  1.10\n", Change::Quote, Some("a: &x # c\n  \"1.10\"\n")),
        ("b: &x 1\nc: &x 2\na: *x\nd: &x 3", Change::Quote, Some("b: &x 1\nc: &x \"2\"\na: *x\nd: &x 3")),
        ("b: &x {a: 1}\n<<: *x", Change::Quote, Some("b: &x {a: \"1\"}\n<<: *x")),
        ("a: '1'", Change::Quote, None),
        ("a: [1]", Change::Quote, None),
        ("a:", Change::Quote, None),
        ("{a: '5', b: 1}", Change::Unquote, Some("{a: 5, b: 1}")),
        ("a: never", Change::Text("Never"), Some("a: Never")),
        ("a: !!str 'never'", Change::Text("Never"), Some("a: !!str 'Never'")),
        ("a: >- # c\n  never\n\nb: 1", Change::Text("Never"), Some("a: >- # c\n  Never\n\nb: 1")),
        ("a: Of", Change::Text("Off"), Some("a: \"Off\"")),
        ("a: 'its'", Change::Text("it's"), Some("a: \"it's\"")),
        ("a: two\n  lines", Change::Text("one"), None),
        ("a : 1", Change::Key("b"), Some("b : 1")),
        ("? a\n: 1", Change::Key("b"), Some("? b\n: 1")),
        (r#"{"a":{"a":1}}"#, Change::Key("b"), Some(r#"{"b":{"a":1}}"#)),
        ("b: &x a\n*x : 1", Change::Key("c"), None),
        ("{a: 644}", Change::Octal(0o644), Some("{a: 0644}")),
        (r#"{"a": 644}"#, Change::Octal(0o644), Some(r#"{"a": 420}"#)),
    ];
    for (text, change, expected) in rows {
        assert_eq!(changed(text, change).as_deref(), expected, "{text}");
    }
}

#[test]
fn equal_edits_count_once_and_others_may_not_meet() {
    let edit = |bytes, text: &str| Edit { bytes, start: (1, 1), end: (1, 1), text: text.into() };
    assert_eq!(apply("abc", &[edit(2..3, "C"), edit(0..0, "-"), edit(2..3, "C")]).as_deref(), Some("-abC"));
    assert_eq!(apply("abc", &[edit(0..2, "x"), edit(1..3, "y")]), None);
    assert_eq!(apply("abc", &[edit(1..1, "x"), edit(1..1, "y")]), None);
}
