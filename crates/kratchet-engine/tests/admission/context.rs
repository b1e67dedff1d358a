//! Layers, disputes, settings, and what is not run.

use kratchet_core::Verdict;
use kratchet_engine::{Admission, Context, Coverage, Layer, Source};
use kratchet_syntax::{Value, read};

use crate::shorthand::{apply, layer, object, told, world};

fn namespace(level: &str) -> Value {
    object(&format!("{{kind: Namespace, metadata: {{labels: {{pod-security.kubernetes.io/enforce: {level}}}}}}}"))
}

const ON_NODE: &str = "{kind: Pod, spec: {hostPID: true}}";

#[test]
fn the_upper_layer_counts() {
    let world = world("1.34");
    let verdict = |levels: [&str; 2]| {
        let layers = levels.map(|level| layer(&world, &[namespace(level)], Source::default()));
        let context = layers.into_iter().fold(Context::default(), |context, layer| context.with(layer));
        apply(&world.clone().with_context(context), None, &object(ON_NODE)).verdict()
    };
    assert_eq!(verdict(["privileged", "baseline"]), Verdict::Denied);
    assert_eq!(verdict(["baseline", "privileged"]), Verdict::Allowed);
}

#[test]
fn a_disputed_object_only_warns_whichever_way_it_bears() {
    let world = world("1.34");
    let judge = |agreed: &[Value], disputed: Value, new: &str| {
        let disputed = layer(&world, &[disputed], Source { is_disputed: true, ..Source::default() });
        let context = Context::default().with(layer(&world, agreed, Source::default())).with(disputed);
        let outcome = apply(&world.clone().with_context(context), None, &object(new));
        [outcome.causes, outcome.stalls, outcome.warnings].map(|findings| findings.len())
    };
    assert_eq!(judge(&[], namespace("baseline"), ON_NODE), [0, 0, 1]);
    assert_eq!(judge(&[], namespace("baseline"), "{kind: Job, spec: {template: {spec: {hostPID: true}}}}"), [0, 0, 1]);

    let quota = [object("{kind: ResourceQuota, spec: {hard: {limits.cpu: 4}}}")];
    let range = object("{kind: LimitRange, spec: {limits: [{type: Container, default: {cpu: 1}}]}}");
    assert_eq!(judge(&quota, range, "{kind: Pod}"), [0, 0, 1]);
    assert_eq!(judge(&quota, namespace("privileged"), "{kind: Pod}"), [1, 0, 0]);
}

#[test]
fn a_kind_that_could_not_be_listed_stays_open() {
    let mut snapshot = layer(&world("1.34"), &[namespace("privileged")], Source::default());
    snapshot.cover(Coverage::AllBut(vec![("scheduling.k8s.io".into(), "PriorityClass".into())]));
    let world = world("1.34").with_context(Context::default().with(snapshot));
    let verdict = |field| apply(&world, None, &object(&format!("{{kind: Pod, spec: {{{field}: other}}}}"))).verdict();
    assert_eq!(["priorityClassName", "runtimeClassName"].map(verdict), [Verdict::Allowed, Verdict::Denied]);
}

#[test]
fn a_malformed_object_is_an_error_with_its_place_and_the_rest_counts() {
    let (world, mut layer) = (world("1.34"), Layer::default());
    let text = "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: many}}}";
    for is_stored in [false, true] {
        let error =
            layer.add(&world, &read::parse(text).unwrap(), Source { is_stored, ..Source::default() }).unwrap_err();
        assert_eq!(error.position.offset(), text.find("pods"), "{error}");
    }
    assert!(layer.add(&world, &read::parse("[1]").unwrap(), Source::default()).is_err());
    layer.add(&world, &namespace("baseline"), Source::default()).unwrap();
    let outcome = apply(&world.with_context(Context::default().with(layer)), None, &object(ON_NODE));
    assert_eq!(told(&outcome.causes), ["PodSecurity pod-security-host-namespaces spec.hostPID"]);
}

#[test]
fn plugins_go_by_the_names_of_the_server() {
    assert!(Admission::default().disable("NodeRestriction").is_ok());
    let misspelled = Admission::default().disable("LimitRange").unwrap_err();
    assert!(misspelled.to_string().ends_with("did you mean \"LimitRanger\"?"), "{misspelled}");
    assert!(Admission::default().disable("Priority").unwrap().enable("Priority").is_err());
}

#[test]
fn says_what_it_does_not_run() {
    let objects = [
        "{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: labels}}",
        "{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: K8sRequiredLabels, metadata: {name: owner}}",
        "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: hooks},
          webhooks: [{name: pods.example.com, rules: [{apiGroups: [''], resources: [pods]}]},
                     {name: capi.example.com, rules: [{apiGroups: [bootstrap.cluster.x-k8s.io], resources: [kubeadmconfigs]}]}]}",
    ];
    let world = world("1.34").with_packs([kratchet_engine::Pack::named("cluster-api").unwrap()]);
    let mut layer = Layer::default();
    for text in objects {
        layer.add(&world, &read::parse(text).unwrap(), Source { is_stored: true, ..Source::default() }).unwrap();
    }
    let admission = Admission::default().enable("AlwaysPullImages").unwrap().enable("Priority").unwrap();
    let not_run = world.with_context(Context::default().with(layer)).with_admission(admission).not_run();
    assert_eq!(not_run.webhooks, ["pods.example.com of ValidatingWebhookConfiguration hooks"]);
    assert_eq!([not_run.kyverno_policies.len(), not_run.gatekeeper_constraints.len()], [1, 1]);
    assert_eq!(not_run.plugins, ["AlwaysPullImages"]);
}

#[test]
fn the_admitted_object_shows_no_secret() {
    let world = world("1.34").with_admission(Admission::default().returning_objects());
    let annotation = "kubectl.kubernetes.io/last-applied-configuration: hunter2";
    let secret =
        object(&format!("{{kind: Secret, metadata: {{annotations: {{{annotation}}}}}, stringData: {{key: hunter2}}}}"));
    let admitted = apply(&world, None, &secret).admitted.unwrap().to_string();
    assert!(
        admitted.contains("\"key\"") && !admitted.contains("hunter2") && !admitted.contains("aHVudGVyMg"),
        "{admitted}"
    );
}

#[test]
fn a_stall_is_at_the_line_of_the_template() {
    let text = "{kind: CronJob, spec: {jobTemplate: {spec: {template: {spec: {containers: [{image: ' app'}]}}}}}}";
    let stalls = apply(&world("1.34"), None, &object(text)).stalls;
    assert_eq!(stalls.iter().map(|stall| stall.position.offset()).collect::<Vec<_>>(), [text.find("image")]);
}

#[test]
fn a_made_up_name_is_no_ground_for_a_stall() {
    let stalls = |expression: &str| {
        let rules = "resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]";
        let policy =
            format!("spec: {{matchConstraints: {{{rules}}}, validations: [{{expression: \"{expression}\"}}]}}");
        let objects = [
            object(&format!("{{kind: ValidatingAdmissionPolicy, {policy}}}")),
            object("{kind: ValidatingAdmissionPolicyBinding, spec: {policyName: web, validationActions: [Deny]}}"),
        ];
        let context = Context::default().with(layer(&world("1.34"), &objects, Source::default()));
        apply(&world("1.34").with_context(context), None, &object("{kind: Deployment}")).stalls.len()
    };
    assert_eq!(stalls("!object.metadata.labels['pod-template-hash'].matches('[0-9]')"), 0);
    assert_eq!(stalls("!('pod-template-hash' in object.metadata.labels)"), 1);
}
