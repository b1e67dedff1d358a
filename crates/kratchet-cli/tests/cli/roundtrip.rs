use kratchet_testbed::{Programs, Server};
use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

const FROZEN: &str = "self.rooms == oldSelf.rooms";

/// A kind whose `spec.rooms[*].size` is this Go field, in line 12, with this schema; `rule` is on `spec`.
struct House(Sandbox, Value);

impl House {
    fn new(field: &str, options: &str, size: Value, rule: &str) -> Self {
        let types = format!(
            "package v1\nimport metav1 \"k8s.io/apimachinery/pkg/apis/meta/v1\"\n\
             type House struct {{\n\tmetav1.TypeMeta `json:\",inline\"`\n\tmetav1.ObjectMeta `json:\"metadata\"`\n\
             \tSpec struct {{\n\t\tRooms []Room `json:\"rooms\"`\n\t\tMode *string `json:\"mode,omitempty\"`\n\
             \t}} `json:\"spec\"`\n}}\n\
             type Room struct {{\n\tSize {field} `json:\"{options}\"`\n}}\n\
             type Area struct {{ Unit string `json:\"unit\"` }}\n\
             type Own int\nfunc (Own) MarshalJSON() ([]byte, error) {{ return nil, nil }}\n"
        );
        let room = json!({"type": "object", "properties": {"size": size}});
        let spec = json!({
            "type": "object",
            "required": ["rooms"],
            "x-kubernetes-validations": [{"rule": rule}],
            "properties": {
                "rooms": {"type": "array", "maxItems": 4, "items": room},
                "mode": {"type": "string", "enum": ["Open", "Locked"]},
            },
        });
        let schema = json!({"type": "object", "required": ["spec"], "properties": {"spec": spec}});
        let crd = json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": "houses.example.com"},
            "spec": {
                "group": "example.com",
                "scope": "Cluster",
                "names": {"kind": "House", "plural": "houses"},
                "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}],
            },
        });
        Self(Sandbox::with(&[("api/types.go", types), ("crd.json", crd.to_string())]), crd)
    }

    fn run(&self, flags: &str) -> Ran {
        self.0.run(&format!("roundtrip --types api --crd crd.json {flags}"))
    }

    /// The effect, what happens and the kinds of the fixes, with `!` on one that frees no stored object.
    fn brief(&self) -> String {
        let brief = |line: &Value| {
            let fix = |it: &Value| {
                format!(" {}{}", it["kind"].as_str().unwrap(), if it["freesStored"] == true { "" } else { "!" })
            };
            let fixes: String = line["fixes"].as_array().unwrap().iter().map(fix).collect();
            format!("{}: {};{fixes}", line["effect"].as_str().unwrap(), line["message"].as_str().unwrap())
        };
        self.run("--drift -o jsonl").lines().iter().map(brief).collect::<Vec<_>>().join("\n")
    }
}

fn integer() -> Value {
    json!({"type": "integer", "format": "int32"})
}

fn deadlocks() -> Vec<(House, &'static str)> {
    let area =
        json!({"type": "object", "properties": {"unit": {"type": "string", "enum": ["m2"]}}, "required": ["unit"]});
    let long_unit =
        json!({"type": "object", "properties": {"unit": {"type": "string", "minLength": 1}}, "required": ["unit"]});
    let minutes = json!({"type": "string", "pattern": "^[0-9]+m$"});
    let numbers = json!({"type": "array", "maxItems": 2, "items": integer()});
    let when_locked = "!has(self.mode) || self.mode != 'Locked' || self.rooms == oldSelf.rooms";
    let zero = "deadlock: 0 is left out; pointer default minimum!";
    vec![
        (House::new("int32", "size,omitempty", integer(), FROZEN), zero),
        (House::new("int32", "size,omitempty", integer(), when_locked), zero),
        (
            House::new("int32", "size", integer(), FROZEN),
            "deadlock: an absent value is written back as 0; pointer default required!",
        ),
        (
            House::new("bool", "size,omitempty", json!({"type": "boolean", "default": true}), FROZEN),
            "deadlock: false is left out, and the default true takes its place; pointer tag",
        ),
        (
            House::new("[]int32", "size,omitempty", numbers, FROZEN),
            "deadlock: [] is left out; pointer tag tag default minimum!",
        ),
        (
            House::new("Area", "size,omitempty", area, "true"),
            "deadlock: an absent value is written back as {\"unit\":\"\"}; pointer tag required!",
        ),
        (
            House::new("*metav1.Duration", "size,omitempty", minutes, "true"),
            "deadlock: \"10m\" is written back as \"10m0s\"; type",
        ),
        (
            House::new("Area", "size", long_unit, "true"),
            "deadlock: an absent value is written back as {\"unit\":\"\"}; pointer tag required!",
        ),
        (House::new("int32", "-", integer(), FROZEN), "deadlock: 1 is left out; field"),
    ]
}

#[test]
fn finds_deadlocks_and_their_fixes() {
    let (found, expected): (Vec<_>, Vec<_>) = deadlocks().iter().map(|(house, it)| (house.brief(), *it)).unzip();
    assert_eq!(found, expected);
}

#[test]
fn points_at_the_go_field_with_a_witness() {
    let house = House::new("int32", "size,omitempty", integer(), FROZEN);
    let ran = house.run("-o jsonl");
    let line = &ran.lines()[0];
    let place = json!([ran.status, line["field"], line["file"], line["line"]]);
    assert_eq!(place, json!([1, "spec.rooms[*].size", "api/types.go", 12]));
    assert_eq!(line["witness"]["stored"]["spec"], json!({"rooms": [{"size": 0}]}));
    assert_eq!(line["witness"]["sent"]["spec"], json!({"rooms": [{}]}));
    insta::assert_snapshot!(house.run("--kubernetes-version 1.34").stdout);
    for format in ["sarif", "junit", "github"] {
        assert!(house.run(&format!("-o {format}")).stdout.contains("make it `*int32`"), "{format}");
    }
}

#[test]
fn safe_designs_pass() {
    for (field, size) in [
        ("*int32", integer()),
        ("int32", json!({"type": "integer", "format": "int32", "minimum": 1})),
        ("int32", json!({"type": "integer", "format": "int32", "default": 0})),
        ("int64", json!({"type": "integer", "x-kubernetes-validations": [{"rule": "self != 0"}]})),
    ] {
        let house = House::new(field, "size,omitempty", size, FROZEN);
        assert_eq!((house.brief().as_str(), house.run("").status), ("", 0), "{field}");
    }
}

#[test]
fn drift_is_shown_on_request_and_fails_nothing() {
    let house = House::new("int32", "size,omitempty", integer(), "size(self.rooms) == size(oldSelf.rooms)");
    assert_eq!(house.brief(), "drift: 0 is left out;");
    assert_eq!((house.run("-o jsonl").lines().len(), house.run("--drift").status), (0, 0));
    let narrow = House::new("*int8", "size,omitempty", integer(), FROZEN);
    assert_eq!(narrow.brief(), "drift: -129 cannot be read at all;");
}

#[test]
fn an_unchecked_type_fails_only_where_it_is_compared() {
    let house = |rule| House::new("Own", "size", integer(), rule);
    assert_eq!(house(FROZEN).brief(), "unchecked: v1.Own marshals itself;");
    assert_eq!(house(FROZEN).run("").status, 1);
    assert_eq!(house(FROZEN).run("--skip House:spec.rooms").status, 0);
    let elsewhere =
        house("has(self.rooms) == has(oldSelf.rooms) && has(self.mode) == has(oldSelf.mode)").run("-o jsonl");
    assert_eq!((elsewhere.status, elsewhere.lines().len()), (0, 1));
}

#[test]
fn nothing_to_compare_is_an_error() {
    let house = House::new("int32", "size", integer(), FROZEN);
    house.0.write("other/types.go", "package v2\ntype House struct{}");
    house.0.write("text/README", "");
    for (words, message) in [
        ("--types other --crd crd.json", "no Go type for House of example.com/v1"),
        ("--types text --crd crd.json", "text holds no Go files"),
        ("--types nowhere --crd crd.json", "nowhere"),
        ("--types api", "--crd"),
    ] {
        let ran = house.0.run(&format!("roundtrip {words}"));
        assert!(ran.status == 2 && ran.stderr.contains(message), "{words}: {}", ran.stderr);
    }
}

#[test]
fn an_audit_finds_the_stored_objects_that_are_caught() {
    let house = House::new("int8", "size,omitempty", integer(), FROZEN);
    let stored = |name: &str, size: i64| {
        let metadata = json!({"name": name, "resourceVersion": "1", "finalizers": ["example.com/keep"]});
        json!({"apiVersion": "example.com/v1", "kind": "House", "metadata": metadata, "spec": {"rooms": [{"size": size}]}})
    };
    let items = [stored("caught", 0), stored("free", 3), stored("vast", 300)];
    house.0.write("dump.json", json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string());
    assert_eq!(house.0.run("audit dump.json --crd crd.json").status, 0);

    let lines = house.0.run("audit dump.json --crd crd.json --types api -o jsonl").lines();
    let brief = |line: &Value| json!([line["name"], line["blocked"], line["causes"][0]["rule"], line["patch"]]);
    assert_eq!(
        lines.iter().map(brief).collect::<Value>(),
        json!([["caught", ["spec", "metadata"], "cel-transition", null], ["vast", [], "go-unreadable", null]])
    );
    assert!(lines[0]["advice"][0].as_str().unwrap().contains("kratchet roundtrip"), "{}", lines[0]);
}

#[test]
#[ignore = "needs a real server"]
fn a_real_server_stores_each_witness_and_refuses_its_write_back() {
    let server = Server::start(&Programs::of_release("1.34").unwrap(), &[]).unwrap();
    for (number, (house, expected)) in deadlocks().into_iter().enumerate() {
        let regrouped = |value: &Value| -> Value {
            serde_json::from_str(&value.to_string().replace("example.com", &format!("n{number}.example.com"))).unwrap()
        };
        let (client, houses) = (server.client(), format!("/apis/n{number}.example.com/v1/houses"));
        client
            .post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", &regrouped(&house.1))
            .unwrap()
            .success()
            .unwrap();
        let witness = regrouped(&house.run("--kubernetes-version 1.34 -o jsonl").lines()[0]["witness"]);
        let create = |_| {
            std::thread::sleep(std::time::Duration::from_millis(50));
            Some(client.post(&houses, &witness["stored"]).unwrap()).filter(|answer| answer.status != 404)
        };
        let stored = (0..200).find_map(create).unwrap().success().unwrap();
        let mut sent = witness["sent"].clone();
        sent["metadata"] = stored["metadata"].clone();
        let status = |object| client.put(&format!("{houses}/example"), object).unwrap().status;
        assert_eq!((status(&sent), status(&stored)), (422, 200), "{expected}");
    }
}

#[test]
fn finds_a_deadlock_that_takes_other_fields_too() {
    let locked = "has(self.mode) && self.mode == 'Locked'";
    for rule in [
        format!("!({locked} && size(self.rooms) > 1) || {FROZEN}"),
        format!("!({locked}) || self.rooms.all(room, has(room.size))"),
    ] {
        let house = House::new("int", "size,omitempty", json!({"type": "integer"}), &rule);
        assert!(house.brief().contains("deadlock: 0 is left out"), "{rule}: {}", house.brief());
    }
}

#[test]
fn a_baseline_accepts_a_deadlock_under_its_own_rule() {
    let house = |options, rule| House::new("int", options, json!({"type": "integer"}), rule);
    let (command, stuck) = ("roundtrip --types api --crd crd.json", house("size,omitempty", FROZEN));
    let baseline = stuck.0.accept(command);
    assert_eq!(stuck.0.accept(&format!("{command} --skip spec")), baseline);
    assert!(stuck.0.with_baseline(command).stdout.ends_with("0 deadlocks, 1 accepted\n"));
    for (rule, expected) in [(FROZEN, (0, 0)), ("self == oldSelf", (1, 1)), ("true", (0, 1))] {
        let later = house("size,omitempty", rule);
        later.0.write("b.json", &baseline);
        assert_eq!(later.0.against_baseline(command), expected, "{rule}");
    }
}
