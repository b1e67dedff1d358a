use super::*;

const AUTOSCALER: &str = "{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 3, targetCPUUtilizationPercentage: 50}}";
const ROLE: &str = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: a}}";

fn rule(from: &str, to: &str) -> String {
    format!("[{}]", EVERYTHING.replace(from, to))
}

fn constrained(expression: &str, constraints: &str) -> World {
    world(&validating(expression, &format!("matchConstraints: {{{constraints}}}"), ""), &[NAMESPACE])
}

#[test]
fn rules_and_selectors_pick_the_requests() {
    let rules = |to: &str| format!("resourceRules: {}", rule("resources: ['*']", to));
    let table = [
        (rules("resources: [configmaps]"), "map"),
        (rules("resources: ['configmaps/*', namespaces]"), "map namespace"),
        (rules("resources: ['*/status']"), ""),
        (rules("resources: ['*'], scope: Cluster"), "namespace role"),
        (rules("resources: ['*'], resourceNames: [a]"), "map role"),
        (format!("resourceRules: {}", rule("CREATE, ", "")), ""),
        (format!("excludeResourceRules: {}", rule("apiGroups: ['*']", "apiGroups: ['']")), "role"),
        ("objectSelector: {matchLabels: {app: a}}".into(), "map"),
        ("namespaceSelector: {matchLabels: {team: red}}".into(), "map namespace role"),
        ("namespaceSelector: {matchLabels: {team: blue}}".into(), "role"),
    ];
    for (constraints, expected) in table {
        let world = constrained("false", &constraints);
        let objects = [("map", MAP), ("namespace", NAMESPACE), ("role", ROLE)];
        let denied = objects.iter().filter(|(_, object)| verdict(&world, object) == "denied");
        assert_eq!(denied.map(|it| it.0).collect::<Vec<_>>().join(" "), expected, "{constraints}");
    }
}

#[test]
fn an_update_cannot_drop_the_label_that_selects_it() {
    let world = constrained("false", "objectSelector: {matchLabels: {app: a}}");
    let outcome = send(&world, Some(MAP), &MAP.replace("app: a", "app: b"), Way::Replace, Subresource::None);
    assert_eq!(outcome.causes.len(), 1);
}

#[test]
fn an_equivalent_version_is_converted() {
    let only =
        |version: &str| format!("resourceRules: {}", rule("apiVersions: ['*']", &format!("apiVersions: [{version}]")));
    let half = "object.spec.metrics[0].resource.target.averageUtilization != 50 || request.requestKind.version != 'v1'";
    let outcome = create(&constrained(half, &only("v2")), AUTOSCALER);
    assert_eq!(outcome.causes[0].rule.id, "policy-validation");
    assert_eq!(verdict(&constrained(half, &(only("v2") + ", matchPolicy: Exact")), AUTOSCALER), "allowed");
    assert_eq!(verdict(&constrained("object.apiVersion != 'example.com/v1'", &only("v1")), WIDGET), "denied");
}

#[test]
fn a_write_to_scale_is_seen_as_a_scale() {
    let rules = |resource| format!("resourceRules: {}", rule("resources: ['*']", resource));
    let at_most_three = "object.kind != 'Scale' || object.spec.replicas <= oldObject.spec.replicas + 2";
    let scale = |resource, count: &str| {
        let (world, new) = (constrained(at_most_three, &rules(resource)), DEPLOYMENT.replace("replicas: 1", count));
        send(&world, Some(DEPLOYMENT), &new, Way::Replace, Subresource::Scale).verdict().as_str()
    };
    assert_eq!(scale("resources: [deployments/scale]", "replicas: 3"), "allowed");
    assert_eq!(scale("resources: [deployments/scale]", "replicas: 4"), "denied");
    assert_eq!(scale("resources: [deployments]", "replicas: 4"), "allowed");
}

#[test]
fn policies_and_reviews_are_exempt() {
    let policy = validating("false", "", "");
    let review = "{apiVersion: authentication.k8s.io/v1, kind: TokenReview, spec: {token: a}}";
    for object in [policy[0].to_string(), policy[1].to_string(), review.into()] {
        assert_eq!(verdict(&world(&policy, &[]), &object), "allowed", "{object}");
    }
}

#[test]
fn the_first_versions_of_policies_run_behind_their_gate() {
    let mut cluster = Cluster::new("1.26".parse().unwrap());
    cluster.gates.push(("ValidatingAdmissionPolicy".into(), true));
    let mut policy = validating("false", "", "");
    policy.iter_mut().for_each(|it| it.set("apiVersion", "admissionregistration.k8s.io/v1alpha1"));
    policy[1].child("spec").remove("validationActions");
    let mut world = holding(World::new(cluster), &policy, &[], Coverage::Nothing);
    assert_eq!(verdict(&world, MAP), "denied");
    world.cluster.gates[0].1 = false;
    assert_eq!(verdict(&world, MAP), "allowed");
}
