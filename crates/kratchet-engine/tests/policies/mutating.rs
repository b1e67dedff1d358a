use serde_json::{Value as Json, json};

use super::*;

fn mutating(name: &str, expressions: &[&str], spec: &str, binding: &str) -> [Value; 2] {
    let mutation = |expression: &&str| match expression.starts_with('[') {
        true => format!("{{patchType: JSONPatch, jsonPatch: {{expression: {expression:?}}}}}"),
        false => format!("{{patchType: ApplyConfiguration, applyConfiguration: {{expression: {expression:?}}}}}"),
    };
    let mutations = expressions.iter().map(mutation).collect::<Vec<_>>().join(", ");
    bound("Mutating", name, &format!("mutations: [{mutations}], {spec}"), binding)
}

/// The admitted object, or null.
fn admitted(policies: &[Value], new: &str) -> Json {
    create(&world(policies, &[]), new).admitted.map_or(Json::Null, |it| it.to_json())
}

fn spec_after(expression: &str, new: &str) -> Json {
    admitted(&mutating("p", &[expression], "", ""), new)["spec"].clone()
}

fn names(list: &Json) -> String {
    list.as_array().into_iter().flatten().filter_map(|it| it["name"].as_str()).collect()
}

#[test]
fn an_apply_configuration_merges_by_key_and_is_defaulted() {
    let containers = "[Object.spec.containers{name: 'z', image: 'z'}, Object.spec.containers{name: 'b', image: 'b:2'}]";
    let containers =
        &spec_after(&format!("Object{{spec: Object.spec{{containers: {containers}}}}}"), POD)["containers"];
    assert_eq!((names(containers).as_str(), &containers[2]["image"]), ("azb", &json!("b:2")));
    assert_eq!(containers[1]["imagePullPolicy"], "Always");
    let with_token = spec_after("Object{spec: Object.spec{containers: object.spec.containers}}", POD);
    assert!(names(&with_token["containers"][0]["volumeMounts"]).starts_with("kube-api-access-"));
    assert_eq!(spec_after("Object{spec: Object.spec{note: 'x'}}", WIDGET), json!({"size": 3, "note": "x"}));
}

#[test]
fn a_json_patch_is_as_lax_as_the_servers() {
    let after =
        |operations: &str| spec_after(&format!("[JSONPatch{{{}}}]", operations.replace(";", "}, JSONPatch{")), POD);
    assert_eq!(after("op: 'replace', path: '/spec/hostname', value: 'h'")["hostname"], "h");
    assert_eq!(after("op: 'copy', from: '/metadata/name', path: '/spec/hostname'")["hostname"], "a");
    assert_eq!(names(&after("op: 'remove', path: '/spec/containers/-1'")["containers"]), "a");
    assert_eq!(names(&after("op: 'move', from: '/spec/containers/0', path: '/spec/containers/-'")["containers"]), "ba");
    let undone = after("op: 'remove', path: '/spec/containers/0'; op: 'test', path: '/spec/nodeName', value: 'x'");
    assert_eq!(names(&undone["containers"]), "ab");
}

#[test]
fn a_patch_that_does_not_fit_fails_its_policy() {
    let table = [
        ("Object{spec: Object.spec{tolerations: [Object.spec.tolerations{key: 'a'}]}}", "allowed"),
        ("Object{spec: Object.spec{hostName: 'a'}}", "allowed"),
        ("Object{spec: Object.spec{hostname: 1}}", "allowed"),
        ("[JSONPatch{op: 'add', path: '/metadata/labels/a', value: 'b'}]", "allowed"),
        ("[JSONPatch{op: 'remove', path: '/spec/hostname'}]", "allowed"),
        ("[JSONPatch{op: 'test', path: '/spec/hostname'}]", "denied"),
        ("[JSONPatch{op: 'add', path: '/spec/hostName', value: 'a'}]", "denied"),
        ("[JSONPatch{op: 'add', path: '/metadata/namespace', value: 'other'}]", "denied"),
        ("[JSONPatch{op: 'add', path: '/spec/volumes', value: [Object.spec.volumes{name: 'a'}]}]", "denied"),
    ];
    for (expression, if_ignored) in table {
        let under = |spec| create(&world(&mutating("p", &[expression], spec, ""), &[]), POD);
        assert_eq!(under("").causes[0].plugin, Some("MutatingAdmissionPolicy"), "{expression}");
        assert_eq!(under("failurePolicy: Ignore").verdict().as_str(), if_ignored, "{expression}");
    }
}

#[test]
fn policies_run_by_name_and_again_if_they_ask_for_it() {
    let append = |name: &str, spec| {
        let text = format!("object.metadata.?annotations.seen.orValue('') + '{name}'");
        mutating(name, &[&format!("Object{{metadata: Object.metadata{{annotations: {{'seen': {text}}}}}}}")], spec, "")
    };
    let policies = [append("c", ""), append("b", "reinvocationPolicy: IfNeeded"), append("a", "")].concat();
    assert_eq!(admitted(&policies, MAP)["metadata"]["annotations"]["seen"], "abcb");
}

#[test]
fn later_steps_judge_the_patched_object_at_its_own_lines() {
    let pull = "object.spec.containers.map(c, Object.spec.containers{name: c.name, imagePullPolicy: 'Never'})";
    let mutation = mutating("m", &[&format!("Object{{spec: Object.spec{{containers: {pull}}}}}")], "", "");
    let check =
        validating("object.spec.containers.all(c, c.imagePullPolicy == 'Never' && has(c.resources.limits))", "", "");
    let causes = create(&world(&[mutation, check].concat(), &[]), POD).causes;
    assert_eq!(
        (causes[0].field.as_str(), causes[0].position.offset()),
        ("spec.containers[1].resources.limits", POD.find("name: b"))
    );
}

#[test]
fn a_mutation_that_may_apply_leaves_later_denials_open() {
    let binding = "matchResources: {namespaceSelector: {matchLabels: {team: red}}}";
    let label = |value| format!("Object{{metadata: Object.metadata{{labels: {{'app': '{value}'}}}}}}");
    let check = validating("object.metadata.labels.app == 'b'", "", "");
    let with = |value, others| {
        verdict(&world(&[mutating("m", &[&label(value)], "", binding), check.clone()].concat(), others), MAP)
    };
    assert_eq!([with("b", &[NAMESPACE]), with("b", &[]), with("a", &[])], ["allowed", "unknown", "denied"]);
}

#[test]
fn a_job_without_labels_has_those_of_its_template() {
    let job = "{apiVersion: batch/v1, kind: Job, metadata: {name: a, namespace: shop}, spec: {template: {
        metadata: {labels: {app: a}}, spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}";
    let patch = "[JSONPatch{op: 'add', path: '/metadata/labels/team', value: 'red'}]";
    let labels_if_selecting = |app: &str| {
        let binding = format!("matchResources: {{objectSelector: {{matchLabels: {{app: {app}}}}}}}");
        admitted(&mutating("p", &[patch], "", &binding), job)["metadata"]["labels"].take()
    };
    assert_eq!(labels_if_selecting("a"), json!({"app": "a", "team": "red"}));
    assert_eq!(labels_if_selecting("b")["job-name"], "a");
}

#[test]
fn a_daemon_set_always_has_annotations_to_add_to() {
    let set = DEPLOYMENT.replace("Deployment", "DaemonSet").replace("replicas: 1, ", "");
    let policy = mutating("p", &["[JSONPatch{op: 'add', path: '/metadata/annotations/a', value: 'b'}]"], "", "");
    let annotations = admitted(&policy, &set)["metadata"]["annotations"].take();
    assert_eq!(annotations, json!({"a": "b", "deprecated.daemonset.template.generation": "1"}));
}
