use super::*;

/// The warnings on a policy for these resources.
fn warnings(group: &str, resources: &str, expression: &str, spec: &str) -> Vec<String> {
    let rule = format!("{{apiGroups: ['{group}'], apiVersions: [v1], operations: [CREATE], resources: [{resources}]}}");
    let [policy, _] = validating(expression, &format!("matchConstraints: {{resourceRules: [{rule}]}}, {spec}"), "");
    let outcome = create(&bare("1.34"), &policy.to_string());
    assert_eq!(outcome.verdict().as_str(), "allowed");
    outcome.warnings.into_iter().map(|it| format!("{} {}", it.field, it.message)).collect()
}

#[test]
fn a_warning_names_the_kinds_that_an_expression_does_not_fit() {
    let expected =
        "spec.validations[0].expression does not fit the type of DaemonSet, at 1:13: there is no field `replicas`";
    let found = warnings("apps", "deployments, daemonsets", "object.spec.replicas < 5", "");
    assert!(matches!(found.as_slice(), [only] if only.starts_with(expected)), "{found:?}");
}

#[test]
fn objects_parameters_and_variables_have_their_types() {
    let table = [
        ("apps", "deployments", "object.spec.replicas < 5 && oldObject.metadata.namespace != ''", "", 0),
        ("apps", "deployments", "object.spec.replicas == 'five'", "", 1),
        ("apps", "'*'", "object.spec.replicas == 'five'", "", 0),
        ("", "pods", "params.data.most == 1", "paramKind: {apiVersion: v1, kind: ConfigMap}", 1),
        ("", "pods", "variables.name > 1", "variables: [{name: name, expression: object.metadata.name}]", 1),
        ("", "pods", "object.spec.containers.all(c, has(c.resources.limits))", "", 1),
        ("example.com", "widgets", "object.spec.size > 1 && 'a' in object.metadata.labels", "", 0),
        ("example.com", "widgets", "object.spec.colour == 'red'", "", 1),
    ];
    for (group, resources, expression, spec, expected) in table {
        assert_eq!(warnings(group, resources, expression, spec).len(), expected, "{expression}");
    }
}
