//! The reader against what `kubectl create --dry-run=client -o json` makes of the same text.
#![cfg(test)]

use kratchet_syntax::read::{self, Dropped, documents};

fn json(text: &str) -> String {
    read::parse(text).unwrap().to_string()
}

fn error(text: &str) -> (usize, String) {
    let failure = |document: read::Document<'_>| {
        document.parse().err().map(|error| (document.locate(error.position).0, error.message))
    };
    documents(text).find_map(failure).unwrap()
}

#[test]
fn scalars_follow_yaml_1_1() {
    let table = [
        ("no", "false"),
        ("On", "true"),
        ("y", "true"),
        ("nO", r#""nO""#),
        ("~", "null"),
        ("0644", "420"),
        ("0o644", "420"),
        ("089", "89"),
        ("0x1F", "31"),
        ("-0b11", "-3"),
        ("1_000", "1000"),
        ("48102e7", "481020000000"),
        ("1.0", "1"),
        (".5", "0.5"),
        ("1.2.3", r#""1.2.3""#),
        ("1e999", r#""1e999""#),
        ("12:30", r#""12:30""#),
        ("=", r#""=""#),
        ("2024-01-31", r#""2024-01-31""#),
        ("'no'", r#""no""#),
        ("!!str 5", r#""5""#),
        ("!!int '5'", "5"),
        ("!!binary aGk=", r#""hi""#),
    ];
    for (text, meaning) in table {
        assert_eq!(json(&format!("a: {text}")), format!(r#"{{"a":{meaning}}}"#), "{text}");
    }
}

#[test]
fn what_only_kubectl_takes_is_read() {
    let table = [
        (r#"["echo \'a\'", "\\'"]"#, r#"["echo 'a'","\\'"]"#),
        (r#"["\'", 'b\', c\'d]"#, r#"["'","b\\","c\\'d"]"#),
        ("[echo, Result:, 'a:,', {b: c:}]", r#"["echo","Result:","a:,",{"b":"c:"}]"#),
        ("[!b, c]", r#"["c"]"#),
        ("[\n\u{feff}b]", "[\"\u{feff}b\"]"),
        (r#"[{a:}, {"b":, "\'":[1]}]"#, r#"[{"a:":null},{"b":null,"'":[1]}]"#),
    ];
    for (text, meaning) in table {
        assert_eq!(json(&format!("a: {text}")), format!(r#"{{"a":{meaning}}}"#), "{text}");
    }
}

#[test]
fn places_after_such_text_are_those_in_the_file() {
    let start = "a: [\"\\'\\'\", b:, c]\nd: 1\n";
    let document = documents(start).next().unwrap();
    let value = document.parse().unwrap().value;
    assert_eq!(document.locate(value.get("a").items()[2].position), (1, 17));
    assert_eq!(document.locate(value.get("d").position), (2, 1));
    assert_eq!(error(&format!("{start}e: @\nf: 1\ng: 1\n")).0, 3);
}

#[test]
fn what_only_kubectl_refuses_is_no_manifest() {
    let objection = |text| {
        let document = documents(text).next().unwrap();
        document.parse().unwrap();
        document.parse_manifest().err().map(|error| document.locate(error.position))
    };
    assert_eq!(objection(r#"a: "b\/c""#), Some((1, 6)));
    assert_eq!(objection("a: [wget, {b: http://c/?d}]"), Some((1, 24)));
    for text in [r#"a: ["\\/", '\/', "?"]"#, "a: []\nb: http://c/?d\\/", r#"{"a": "\/"}"#] {
        assert_eq!(objection(text), None, "{text}");
    }
}

#[test]
fn keys_become_strings() {
    assert_eq!(json("{on: 1, 0x10: 2}"), r#"{"true":1,"16":2}"#);
    assert!(error("a: {{ .Values.name }}").1.contains("template"));
}

#[test]
fn a_merge_overrides_earlier_keys_and_yields_to_later_ones() {
    let merged = read::parse("base: &base {a: 1, b: 1}\nuse: {a: 2, <<: *base, b: 2}").unwrap();
    assert_eq!(merged.get("use"), &read::parse("{a: 1, b: 2}").unwrap());
    let of_two = read::parse("use: {<<: [{a: 1}, {a: 2, b: 2}]}").unwrap();
    assert_eq!(of_two.get("use"), &read::parse("{a: 1, b: 2}").unwrap());
}

#[test]
fn a_merge_key_may_have_its_tag_but_no_quotes() {
    assert_eq!(json("a: &a {b: 1}\nc:\n  !!merge <<: *a"), r#"{"a":{"b":1},"c":{"b":1}}"#);
    assert_eq!(json("{'<<': {b: 1}}"), r#"{"<<":{"b":1}}"#);
}

#[test]
fn of_repeated_keys_the_last_wins_and_is_reported() {
    for text in ["a: 1\na: 2", "{\"a\": 1,\n\"a\": 2}"] {
        let document = documents(text).next().unwrap();
        let parsed = document.parse().unwrap();
        assert_eq!(parsed.value.to_string(), r#"{"a":2}"#);
        assert_eq!(parsed.dropped.iter().map(|(_, at)| document.locate(*at)).collect::<Vec<_>>(), [(2, 1)]);
    }
}

#[test]
fn text_after_the_end_of_a_document_is_reported() {
    let dropped = |text| {
        let document = documents(text).next().unwrap();
        document.parse().unwrap().dropped.into_iter().map(|(what, at)| (what, &text[document.offset(at)..])).next()
    };
    assert_eq!(dropped("a: 1\n...\nb: 2\n"), Some((Dropped::Rest, "b: 2\n")));
    assert_eq!(dropped("  a: 1\nb: 2\n"), Some((Dropped::Rest, "b: 2\n")));
    assert_eq!(dropped("a: é\r---\rb: 2\r"), Some((Dropped::Rest, "---\rb: 2\r")));
    assert_eq!((dropped("a: 1\n...\n# done\n"), dropped("a: 1\r---\r"), dropped("a: é")), (None, None, None));
}

#[test]
fn an_invisible_cause_is_named() {
    assert!(error("a:\n\tb: 1\n").1.contains("not with tabs"));
    assert!(error("a:\u{a0}1\nb: 2\n").1.contains("U+00A0"));
    assert!(error("a: {}\n\u{feff}\n").1.contains("byte order mark"));
}

#[test]
fn a_fault_says_what_to_do_on_the_line_to_edit() {
    let table = [
        ("a: 1\n  b: 2\n", 2, "mend the indentation"),
        ("a:\n    b: {}\n  c: 2\n", 3, "not indented like any key"),
        ("a: |\n  b\nc\nd: 1\n", 3, "has no `: `"),
        ("a: 1\n- b\n", 2, "a list item stands among the keys"),
        ("a:\n  - b\n  c: 1\n", 3, "give it a `- `"),
        ("a: 'b\nc: 1\n", 1, "quote is not closed"),
        ("a: [\n  {b: c},\n  d\n", 1, "bracket is not closed"),
        ("a: \"b\" c\n", 1, "put all of the value in quotes"),
        ("a: \"\\d\"\n", 1, "double the backslash"),
        ("a: *.example.com\n", 1, "put it in quotes"),
        ("a: 1\n{{- if .b }}\nc: 1\n", 2, "template that was not rendered"),
        ("a: 1\nb: \u{1b}\n", 2, "control character"),
        ("%YAML 1.1\n---\na: 1\n", 1, "starts with `%`"),
    ];
    for (text, line, advice) in table {
        let (found, message) = error(text);
        assert!(found == line && message.contains(advice), "{text:?}: line {found}: {message}");
    }
}

#[test]
fn streams_split_at_dashes_and_between_json_objects() {
    let lines = |text| documents(text).filter(|it| it.text != "\n").map(|it| it.first_line).collect::<Vec<_>>();
    assert_eq!(lines("---\na: 1\n--- # next\n---\r\nb: 2\n---\n"), [2, 5]);
    assert_eq!(lines("{\"a\": 1}{\"b\": 2}\n---\nc: 3"), [1, 1, 3]);
    assert_eq!(error("a: 1\n--- b: 2\n").0, 2);
}

#[test]
fn a_separator_that_ends_no_document_is_a_part_of_the_next() {
    assert!(error("---\n\u{feff}a: 1\n").1.contains("byte order mark"));
    assert_eq!(error("a: 1\n---\n---#b\nc: 1\n").0, 3);
    let sound = "---\n---#a\nb: 1\n---#c\n\u{feff}d: 1\n";
    let values = documents(sound).map(|document| document.parse().unwrap().value.to_string());
    assert_eq!(values.collect::<Vec<_>>(), [r#"{"b":1}"#, r#"{"d":1}"#]);
}

#[test]
fn line_ends_read_as_line_feeds() {
    assert_eq!(json("a: |\r\n  one\r\n  two"), r#"{"a":"one\ntwo\n"}"#);
}

#[test]
fn a_fault_has_its_line_in_the_stream() {
    assert_eq!(error("a: 1\n---\nb: 1\n  c: 2\n").0, 4);
    assert_eq!(error("a: [\n\n").0, 1);
    assert!(error("a: *nowhere").1.contains("alias"));
    assert!(error("a: .inf").1.contains("infinity"));
}

#[test]
fn columns_count_characters() {
    let document = documents("{é: 1, b: 2}").next().unwrap();
    assert_eq!(document.locate(document.parse().unwrap().value.get("b").position), (1, 8));
}

#[test]
fn limits_are_named() {
    assert!(error(&format!("a: {}", "[".repeat(read::MAX_DEPTH + 2))).1.contains("limit"));
    let level = |number: usize| format!("a{number}: &a{number} [{}]\n", format!("*a{},", number - 1).repeat(9));
    let bomb = format!("a0: &a0 x\n{}", (1..12).map(level).collect::<String>());
    assert!(error(&bomb).1.contains("limit"));
}

#[test]
fn a_list_is_cut_into_items_that_keep_their_places() {
    let yaml = "apiVersion: v1\nitems:\n- a: 1\n  b:\n  - 2\n# remark\n- a: 3\nkind: List\n";
    let json = "{\"items\": [\n{\"a\": 1, \"b\": [2]},\n\n\n\n\n {\"a\": 3}], \"kind\": \"List\"}";
    for text in [yaml, json] {
        let listing = documents(text).next().unwrap().cut_list().unwrap();
        assert_eq!(listing.header.get("kind").str(), "List");
        let values: Vec<_> = listing.items.iter().map(|item| item.parse().unwrap().value).collect();
        assert_eq!(values, read::parse(text).unwrap().get("items").items());
        assert_eq!(listing.items[1].locate(values[1].get("a").position), (7, 3));
    }
}

#[test]
fn a_document_is_cut_after_some_fields_only_where_none_of_them_can_follow() {
    let head = |text| Some(documents(text).next()?.up_to_last_of(&["kind", "metadata"])?.text);
    assert_eq!(
        head("a: 1\nkind: A\nmetadata:\n- b\n# c\nspec:\n  kind: B\n"),
        Some("a: 1\nkind: A\nmetadata:\n- b\n# c\n")
    );
    assert_eq!(head("kind: A\na: 1\nkind: B\nb: 2\n"), Some("kind: A\na: 1\nkind: B\n"));
    assert_eq!(head("kind: A\na: ‘é’\n"), Some("kind: A\n"));
    let uncut = [
        "a: 1\nkind: A\n",
        "kind: A\na: 1\n'kind': B\n",
        "kind: A\na: 1\nkind : B\n",
        "kind: A\na: 1\n<<: {metadata: 1}\n",
        "kind: A\na: 1\rkind: B\n",
        "kind: A\na: 1\u{2028}kind: B\n",
        "kind: A\na: 1\u{85}kind: B\n",
        "{kind: A,\na: 1}",
    ];
    for text in uncut {
        assert_eq!(head(text), None, "{text:?}");
    }
}

#[test]
fn a_key_is_measured_in_characters() {
    let is_read = |length| read::parse(&format!("data:\n  {}: a\n", "é".repeat(length))).is_ok();
    assert_eq!([1024, 1025].map(is_read), [true, false]);
}
