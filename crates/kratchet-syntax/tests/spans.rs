//! Each value's position leads to the text that it was read from.
#![cfg(test)]

use kratchet_syntax::read::{Document, documents};
use kratchet_syntax::{Position, Value};

fn first(text: &str) -> (Document<'_>, Value) {
    let document = documents(text).next().unwrap();
    (document, document.parse().unwrap().value)
}

/// `key=value` as written, for the value and all in it. `?` stands for one without a span.
fn written(document: Document<'_>, value: &Value) -> Vec<String> {
    let own = document.spans().of(value.position).map_or("?".into(), |span| {
        format!("{}={}", &document.text[span.key.unwrap_or_default()], &document.text[span.value])
    });
    let children = value.items().iter().chain(value.entries().map(|(_, child)| child));
    std::iter::once(own).chain(children.flat_map(|child| written(document, child))).collect()
}

fn below_root(text: &str) -> Vec<String> {
    let (document, value) = first(text);
    written(document, &value).split_off(1)
}

#[test]
fn a_block_ends_with_its_last_value() {
    let text = "a:\n- b: é # one\n  c:\n# two\nd: |\n  x\n\n'e': !!str 1";
    let expected = ["a=- b: é # one\n  c:", "=b: é # one\n  c:", "b=é", "c=", "d=|\n  x", "'e'=!!str 1"];
    assert_eq!(below_root(text), expected);
}

#[test]
fn brackets_belong_to_their_collection() {
    assert_eq!(
        below_root("a: [ {b: 1}, c: 2 , [] ]"),
        ["a=[ {b: 1}, c: 2 , [] ]", "={b: 1}", "b=1", "=c: 2", "c=2", "=[]"]
    );
    let json = r#" {"a\"" : [1.5, {} ], "b":"\"" }"#;
    assert_eq!(below_root(json), [r#""a\""=[1.5, {} ]"#, "=1.5", "={}", r#""b"="\"""#]);
}

#[test]
fn what_is_merged_lies_under_its_anchor() {
    let text = "a: &x {b: 1}\nc: *x\nd:\n  <<: *x\n  e: 2\n";
    assert_eq!(below_root(text), ["a=&x {b: 1}", "b=1", "c=*x", "b=1", "d=<<: *x\n  e: 2", "b=1", "e=2"]);
}

#[test]
fn spans_hold_in_what_only_kubectl_takes_and_after_a_byte_order_mark() {
    assert_eq!(below_root("a: [\"\\'\", b:]\nc: 1"), ["a=[\"\\'\", b:]", "=\"\\'\"", "=b:", "c=1"]);
    assert_eq!(below_root("\u{feff}a: é\nb: 2"), ["a=é", "b=2"]);
}

#[test]
fn spans_hold_in_the_parts_of_a_list() {
    let lists = [
        ("items:\n- a: 1\n- a: 2\nkind: List\n", "=a: N", "a=N"),
        ("items:\r  -\r    a: 1\r  - a: 2\rkind: List\r", "=a: N", "a=N"),
        ("{items: [{a: 1}, {a: 2}], kind: List}", "={a: N}", "a=N"),
        (r#"{"items": [{"a": 1}, {"a": 2}], "kind": "List"}"#, r#"={"a": N}"#, r#""a"=N"#),
    ];
    for (text, item, entry) in lists {
        let expected = |number| [item, entry].map(|it| it.replace('N', number));
        let (document, list) = first(text);
        let items = list.get("items").items();
        let (one, two) = document.split_at(items[0].position).1.split_at(items[1].position);
        assert_eq!(written(one, &items[0]), expected("1"));
        assert_eq!(written(two, &items[1]), expected("2"));
        assert_eq!(written(two, &items[0]), ["?", "?"]);
        if let Some(listing) = document.cut_list() {
            assert_eq!(written(listing.items[1], &listing.items[1].parse().unwrap().value), expected("2"));
        }
    }
}

#[test]
fn an_entry_knows_its_relatives() {
    let text = "a:\n  b: [x, {c: z}, w]\n  d: 1\n";
    let (document, value) = first(text);
    let spans = document.spans();
    let list = spans.of(value.get("a").get("b").position).unwrap();
    let keys: Vec<_> = spans.ancestors(&list).map(|it| it.key.clone().map(|key| &text[key])).collect();
    assert_eq!(keys, [Some("a"), None]);
    assert_eq!(spans.children(&list).map(|it| &text[it.range()]).collect::<Vec<_>>(), ["x", "{c: z}", "w"]);
    let scalars = spans.scalars_on_line(list.range().start).map(|it| &text[it.value.clone()]);
    assert_eq!(scalars.collect::<Vec<_>>(), ["x", "z", "w"]);
    assert_eq!(spans.locate_end(value.get("a").position), Some((3, 7)));
    assert_eq!(spans.of(Position::NONE), None);
}

#[test]
fn every_kind_of_line_end_counts_once() {
    for end in ["\n", "\r\n", "\r"] {
        let text: String = (0..600).map(|number| format!("é{number}: [x]{end}")).collect();
        let (document, value) = first(&text);
        let spans = document.spans();
        for number in 0..600 {
            let key = format!("é{number}");
            let (position, place) = (value.get(&key).items()[0].position, (number + 1, key.len() + 3));
            assert_eq!((document.locate(position), spans.locate(position)), (place, place));
        }
    }
}
