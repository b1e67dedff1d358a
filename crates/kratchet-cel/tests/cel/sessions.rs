//! What policies add: lazy variables, unknown inputs, patches, and the place that a result came from.

use kratchet_cel::{Arena, Inputs, Knowledge, Library, Opaque, Session, Unknown, Variables};

use super::*;

const DRAWN: &str = "a drawn value";

fn pod() -> Value {
    Value::from(&json!({
        "metadata": {"name": "web-x7k2p", "uid": "0", "labels": {}},
        "containers": [{"name": "a", "image": "ok"}, {"name": "b", "image": "bad"}, {"name": "c", "image": "ok"}],
    }))
}

fn compiled(source: &str) -> Program {
    let names = ["bad", "broken", "first", "uid"];
    Environment::for_stored(release(34))
        .with(Library::Mutation)
        .variable("object", Schema::of(Type::Dyn))
        .variable("oldObject", Schema::of(Type::Dyn))
        .variable("authorizer", Schema::of(Type::Opaque(Opaque::Authorizer)))
        .variable("variables", Schema::object(names.map(|name| Field::new(name, Schema::of(Type::Dyn)))))
        .compile(source)
        .unwrap_or_else(|error| panic!("{source}: {error}"))
}

fn in_session<T>(source: &str, ask: impl for<'a> FnOnce(&mut Session<'a>, &'a Program) -> T) -> T {
    let (new, old, mut variables) = (pod(), pod(), Variables::default());
    variables.define("bad", compiled("object.containers.filter(c, c.image == 'bad')"));
    variables.define("broken", compiled("object.absent"));
    variables.define("first", compiled("variables.first"));
    variables.define("uid", compiled("object.metadata.uid + '-'"));
    let drawn = |stand_in, knowledge| Unknown { stand_in, what: DRAWN, knowledge };
    let unknowns = [&new, &old].map(|it| it.get("metadata")).map(|metadata| {
        [drawn(metadata.get("name"), Knowledge::Start(4)), drawn(metadata.get("uid"), Knowledge::Presence)]
    });
    let (program, arena) = (compiled(source), Arena::default());
    let bindings = [("object", &new), ("oldObject", &old), ("authorizer", Value::absent())];
    let inputs = Inputs { bindings: &bindings, unknowns: unknowns.as_flattened(), variables: &variables };
    ask(&mut Session::new(inputs, &arena), &program)
}

fn result(source: &str) -> Result<Output, EvalError> {
    in_session(source, |session, program| session.evaluate(program, &mut Budget::for_object()))
}

#[test]
fn an_unknown_spreads_unless_something_else_decides() {
    let open = [
        "object.metadata.uid == '1'",
        "object.metadata.uid != '1'",
        "object.absent || object.metadata.uid == '1'",
        "object.metadata.name in ['web-abcde']",
        "object.metadata.name.startsWith('web-a')",
        "object.metadata.name.endsWith('p')",
        "object.containers.exists(c, c.name == 'a' ? c.absent : c.name == object.metadata.uid)",
        "object.metadata.uid.a == oldObject.metadata.uid.b",
        "variables.uid == oldObject.metadata.uid",
        "{'web-a': 'b'}[object.metadata.name] == 'b'",
    ];
    for source in open {
        assert_eq!(result(source), Err(EvalError::Unknown(DRAWN)), "{source}");
    }
    let settled = [
        "object.metadata.uid == '1' || true",
        "!(object.metadata.uid == '1' && false)",
        "has(object.metadata.uid) && 'uid' in object.metadata && object.metadata.uid != null",
        "object.metadata.uid == oldObject.metadata.uid && object == oldObject",
        "['uid', 'name'].all(key, object.metadata[key] == oldObject.metadata[key])",
        "object.metadata.name != 'db' && !(object.metadata.name in ['', 'web-'])",
        "object.metadata.name.startsWith('web') && !object.metadata.name.startsWith('kube-')",
        "object.containers.exists(c, c.name == 'c' || c.name == object.metadata.uid)",
    ];
    for source in settled {
        assert_eq!(result(source), Ok(Output::Bool(true)), "{source}");
    }
}

#[test]
fn a_variable_is_evaluated_once_and_only_if_it_is_read() {
    assert_eq!(result("true || variables.broken"), Ok(Output::Bool(true)));
    assert_eq!(result("variables.broken"), Err(EvalError::NoKey("absent".into())));
    assert_eq!(result("variables.first"), Err(EvalError::TooLarge));
    let [first, second] = in_session("variables.bad.size()", |session, program| {
        [(); 2].map(|()| {
            let mut budget = Budget::new(1000);
            session.evaluate(program, &mut budget).unwrap();
            1000 - budget.remaining()
        })
    });
    assert!(second == 3 && first > 20, "{first} and {second}");
}

#[test]
fn the_focus_is_on_what_decided() {
    let table = [
        ("object.containers.all(c, c.image == 'ok')", "containers[1].image"),
        ("variables.bad.size() == 0", "containers[1].image"),
        ("object.containers.all(c, c.name != 'b' || has(c.ports))", "containers[1].ports"),
        ("object.containers.exists(c, has(c.ports))", "containers"),
        ("object.containers[0].name == oldObject.containers[1].name", "containers[0].name"),
    ];
    for (source, expected) in table {
        let focus = in_session(source, |session, program| {
            assert_eq!(session.evaluate(program, &mut Budget::for_object()), Ok(Output::Bool(false)));
            session.focus().unwrap().to_string()
        });
        assert_eq!(focus, expected, "{source}");
    }
}

#[test]
fn a_mutation_gives_json() {
    let patch = |source| in_session(source, |session, program| session.patch(program, &mut Budget::for_object()));
    let merged = patch("Object{spec: Object.spec{a: [Object.spec.a{b: 1}], ?c: object.?absent}}");
    assert_eq!(merged.unwrap().to_json(), json!({"spec": {"a": [{"b": 1}]}}));
    let listed = patch("[JSONPatch{op: 'add', path: '/' + jsonpatch.escapeKey('a/~'), value: Object.x{y: b'z'}}]");
    assert_eq!(listed.unwrap().to_json(), json!([{"op": "add", "path": "/a~1~0", "value": {"y": "eg=="}}]));
    let misnamed = EvalError::Failed("`Object.status{…}` must be `Object.spec{…}`".into());
    assert_eq!(patch("Object{spec: Object.status{}}"), Err(misnamed));
    for unconverted in ["Object{a: null}", "Object{a: [{'b': 1}]}", "Object{a: {'b': [1]}}"] {
        assert!(matches!(patch(unconverted), Err(EvalError::Failed(_))), "{unconverted}");
    }
    assert!(matches!(patch("[JSONPatch{value: [Object.a{}]}]"), Err(EvalError::Crash(_))));
    assert!(patch("[JSONPatch{value: object.containers + [Object.a{b: object.containers}]}]").is_ok());
    assert_eq!(patch("Object{metadata: object.metadata}"), Err(EvalError::Unknown(DRAWN)));
}

#[test]
fn a_bound_authorizer_allows_all_but_knows_no_other_account() {
    assert_eq!(result("authorizer.group('').resource('pods').check('get').allowed()"), Ok(Output::Bool(true)));
    let of_account = result("authorizer.serviceAccount('a', 'b').path('/').check('get').allowed()");
    assert!(matches!(of_account, Err(EvalError::Unknown(_))));
}
