use serde_json::{Value, json};

use super::{WIDGETS, editor, findings, widget};
use crate::sandbox::{Sandbox, config_map, deployment, run_in};

#[test]
fn goes_on_after_any_message() {
    let sandbox = Sandbox::with(&[("README", "")]);
    let mut editor = editor(&sandbox);
    for body in
        [&b"{"[..], b"", b"\xff\xfe", b"[]", b"null", br#"{"id": 7}"#, br#"{"id": 7, "result": 1}"#, &[b'['; 9999]]
    {
        editor.send(body).unwrap();
    }
    for method in ["didOpen", "didChange", "didClose", "didSave", "unheardOf"] {
        editor.tell(&format!("textDocument/{method}"), json!({"textDocument": {"uri": "file:///no.yaml"}})).unwrap();
    }
    let mut code = |method| editor.ask(method, json!(1)).unwrap()["error"]["code"].as_i64();
    assert_eq!(["unheardOf", "textDocument/hover", "initialize"].map(&mut code), [-32601, -32602, -32600].map(Some));

    let document = json!({"uri": editor.uri("a.yaml"), "languageId": "", "version": 99, "text": config_map("HALF")});
    let open = json!({"method": "textDocument/didOpen", "params": {"textDocument": document}});
    editor.send(open.to_string().replace("HALF", "\\ud83d").as_bytes()).unwrap();
    assert_eq!(editor.diagnostics("a.yaml", |_, _| true).unwrap().len(), 1);
    assert!(editor.leave().unwrap().wait().unwrap().success());
}

#[test]
fn ends_with_its_input() {
    let request = r#"{"id": 1, "method": "shutdown"}"#;
    let input =
        format!("junk\nContent-Length: {}\r\n\r\n{request}Content-Length: 99999999999999\r\n\r\n{{", request.len());
    let ran = run_in("/", "lsp --stdio", &input);
    assert_eq!((ran.status, ran.stderr.as_str()), (1, ""));
    assert!(ran.stdout.contains("-32002"), "{}", ran.stdout);
}

#[test]
fn survives_any_text() {
    const PIECES: [&str; 26] = [
        "\n", "\r", "\r\n", " ", "\t", "- ", ": ", "[", "]", "{", "}", ",", "\"", "'", "\\", "#", "|", "&a ", "*a",
        "!", "😀", "\n---", "\u{feff}", "\u{85}", "${A}", "\0",
    ];
    let sandbox = Sandbox::with(&[("crd.yaml", WIDGETS), ("kratchet.toml", "[vars]\nA = 'é'")]);
    let (mut editor, mut random) = (editor(&sandbox), fastrand::Rng::with_seed(18));
    let json =
        r#"{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "Pod", "spec": {"a": 1}}]}"#;
    let samples =
        [deployment("web", "web"), widget("parts: [{weight: 1}]"), WIDGETS.into(), json.into(), String::new()];
    for round in 0..300 {
        let mut text = samples[round % samples.len()].clone();
        for _ in 0..random.usize(1..6) {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            text.replace_range(
                start..text.floor_char_boundary(start + random.usize(..4)),
                random.choice(PIECES).unwrap(),
            );
        }
        let found = editor.open("a.yaml", &text).unwrap();
        assert!(found.iter().all(|it| it["code"].is_string()), "{text:?}: {found:?}");
        for method in ["hover", "completion", "codeAction", "inlayHint"] {
            let place = json!({"line": random.usize(..text.lines().count() + 2), "character": random.usize(..60)});
            let (document, range) = (json!({"uri": editor.uri("a.yaml")}), json!({"start": place, "end": place}));
            let context = json!({"triggerKind": 1, "diagnostics": []});
            let params = json!({"textDocument": document, "position": place, "range": range, "context": context});
            let answer = editor.ask(&format!("textDocument/{method}"), params).unwrap();
            assert_eq!(answer["error"], Value::Null, "{method} at {place} in {text:?}");
        }
    }
    let deep = config_map("a") + "data: " + &"[".repeat(100_000);
    assert!(findings(&mut editor, "a.yaml", &deep)[0].starts_with("error:syntax"));
}
