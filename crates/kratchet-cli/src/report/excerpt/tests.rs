use kratchet_syntax::read::documents;

use super::*;

/// The lines for the value at a dotted path, with the mark between `«` and `»`.
fn shown_with(text: &str, path: &str, root: Secrecy) -> Option<String> {
    let document = documents(text).next().unwrap();
    let top = document.parse().unwrap().value;
    let steps = path.split('.').filter(|step| !step.is_empty());
    let value = steps.fold(&top, |it, step| step.parse().map_or(it.get(step), |index: usize| &it.items()[index]));
    let Excerpt { mut lines, mark, .. } = Excerpt::of(&document.spans(), value.position, root)?;
    let (_, last) = lines.last_mut().unwrap();
    last.insert(mark.end, '»');
    last.insert(mark.start, '«');
    Some(lines.iter().map(|(number, line)| format!("{number}|{line}")).collect::<Vec<_>>().join("\n"))
}

fn shown(text: &str, path: &str) -> String {
    shown_with(text, path, Secrecy::Open).unwrap()
}

#[test]
fn a_block_shows_the_keys_that_lead_to_the_fault() {
    let text = "x: 1\na: # one\n  b:\n  - name: web\n    c: 2 # two\n  - d: 3\n    e: |\n      4\n";
    assert_eq!(shown(text, "a.b.0.c"), "2|a:\n3|  b:\n4|  - …\n5|    «c: 2»");
    assert_eq!(shown(text, "a.b.0"), "2|a:\n3|  b:\n4|  - «name: web»");
    assert_eq!(shown(text, "a.b.1"), "2|a:\n3|  b:\n6|  - «d: …»");
    assert_eq!(shown(text, "a.b.1.d"), "2|a:\n3|  b:\n6|  - «d: 3»");
    assert_eq!(shown(text, "a.b.1.e"), "2|a:\n3|  b:\n6|  - …\n7|    «e: …»");
    assert_eq!(shown(text, "a.b"), "2|a:\n3|  «b:»");
}

#[test]
fn a_line_with_brackets_loses_its_other_values() {
    let text = "a: {b: -1, c: [2, {d: 3, e: 4}], f: [-5,\n  6, 7]} # 8\n";
    assert_eq!(shown(text, "a.b"), "1|a: {«b: -1», …");
    assert_eq!(shown(text, "a.c.1.e"), "1|a: {…, c: […, {…, «e: 4»}], …");
    assert_eq!(shown(text, "a.c"), "1|a: {…, «c: […, {d: …, e: …}]», …");
    assert_eq!(shown(text, "a.f"), "1|a: {…, «f: […]»");
    assert_eq!(shown(text, "a.f.2"), "1|a: {…, f: […\n2|  …, «7»]}");
    assert_eq!(shown(r#"{"a":"x","b":{"c":1}}"#, "b.c"), r#"1|{…, "b":{«"c": 1»}}"#);
    assert_eq!(shown("{\n  \"a\": 1,\n  \"b\": 2\n}", "a"), "2|  «\"a\": 1»,");
}

#[test]
fn the_fault_is_hidden_where_it_may_be_secret() {
    assert_eq!(shown("env:\n- value: x\n  name: API_KEY\n", "env.0.value"), "1|env:\n2|- «value: …»");
    assert_eq!(shown("env:\n- value: x\n  name: MODE\n", "env.0.value"), "1|env:\n2|- «value: x»");
    assert_eq!(shown("kind: A\ndata: {a: x}", "data"), "2|«data: {…}»");
    assert_eq!(shown("kind: ConfigMap\ndata: {a: x}", "data.a"), "2|data: {«a: x»}");
    assert_eq!(shown_with("kind: A\nb: x", "b", Secrecy::Guarded).unwrap(), "2|«b: …»");
    assert_eq!(shown_with("b: x", "b", Secrecy::Secret), None);
}
