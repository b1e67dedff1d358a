//! Each check of the standard, and each version in which it changed.

use kratchet_core::Verdict;
use kratchet_engine::{Admission, Context, Source, User, World};
use kratchet_syntax::read;

use crate::shorthand::{apply, layer, object, told, world};

fn enforcing(release: &str, level: &str, version: &str) -> World {
    let labels =
        format!("pod-security.kubernetes.io/enforce: {level}, pod-security.kubernetes.io/enforce-version: {version}");
    let (world, namespace) =
        (world(release), object(&format!("{{kind: Namespace, metadata: {{labels: {{{labels}}}}}}}")));
    let context = Context::default().with(layer(&world, &[namespace], Source::default()));
    world.with_context(context)
}

fn breaks(world: &World, rule: &str, pod: &str) -> bool {
    let outcome = apply(world, None, &object(&format!("{{kind: Pod, {pod}}}")));
    assert!(outcome.causes.iter().all(|it| it.plugin == Some("PodSecurity")), "{pod}: {:?}", told(&outcome.causes));
    outcome.causes.iter().any(|cause| cause.rule.id == format!("pod-security-{rule}"))
}

fn in_container(security: &str) -> String {
    format!("spec: {{containers: [{{securityContext: {{{security}}}}}]}}")
}

fn sysctl(name: &str) -> String {
    format!("spec: {{securityContext: {{sysctls: [{{name: {name}, value: '1'}}]}}}}")
}

const WINDOWS: &str = "spec: {os: {name: windows}}";
const UNMASKED: &str = "spec: {hostUsers: false, containers: [{securityContext: {procMount: Unmasked}}]}";
const UNCONFINED: &str = "metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: unconfined}}";
const PROBE: &str = "spec: {containers: [{livenessProbe: {tcpSocket: {port: 80, host: db}}}]}";

#[test]
fn baseline_refuses_what_reaches_the_node() {
    let table = [
        ("privileged", in_container("privileged: true")),
        ("capabilities", in_container("capabilities: {add: [NET_RAW]}")),
        ("apparmor", in_container("appArmorProfile: {type: Unconfined}")),
        (
            "apparmor",
            "metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/main0: unconfined}}".into(),
        ),
        ("selinux", in_container("seLinuxOptions: {user: root}")),
        ("selinux", in_container("seLinuxOptions: {type: spc_t}")),
        ("seccomp", in_container("seccompProfile: {type: Unconfined}")),
        ("sysctls", sysctl("kernel.msgmax")),
        ("proc-mount", UNMASKED.into()),
        ("host-namespaces", "spec: {hostPID: true}".into()),
        ("host-ports", "spec: {initContainers: [{ports: [{containerPort: 80, hostPort: 80}]}]}".into()),
        ("host-probes", "spec: {containers: [{lifecycle: {preStop: {httpGet: {port: 80, host: db}}}}]}".into()),
        ("host-process", "spec: {hostNetwork: true, securityContext: {windowsOptions: {hostProcess: true}}}".into()),
        ("volumes", "spec: {volumes: [{name: a, hostPath: {path: /}}]}".into()),
    ];
    let [privileged, baseline, restricted] =
        ["privileged", "baseline", "restricted"].map(|it| enforcing("1.34", it, "latest"));
    for (rule, pod) in table {
        assert_eq!(
            [&privileged, &baseline, &restricted].map(|it| breaks(it, rule, &pod)),
            [false, true, true],
            "{pod}"
        );
    }
    assert_eq!(apply(&baseline, None, &object("{kind: Pod}")).verdict(), Verdict::Allowed);
}

#[test]
fn restricted_takes_settings_from_the_pod_or_from_each_container() {
    let world = enforcing("1.34", "restricted", "latest");
    let own = "allowPrivilegeEscalation: false, capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}";
    let shared = "runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}";
    let pod = |of_pod: &str, of_container: &str| {
        let spec = format!("securityContext: {{{of_pod}}}, containers: [{{securityContext: {{{of_container}}}}}]");
        told(&apply(&world, None, &object(&format!("{{kind: Pod, spec: {{{spec}}}}}"))).causes)
    };
    assert_eq!(pod(shared, own), [""; 0]);
    assert_eq!(pod("", &format!("{own}, {shared}")), [""; 0]);
    assert_eq!(
        pod("runAsNonRoot: false", &format!("{own}, {shared}")),
        ["PodSecurity pod-security-run-as-non-root spec.securityContext.runAsNonRoot"]
    );
    assert_eq!(pod("", own).len(), 2);
    assert!(breaks(&world, "volumes", "spec: {volumes: [{name: a, nfs: {server: a, path: /}}]}"));
}

#[test]
fn each_version_brings_its_changes() {
    let (tightens, loosens) = ([false, true], [true, false]);
    let table = [
        (8, "restricted", "privilege-escalation", String::new(), tightens),
        (19, "restricted", "seccomp", String::new(), tightens),
        (19, "baseline", "seccomp", in_container("seccompProfile: {type: Unconfined}"), tightens),
        (19, "baseline", "seccomp", UNCONFINED.into(), loosens),
        (22, "restricted", "capabilities", String::new(), tightens),
        (22, "restricted", "capabilities", in_container("capabilities: {drop: [ALL], add: [CHOWN]}"), tightens),
        (23, "restricted", "run-as-user", in_container("runAsUser: 0"), tightens),
        (25, "restricted", "privilege-escalation", WINDOWS.into(), loosens),
        (25, "restricted", "capabilities", WINDOWS.into(), loosens),
        (25, "restricted", "seccomp", WINDOWS.into(), loosens),
        (27, "baseline", "sysctls", sysctl("net.ipv4.ip_local_reserved_ports"), loosens),
        (29, "baseline", "sysctls", sysctl("net.ipv4.tcp_keepalive_time"), loosens),
        (31, "baseline", "selinux", in_container("seLinuxOptions: {type: container_engine_t}"), loosens),
        (32, "baseline", "sysctls", sysctl("net.ipv4.tcp_rmem"), loosens),
        (34, "baseline", "host-probes", PROBE.into(), tightens),
        (35, "baseline", "proc-mount", UNMASKED.into(), loosens),
        (35, "restricted", "proc-mount", UNMASKED.into(), [true, true]),
        (35, "restricted", "run-as-non-root", "spec: {hostUsers: false}".into(), loosens),
        (35, "restricted", "run-as-user", "spec: {hostUsers: false, securityContext: {runAsUser: 0}}".into(), loosens),
        (37, "baseline", "sysctls", sysctl("net.ipv4.tcp_notsent_lowat"), loosens),
    ];
    for (version, level, rule, pod, expected) in table {
        let found = [version - 1, version].map(|it| breaks(&enforcing("1.37", level, &format!("v1.{it}")), rule, &pod));
        assert_eq!(found, expected, "{rule} in v1.{version}");
    }
}

#[test]
fn a_server_knows_no_version_past_its_own() {
    for version in ["latest", "v1.99"] {
        assert_eq!(
            ["1.33", "1.34"].map(|it| breaks(&enforcing(it, "baseline", version), "host-probes", PROBE)),
            [false, true]
        );
    }
}

#[test]
fn the_cluster_has_defaults_and_exemptions() {
    let configuration = "{kind: AdmissionConfiguration, plugins: [{name: PodSecurity, configuration: {
        defaults: {enforce: baseline}, exemptions: {usernames: [root], namespaces: [tools], runtimeClasses: [vm]}}}]}";
    let admission = Admission::default().configure(&read::parse(configuration).unwrap()).unwrap();
    let namespaces = ["{kind: Namespace}", "{kind: Namespace, metadata: {name: tools}}"].map(object);
    let world =
        world("1.34").with_context(Context::default().with(layer(&world("1.34"), &namespaces, Source::default())));
    let verdict = |user: Option<&str>, manifest: &str| {
        let admission = user.into_iter().fold(admission.clone(), |it, name| it.with_user(User::new(name, [])));
        let outcome = apply(&world.clone().with_admission(admission), None, &object(manifest));
        (outcome.verdict(), outcome.stalls.len(), outcome.warnings.len())
    };
    let pod = "{kind: Pod, spec: {hostPID: true}}";
    assert_eq!(verdict(Some("ann"), pod), (Verdict::Denied, 0, 0));
    assert_eq!(verdict(Some("root"), pod), (Verdict::Allowed, 0, 0));
    assert_eq!(verdict(None, pod), (Verdict::Unknown, 0, 0));
    assert_eq!(verdict(None, "{kind: Pod, spec: {hostPID: true, runtimeClassName: vm}}"), (Verdict::Allowed, 0, 0));
    assert_eq!(
        verdict(None, "{kind: Pod, metadata: {namespace: tools}, spec: {hostPID: true}}"),
        (Verdict::Allowed, 0, 0)
    );
    let unseen = "{kind: Pod, metadata: {namespace: unseen}, spec: {hostPID: true}}";
    assert_eq!(verdict(Some("ann"), unseen), (Verdict::Allowed, 0, 1));
    // The controller sends the pods, whoever sends the workload.
    assert_eq!(
        verdict(Some("root"), "{kind: Job, spec: {template: {spec: {hostPID: true}}}}"),
        (Verdict::Allowed, 1, 0)
    );
}

#[test]
fn a_fault_in_the_configuration_has_its_place() {
    let text = "{kind: PodSecurityConfiguration, defaults: {enforce: strict}}";
    let error = Admission::default().configure(&read::parse(text).unwrap()).unwrap_err();
    assert_eq!(error.position.offset(), text.find("enforce"));
    assert!(error.message.contains("privileged, baseline or restricted"), "{error}");
}
