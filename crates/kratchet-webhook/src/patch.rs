//! The JSON Patch from one object to another. It borrows from them, so an unchanged part costs no memory.

use kratchet_syntax::Value;
use serde::Serialize;

#[derive(Serialize)]
pub struct Operation<'a> {
    op: &'static str,
    path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<&'a Value>,
}

pub fn between<'a>(sent: &Value, wanted: &'a Value) -> Vec<Operation<'a>> {
    let mut patch = Vec::new();
    add_changes(&mut patch, String::new(), sent, wanted);
    patch
}

fn add_changes<'a>(patch: &mut Vec<Operation<'a>>, path: String, sent: &Value, wanted: &'a Value) {
    let below = |name: &str| format!("{path}/{}", name.replace('~', "~0").replace('/', "~1"));
    if let (Some(sent), Some(wanted)) = (sent.as_map(), wanted.as_map()) {
        for (name, value) in wanted.iter() {
            match sent.get(name) {
                Some(old) if old == value => {}
                Some(old) => add_changes(patch, below(name), old, value),
                None => patch.push(Operation { op: "add", path: below(name), value: Some(value) }),
            }
        }
        let removed = sent.iter().filter(|(name, _)| wanted.get(name).is_none());
        patch.extend(removed.map(|(name, _)| Operation { op: "remove", path: below(name), value: None }));
    } else {
        patch.push(Operation { op: "replace", path, value: Some(wanted) });
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn names_are_escaped_and_a_list_changes_as_a_whole() {
        let sent = json!({"a/b": {"~": 1, "gone": 2, "same": [3]}, "list": [1]});
        let wanted = json!({"a/b": {"~": null, "same": [3]}, "list": [1, 2], "new": {}});
        let expected = json!([
            {"op": "replace", "path": "/a~1b/~0", "value": null},
            {"op": "remove", "path": "/a~1b/gone"},
            {"op": "replace", "path": "/list", "value": [1, 2]},
            {"op": "add", "path": "/new", "value": {}},
        ]);
        assert_eq!(json!(super::between(&(&sent).into(), &(&wanted).into())), expected);
    }
}
