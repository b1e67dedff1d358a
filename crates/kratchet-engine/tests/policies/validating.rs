use super::*;

#[test]
fn a_denial_names_policy_and_binding_and_leads_to_the_line() {
    let spec = "variables: [{name: foreign, expression: \"object.spec.containers.filter(c, !c.image.contains('/'))\"}],
        validations: [{expression: 'variables.foreign == []', reason: Forbidden, message: unused,
                       messageExpression: \"variables.foreign[0].name + ' needs a registry'\"}]";
    let outcome = create(&world(&bound("Validating", "images", spec, ""), &[]), POD);
    let [cause] = outcome.causes.as_slice() else { panic!("{outcome:?}") };
    assert_eq!(cause.message, r#"is denied by the policy "images" with the binding "images": b needs a registry"#);
    assert_eq!((cause.plugin, cause.reason.as_str()), (Some("ValidatingAdmissionPolicy"), "FieldValueForbidden"));
    assert_eq!((cause.field.as_str(), cause.position.offset()), ("spec.containers[1].image", POD.find("image: b")));
}

#[test]
fn an_object_is_seen_as_the_server_serializes_it() {
    let truths = [
        "!has(object.spec.hostNetwork) && object.spec.containers[1].resources == {}",
        "object.spec.containers[0].resources.requests.cpu == '500m'",
        "object.spec.containers != 'a' && !(1 in object.metadata) && !has(oldObject.spec)",
        "request.namespace == 'shop' && request.operation == 'CREATE' && !has(request.subResource)",
        "request.resource.resource == 'pods' && namespaceObject.metadata.labels.team == 'red'",
        "namespaceObject.status.phase == 'Active'",
    ];
    for expression in truths {
        assert_eq!(verdict_of(expression, POD), "allowed", "{expression}");
    }
    assert_eq!(verdict_of("!has(object.spec.containers.name)", POD), "denied");
    let has_time =
        validating("has(object.spec.template.metadata.creationTimestamp) && request.namespace != ''", "", "");
    let on = |release| verdict(&holding(bare(release), &has_time, &[], Coverage::Nothing), DEPLOYMENT);
    assert_eq!([on("1.30"), on("1.33"), on("1.34")], ["allowed", "allowed", "denied"]);
}

#[test]
fn an_update_is_seen_with_its_next_generation() {
    let world = world(&validating("object.metadata.generation == oldObject.metadata.generation", "", ""), &[]);
    let stored = DEPLOYMENT.replace("name: web,", "name: web, resourceVersion: '7', generation: 2,");
    let after = |new: &str| send(&world, Some(&stored), new, Way::Replace, Subresource::None).causes.len();
    assert_eq!([after(&stored), after(&stored.replace("replicas: 1", "replicas: 2"))], [0, 1]);
}

#[test]
fn actions_and_failure_policies_decide_what_is_heard() {
    let broken_condition = "matchConditions: [{name: a, expression: 'object.x == 1'}]";
    let broken_annotation = "auditAnnotations: [{key: a, valueExpression: 'string(object.x)'}]";
    let table = [
        ("false", "", "Warn", (0, 1)),
        ("false", "", "Audit", (0, 0)),
        ("false", "failurePolicy: Ignore", "Deny", (1, 0)),
        ("object.x == 1", "", "Deny", (1, 0)),
        ("object.x == 1", "", "Warn", (0, 1)),
        ("object.x == 1", "failurePolicy: Ignore", "Deny", (0, 0)),
        ("true", broken_condition, "Deny", (1, 0)),
        ("false", &broken_condition.replace("}]", "}, {name: b, expression: 'false'}]"), "Deny", (0, 0)),
        ("false", "matchConditions: [{name: a, expression: 'namespaceObject != null'}]", "Deny", (0, 0)),
        ("true", broken_annotation, "Audit", (1, 0)),
        ("true", "variables: [{name: unread, expression: object.x}]", "Deny", (0, 0)),
    ];
    for (expression, spec, action, expected) in table {
        let policy = validating(expression, spec, &format!("validationActions: [{action}]"));
        let outcome = create(&world(&policy, &[NAMESPACE]), MAP);
        assert_eq!((outcome.causes.len(), outcome.warnings.len()), expected, "{expression}; {spec}; {action}");
    }
}

#[test]
fn an_expression_that_costs_too_much_is_a_failure() {
    let nested =
        |depth| (0..depth).fold("true".to_owned(), |body, at| format!("[0,1,2,3,4,5,6,7,8,9].all(x{at}, {body})"));
    assert_eq!([verdict_of(&nested(4), MAP), verdict_of(&nested(6), MAP)], ["allowed", "denied"]);
}

#[test]
fn no_finding_shows_a_value_of_a_secret() {
    const SECRET: &str = "{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: shop}, data: {key: aHVudGVy}}";
    let spec = |of: &str| {
        format!(
            "paramKind: {{apiVersion: v1, kind: Secret}}, variables: [{{name: v, expression: {of}.data.key}}],
             validations: [{{expression: 'false', messageExpression: string(variables.v)}},
                           {{expression: 'false', messageExpression: \"'%s'.format([{of}.data])\"}},
                           {{expression: 'object.metadata[variables.v] == 1'}}]"
        )
    };
    for (of, new) in [("object", SECRET), ("params", MAP)] {
        let policy = bound("Validating", "p", &spec(of), "paramRef: {name: s, parameterNotFoundAction: Deny}");
        let causes = create(&world(&policy, &[SECRET]), new).causes;
        assert!(causes.len() >= 2 && !format!("{causes:?}").contains("aHVudGVy"), "{causes:?}");
    }
}

#[test]
fn a_malformed_policy_in_a_snapshot_is_an_error_at_its_expression() {
    let [policy, _] = validating("object.spec.(", "", "");
    let source = Source { is_stored: true, ..Source::default() };
    let error = Layer::default().add(&bare("1.34"), &policy, source).unwrap_err();
    assert_eq!(error.position, policy.get("spec").get("validations").items()[0].get("expression").position);

    let [newest, _] = validating("[1].reverse() == [1]", "", "");
    assert_eq!(Layer::default().add(&bare("1.34"), &newest, source), Ok(()));
}
