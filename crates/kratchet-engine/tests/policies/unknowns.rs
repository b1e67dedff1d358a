use kratchet_engine::User;

use super::*;

#[test]
fn what_hangs_on_the_sender_is_unknown_until_the_sender_is_given() {
    let users = [None, Some(User::new("ann", [])), Some(User::new("root", ["system:masters".into()]))];
    let table = [
        ("request.userInfo.username == 'ann'", ["unknown", "allowed", "denied"]),
        ("'system:masters' in request.userInfo.groups", ["unknown", "denied", "allowed"]),
        ("authorizer.requestResource.check('own').allowed()", ["unknown", "unknown", "allowed"]),
        ("request.userInfo.username == 'ann' || object.kind == 'ConfigMap'", ["allowed"; 3]),
        ("request.userInfo.username == 'ann' && object.kind == 'Pod'", ["denied"; 3]),
    ];
    for (expression, expected) in table {
        let world = world(&validating(expression, "", ""), &[]);
        let as_user = |user| world.clone().with_admission(Admission::default().with_user(user));
        let verdicts = users.clone().map(|user| verdict(&user.map_or(world.clone(), as_user), MAP));
        assert_eq!(verdicts, expected, "{expression}");
    }
    let unless_ann = "matchConditions: [{name: a, expression: \"request.userInfo.username != 'ann'\"}]";
    let verdicts = ["true", "false"].map(|it| verdict(&world(&validating(it, unless_ann, ""), &[]), MAP));
    assert_eq!(verdicts, ["allowed", "unknown"]);
}

#[test]
fn of_a_namespace_that_was_not_seen_only_the_name_is_known() {
    let selected = |expression, selector| {
        let binding = format!("matchResources: {{namespaceSelector: {{matchLabels: {{{selector}}}}}}}");
        verdict(&world(&validating(expression, "", &binding), &[]), MAP)
    };
    assert_eq!(selected("false", "team: red"), "unknown");
    assert_eq!(selected("true", "team: red"), "allowed");
    assert_eq!(selected("false", "kubernetes.io/metadata.name: shop"), "denied");
    assert_eq!(selected("false", "kubernetes.io/metadata.name: other, team: red"), "allowed");
    assert_eq!(selected("'team' in namespaceObject.metadata.labels", ""), "unknown");
    assert_eq!(selected("namespaceObject.metadata.name == 'other'", ""), "denied");
}

#[test]
fn nothing_that_was_made_up_denies() {
    let generated = MAP.replace("name: a,", "generateName: web-,");
    let service = "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: NodePort, ports: [{port: 80}]}}";
    let table = [
        ("object.metadata.uid.startsWith('a')", MAP, "unknown"),
        ("object.metadata.creationTimestamp > '2020'", MAP, "unknown"),
        ("has(object.metadata.uid)", MAP, "allowed"),
        ("object.metadata.name.endsWith('a')", &generated, "unknown"),
        ("request.name.startsWith('db-')", &generated, "denied"),
        ("object.spec.clusterIP.startsWith('10.')", service, "unknown"),
        ("object.spec.ports[0].nodePort >= 30000", service, "unknown"),
        ("object.spec.ipFamilies == ['IPv6']", service, "unknown"),
        ("object.spec.priority < 10", &format!("{POD}  priorityClassName: unseen"), "unknown"),
        ("object.spec.clusterIP != 'None'", service, "allowed"),
        ("object.spec.?clusterIP.orValue('') != 'None'", service, "allowed"),
        ("object.?spec.clusterIPs[?0].orValue('') in ['', 'None']", service, "denied"),
        ("object.spec.?clusterIP.orValue('').startsWith('10.')", service, "unknown"),
        ("object.spec.volumes.all(v, v.name.startsWith('kube-api-access-'))", POD, "allowed"),
    ];
    for (expression, object, expected) in table {
        assert_eq!(verdict_of(expression, object), expected, "{expression}");
    }
    let ready = world(&validating("oldObject == null || oldObject.status.readyReplicas > 0", "", ""), &[]);
    let outcome = send(&ready, Some(DEPLOYMENT), DEPLOYMENT, Way::AnyApply, Subresource::None);
    assert_eq!(outcome.verdict().as_str(), "unknown");
}

#[test]
fn an_update_to_the_type_node_port_gets_node_ports() {
    let old = "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: ClusterIP, ports: [{port: 80}]}}";
    let world = world(&validating("object.spec.ports.all(p, !has(p.nodePort))", "", ""), &[]);
    let verdict = |new: &str| send(&world, Some(old), new, Way::AnyApply, Subresource::None).verdict().as_str();
    assert_eq!([verdict(old), verdict(&old.replace("ClusterIP", "NodePort"))], ["allowed", "denied"]);
}

#[test]
fn client_side_apply_brings_an_annotation() {
    let world = world(&validating("!('debug' in object.metadata.annotations)", "", ""), &[]);
    let ways = [Way::AnyApply, Way::ClientSide, Way::ServerSide, Way::Replace];
    assert_eq!(ways.map(|way| send(&world, None, MAP, way, Subresource::None).causes.len()), [0, 0, 1, 1]);
}

#[test]
fn a_pod_is_sent_by_its_controller_under_a_name_that_is_drawn() {
    let of_pods = |expression: &str| {
        let outcome =
            create(&world(&validating(&format!("object.kind != 'Pod' || {expression}"), "", ""), &[]), DEPLOYMENT);
        (outcome.verdict().as_str(), outcome.stalls.len())
    };
    assert_eq!(of_pods("request.userInfo.username.endsWith(':replicaset-controller')"), ("allowed", 0));
    assert_eq!(of_pods("request.userInfo.username == 'ann'"), ("allowed", 1));
    assert_eq!(of_pods("object.metadata.name.startsWith('db-')"), ("allowed", 1));
    assert_eq!(of_pods("object.metadata.name.startsWith('web-5')").1, 0);
    assert_eq!(of_pods("object.metadata.labels['pod-template-hash'].size() < 10").1, 0);
}
