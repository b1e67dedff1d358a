use std::sync::Arc;

use kratchet_engine::{Definitions, Way};

use crate::{WAYS, brief, judge, patched, world, yaml};

const SERVICE: &str =
    "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {selector: {a: b}, ports: [{port: 80}]}}";
const CLAIM: &str = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a},
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}";
const POD: &str = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}]}}";
const JOB: &str = "{apiVersion: batch/v1, kind: Job, metadata: {name: a},
    spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}";
const APPLIES: &[Way] = &[Way::AnyApply, Way::ClientSide, Way::ServerSide];

/// Each row has a patch that makes the old manifest, one that makes the new one from that, and the answer.
#[track_caller]
fn expect(base: &str, ways: &[Way], rows: &[(&str, &str, &str)]) {
    for (before, after, answer) in rows {
        let old = patched(&yaml(base), before);
        for way in ways {
            let outcome = judge(&world(), *way, Some(&old), &patched(&old, after));
            assert_eq!(brief(&outcome), *answer, "{way:?} of {after} over {before}: {:?}", outcome.causes);
        }
    }
}

#[test]
fn a_service_may_pin_what_the_cluster_chose() {
    let local = "{spec: {type: LoadBalancer, externalTrafficPolicy: Local}}";
    let to_cluster_ip = "{spec: {type: ClusterIP, ports: [{port: 80, nodePort: 30080}]}}";
    expect(
        SERVICE,
        &WAYS,
        &[
            ("{}", "{}", "allowed"),
            ("{}", "{spec: {clusterIP: 10.96.0.50}}", "allowed spec.clusterIP?"),
            ("{}", "{spec: {clusterIP: 10.96.0.50, clusterIPs: [10.96.0.50]}}", "allowed spec.clusterIP?"),
            ("{}", "{spec: {ipFamilies: [IPv6]}}", "allowed spec.ipFamilies?"),
            ("{}", "{spec: {clusterIP: 'fd00::1'}}", "allowed spec.clusterIP? spec.ipFamilies?"),
            (local, "{spec: {healthCheckNodePort: 30100}}", "allowed spec.healthCheckNodePort?"),
            ("{spec: {type: NodePort}}", to_cluster_ip, "allowed spec.ports?"),
            ("{spec: {type: NodePort}}", "{spec: {ports: [{port: 80, nodePort: 30080}]}}", "allowed"),
        ],
    );
}

#[test]
fn a_service_is_denied_whatever_the_cluster_chose() {
    let pinned = "{spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30100}}";
    expect(
        SERVICE,
        &WAYS,
        &[
            ("{}", "{spec: {clusterIP: None}}", "denied"),
            ("{spec: {clusterIP: None}}", "{spec: {clusterIP: 10.96.0.50}}", "denied"),
            ("{spec: {clusterIP: 10.96.0.50}}", "{spec: {clusterIP: 10.96.0.51}}", "denied"),
            ("{spec: {ipFamilies: [IPv4]}}", "{spec: {ipFamilies: [IPv6]}}", "denied"),
            (pinned, "{spec: {healthCheckNodePort: 30101}}", "denied"),
            ("{}", "{spec: {clusterIP: 10.96.0.50, sessionAffinity: Sticky}}", "denied spec.clusterIP?"),
        ],
    );
}

#[test]
fn a_claim_may_be_bound_and_have_a_default_class() {
    let grown = "{spec: {resources: {requests: {storage: 3Gi}}}}";
    expect(
        CLAIM,
        APPLIES,
        &[
            ("{}", "{}", "allowed"),
            ("{}", grown, "allowed spec.resources?"),
            ("{}", "{spec: {resources: {requests: {storage: 1Gi}}}}", "denied"),
            ("{}", "{spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 3Gi}}}}", "denied"),
            ("{}", "{spec: {storageClassName: fast}}", "allowed spec.storageClassName?"),
            ("{spec: {storageClassName: slow}}", "{spec: {storageClassName: fast}}", "denied"),
            ("{}", "{spec: {volumeName: a}}", "allowed spec.volumeName?"),
        ],
    );
    // A bound claim has a volume, which a PUT has to name.
    expect(
        CLAIM,
        &[Way::Replace],
        &[
            ("{}", "{}", "allowed spec.storageClassName? spec.volumeName?"),
            ("{}", grown, "denied"),
            ("{spec: {volumeName: a}}", grown, "allowed spec.resources?"),
        ],
    );
}

#[test]
fn a_pod_may_spell_out_what_it_was_given() {
    let resources =
        |amount| format!("{{spec: {{containers: [{{name: a, image: a, resources: {{limits: {{cpu: {amount}}}}}}}]}}}}");
    let token =
        "{spec: {volumes: [{name: kube-api-access-a, projected: {sources: [{serviceAccountToken: {path: t}}]}}],
        containers: [{name: a, image: a, volumeMounts: [{name: kube-api-access-a, mountPath: /t}]}]}}";
    expect(
        POD,
        APPLIES,
        &[
            ("{}", "{spec: {nodeName: a}}", "allowed spec.nodeName?"),
            ("{spec: {nodeName: a}}", "{spec: {nodeName: b}}", "denied"),
            ("{}", "{spec: {serviceAccountName: builder}}", "denied"),
            ("{}", "{spec: {nodeSelector: {a: b}}}", "denied"),
            ("{spec: {serviceAccountName: a}}", token, "allowed spec.volumes?"),
            ("{}", &resources("0.5"), "allowed spec.containers?"),
            (&resources("1"), &resources("2"), "denied"),
        ],
    );
    // A pod that names no account was given one, which a PUT of its manifest would take away.
    let with_account = "{spec: {serviceAccountName: a}}";
    expect(POD, &[Way::Replace], &[(with_account, "{}", "allowed spec.nodeName?"), ("{}", "{}", "denied")]);
}

#[test]
fn a_job_may_pin_its_uid_and_may_have_run() {
    let pinned =
        "{spec: {selector: {matchLabels: {batch.kubernetes.io/controller-uid: u}}, template: {metadata: {labels:
        {batch.kubernetes.io/controller-uid: u, controller-uid: u, batch.kubernetes.io/job-name: a, job-name: a}}}}}";
    let moved = "{spec: {template: {spec: {nodeSelector: {a: b}}}}}";
    expect(JOB, &WAYS, &[("{}", pinned, "allowed spec.selector?"), ("{}", moved, "denied")]);
    expect(JOB, APPLIES, &[("{spec: {suspend: true}}", moved, "allowed spec.template?")]);
}

#[test]
fn any_object_may_pin_its_uid_and_leave_out_its_namespace() {
    expect(
        SERVICE,
        &WAYS,
        &[
            ("{}", "{metadata: {uid: u}}", "allowed metadata.uid?"),
            ("{}", "{metadata: {namespace: shop}}", "allowed"),
            ("{metadata: {namespace: shop}}", "{metadata: {namespace: null}}", "allowed"),
            ("{metadata: {namespace: shop}}", "{metadata: {namespace: bank}}", "denied"),
            ("{metadata: {name: null, generateName: a-}}", "{metadata: {name: a-bcdfg}}", "allowed metadata.name?"),
            ("{metadata: {resourceVersion: '1', uid: u}}", "{metadata: {uid: v}}", "denied"),
        ],
    );
}

const CRD: &str =
    "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: as.example.com},
    spec: {group: example.com, scope: Namespaced, names: {plural: as, kind: A}, versions: [
      {name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object,
        x-kubernetes-validations: [{rule: 'self.size == oldSelf.size || has(oldSelf.status)'}, {rule: 'self.size < 9'}],
        properties: {size: {type: integer}, status: {type: object}}}}},
      {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}]}}";

#[test]
fn a_rule_may_read_a_status_that_the_manifest_lacks() {
    let mut definitions = Definitions::default();
    definitions.install(&yaml(CRD), "crd.yaml").unwrap();
    let world = world().with_definitions(Arc::new(definitions));
    let old = yaml("{apiVersion: example.com/v1, kind: A, metadata: {name: a}, size: 1}");
    let verdict = |old, patch| judge(&world, Way::AnyApply, Some(old), &patched(old, patch)).verdict().as_str();
    assert_eq!(verdict(&old, "{size: 2, metadata: {namespace: shop}}"), "allowed");
    assert_eq!(verdict(&old, "{size: 9}"), "denied");
    assert_eq!(verdict(&patched(&old, "{metadata: {resourceVersion: '1'}}"), "{size: 2}"), "denied");
}

#[test]
fn a_dropped_version_of_a_crd_may_have_been_stored() {
    let (old, mut new) = (yaml(CRD), yaml(CRD));
    new.child("spec").get_mut("versions").unwrap().as_list_mut().unwrap().pop();
    assert_eq!(brief(&judge(&world(), Way::AnyApply, Some(&old), &new)), "allowed spec.versions?");
}
