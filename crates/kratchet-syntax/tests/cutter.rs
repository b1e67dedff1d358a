//! Cutting a stream changes nothing that is read from it.
#![cfg(test)]

use kratchet_syntax::read::{Cutter, documents};

/// The line and content of each object, and how many texts they came in.
fn objects(text: &str, size: usize) -> (Vec<String>, usize) {
    let (mut found, mut count) = (Vec::new(), 0);
    for (text, skipped) in Cutter::new(text.as_bytes(), size).map(Result::unwrap) {
        count += 1;
        for document in documents(&text) {
            let value = document.parse().unwrap().value;
            let is_list = value.get("kind").str().ends_with("List");
            let objects = if is_list { value.get("items").items() } else { std::slice::from_ref(&value) };
            found.extend(objects.iter().map(|it| format!("{} {it}", document.locate(it.position).0 + skipped)));
        }
    }
    (found, count)
}

#[test]
fn a_cut_anywhere_changes_no_object_and_no_line() {
    let items = |item: &str, separator: &str| {
        (0..30).map(|number| item.replace('N', &number.to_string())).collect::<Vec<_>>().join(separator)
    };
    let yaml = items("- kind: A\n  text: |\n    items:\n    - N é\n\n# N\n  list:\n  - x\n", "");
    let json = items(r#"{"kind": "A", "items": [1, 2], "text": "N \\\" ], {é\\"}"#, ",\n  ");
    let streams = [
        format!("apiVersion: v1\nitems:\n{yaml}kind: List\nmetadata:\n  other:\n  - x\n"),
        format!("kind: B\n---\napiVersion: v1\nitems:\n{yaml}kind: List\n---\nkind: C\n").replace('\n', "\r\n"),
        format!("kind: AList\napiVersion: v1\nitems:\n{}", items("  - name: N\n    list:\n    - x\n", "")),
        items("kind: A\nitems:\n- N\n- x\n", "---\n"),
        format!("{{\n\"apiVersion\": \"v1\",\n\"items\" : [\n{json}\n],\n\"kind\": \"List\"}}\n"),
        format!(r#"{{"kind":"AList","apiVersion":"v1","items":[{}]}}"#, items(r#"{"name":"N"}"#, ",")),
        items(r#"{"kind": "A", "items": [N, 2]}"#, "\n"),
    ];
    for stream in streams {
        let (whole, _) = objects(&stream, 1 << 20);
        assert!(whole.len() >= 30);
        for size in 40..200 {
            let (cut, count) = objects(&stream, size);
            assert!(count > 1 && cut == whole, "{count} texts of {size} bytes from {stream}: {cut:#?}");
        }
    }
}

#[test]
fn a_whole_list_is_cut_only_at_the_items_that_count() {
    let count = |text| documents(text).next().unwrap().cut_list().map(|listing| listing.items.len());
    assert_eq!(count("items:\n- a: 1\n- a: 2\nkind: List"), Some(2));
    assert_eq!(count("kind: List\nitems:\n  - a: 1\n  - a: 2"), Some(2));
    assert_eq!(count(r#"{"a\"items": [1], "b": {"items": [1]}, "items": [ {} , [1, 2] ], "c": [1]}"#), Some(2));
    assert_eq!(count(r#"{"items": [ ]}"#), None);
    assert_eq!(count("items:\n- a: 1\nkind: List\nitems:\n- a: 2\n"), None);
}
