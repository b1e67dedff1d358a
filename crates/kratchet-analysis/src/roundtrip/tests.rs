//! Each expected text is what Go 1.26 and apimachinery write.

use kratchet_go::types::Reader;
use kratchet_syntax::read::parse_json;

use super::*;

/// What a struct with this one field `F` writes for each input; `-` is absent, and `!` unreadable.
fn written(field: &str, options: &str, inputs: &[&str]) -> Vec<String> {
    let text = format!(
        "package p\nimport (\nm \"k8s.io/apimachinery/pkg/apis/meta/v1\"\n\"k8s.io/apimachinery/pkg/api/resource\"\n\
         \"k8s.io/apimachinery/pkg/util/intstr\"\n\"time\"\n)\n\
         type Pair struct {{ A int8; B bool }}\ntype Root struct {{ F {field} `json:\"f,{options}\"` }}"
    );
    let sources = std::collections::BTreeMap::from([("/api/types.go".into(), text)]);
    let mut reader = Reader::of(&sources, &["/api".into()]).unwrap();
    let root = reader.root("example.com", "v1", "Root").unwrap().unwrap();
    let structs = reader.finish();
    let write = |input: &&str| {
        let object = parse_json(&if *input == "-" { "{}".into() } else { format!("{{\"f\":{input}}}") }).unwrap();
        let back = Client::new(&structs).object(&root, &object);
        let value = back.value.get("f").if_set().map_or_else(|| "-".into(), Value::to_string);
        if back.unreadable.is_some() { "!".into() } else { value }
    };
    inputs.iter().map(write).collect()
}

#[test]
fn options_decide_what_is_left_out() {
    assert_eq!(written("uint8", "", &["-", "null", "7", "256", "-1"]), ["0", "0", "7", "!", "!"]);
    assert_eq!(written("*bool", "omitempty", &["-", "false"]), ["-", "false"]);
    assert_eq!(written("[]int", "", &["-", "[]", "[null]"]), ["null", "[]", "[0]"]);
    assert_eq!(written("[]int", "omitempty", &["-", "[]"]), ["-", "-"]);
    assert_eq!(written("[]int", "omitzero", &["-", "[]"]), ["-", "[]"]);
    assert_eq!(written("Pair", "omitempty", &["-"]), [r#"{"A":0,"B":false}"#]);
    assert_eq!(written("Pair", "omitzero", &[r#"{"A":0}"#, r#"{"A":1,"C":1}"#]), ["-", r#"{"A":1,"B":false}"#]);
    assert_eq!(written("struct { *Pair }", "", &["{}", r#"{"B":false}"#]), ["{}", r#"{"A":0,"B":false}"#]);
    assert_eq!(written("intstr.IntOrString", "omitzero", &["0", r#""""#]), ["-", r#""""#]);
    assert_eq!(written("*resource.Quantity", "omitzero", &["0"]), ["-"]);
    assert_eq!(written("Root", "", &["-"]), ["!"]);
}

#[test]
fn some_types_respell_their_values() {
    let respelled = |field, texts: &str| {
        let quoted: Vec<String> = texts.split(' ').map(|text| format!("{text:?}")).collect();
        written(field, "", &quoted.iter().map(String::as_str).collect::<Vec<_>>()).join(" ").replace('"', "")
    };
    assert_eq!(respelled("m.Duration", "0 75m 1500us -0.5s 10.0s 1d"), "0s 1h15m0s 1.5ms -500ms 10s !");
    assert_eq!(
        respelled("resource.Quantity", "2000 0.25 2048Ki 0.5Ki 1.5Mi 12e4 +1 1.500 0Gi x"),
        "2k 250m 2Mi 512 1536Ki 120e3 +1 1.500 0 !"
    );
    let times = "2030-01-01T00:30:00.250+01:00 0001-01-01T00:00:00Z";
    assert_eq!(respelled("m.Time", times), "2029-12-31T23:30:00Z null");
    assert_eq!(respelled("time.Time", times), "2030-01-01T00:30:00.25+01:00 0001-01-01T00:00:00Z");
    assert_eq!(respelled("[]byte", "YR== a"), "YQ== !");
    assert_eq!(written("[]uint8", "", &["[97]"]), [r#""YQ==""#]);
    assert_eq!(written("float32", "", &["0.1", "16777217"]), ["0.1", "16777216"]);
}
