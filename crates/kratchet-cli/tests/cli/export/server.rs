use std::time::{Duration, Instant};

use kratchet_testbed::{Client, Programs, Response, Server};
use serde_json::{Value, json};

use super::cases::{self, Case};
use super::{CRD, MIXED, export, objects, policy_of, verdicts_of_pack};

const POOLS: &str = "/apis/example.com/v1/namespaces/default/pools";

fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

fn install(client: &Client, object: &Value) {
    let is_binding = object["kind"] == "ValidatingAdmissionPolicyBinding";
    let plural = if is_binding { "validatingadmissionpolicybindings" } else { "validatingadmissionpolicies" };
    client.post(&format!("/apis/admissionregistration.k8s.io/v1/{plural}"), object).unwrap().success().unwrap();
}

fn put(client: &Client, case: &Case, stored: &Value, state: usize, query: &str) -> Response {
    let (mut object, subresource) = (stored.clone(), if case.field == "status" { "/status" } else { "" });
    object[case.field] = case.states[state].clone();
    let name = stored["metadata"]["name"].as_str().unwrap();
    client.put(&format!("{POOLS}/{name}{subresource}{query}"), &object).unwrap()
}

/// Each state of the case, as the server holds it.
fn store(client: &Client, case: &Case) -> Vec<Value> {
    let stored = |state: usize| {
        let created = client.post(POOLS, &case.object(&state.to_string(), state)).unwrap().success().unwrap();
        if case.field == "status" { put(client, case, &created, state, "").success().unwrap() } else { created }
    };
    (0..case.states.len()).map(stored).collect()
}

#[test]
#[ignore = "needs a real API server"]
fn a_real_server_gives_the_packs_verdicts_by_the_exported_policies() {
    let server = Server::start(&Programs::of_release("1.34").unwrap(), &[]).unwrap();
    let (client, cases) = (server.client(), cases::all());
    let crd = kratchet_syntax::read::parse(CRD).unwrap().to_json();
    client.post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", &crd).unwrap().success().unwrap();
    wait_until("the CRD is served", || client.get(POOLS).unwrap().is_success());
    let stored: Vec<_> = cases.iter().map(|case| store(client, case)).collect();
    cases.iter().flat_map(|case| policy_of(case, "1.34")).for_each(|object| install(client, &object));

    // This one has two versions. It comes last, so the others are in force once it is.
    for mut object in objects(&export(MIXED, "--crd crd.yaml --kubernetes-version 1.34")) {
        if object["kind"] == "ValidatingAdmissionPolicyBinding" {
            object["spec"]["matchResources"] = json!({"objectSelector": {"matchLabels": {"case": "mixed"}}});
        }
        install(client, &object);
    }
    let create = |version: &str, size: i64| {
        let (api_version, metadata) =
            (format!("example.com/{version}"), json!({"name": "a", "labels": {"case": "mixed"}}));
        let object = json!({"apiVersion": api_version, "kind": "Pool", "metadata": metadata, "spec": {"size": size}});
        client.post(&format!("{}?dryRun=All", POOLS.replace("v1", version)), &object).unwrap()
    };
    wait_until("the policies are in force", || !create("v2", 7).is_success());
    assert_eq!([create("v1", 4), create("v1", 6), create("v2", 6)].map(|it| it.is_success()), [true, false, true]);
    assert!(create("v1", 6).message().ends_with("spec.size: is too large [size]"));

    let mut refusals = Vec::new();
    for (case, stored) in cases.iter().zip(&stored) {
        let send = |(old, new): (Option<usize>, usize)| match old {
            Some(old) => put(client, case, &stored[old], new, "?dryRun=All"),
            None => client.post(&format!("{POOLS}?dryRun=All"), &case.object("new", new)).unwrap(),
        };
        for (write, is_allowed) in case.writes().into_iter().zip(verdicts_of_pack(case)) {
            let answer = send(write);
            assert_eq!(answer.is_success(), is_allowed, "{}{write:?}: {}", case.pack(), answer.message());
            assert!(
                is_allowed || answer.message().contains(&format!("'{}.pools.v1", case.name)),
                "{}",
                answer.message()
            );
            refusals.extend((!is_allowed).then(|| answer.message().to_owned()));
        }
    }
    assert!(refusals.iter().any(|message| message.ends_with("spec.zones[*].size: is too large in b [a]")));
}
