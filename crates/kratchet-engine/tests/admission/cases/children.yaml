snapshot:
  - {kind: Namespace}
  - {kind: Namespace, metadata: {name: strict, labels: {pod-security.kubernetes.io/enforce: baseline}}}
---
case: a Deployment's pods are refused, and its warning becomes a stall
new: {kind: Deployment, metadata: {namespace: strict}, spec: {template: {spec: {hostPID: true}}}}
stalls: [PodSecurity pod-security-host-namespaces spec.template.spec.hostPID]
---
case: a ReplicaSet's
new: {kind: ReplicaSet, spec: {template: {spec: {serviceAccountName: other}}}}
stalls: [ServiceAccount service-account-exists spec.template.spec.serviceAccountName]
---
case: a ReplicationController's
new: {kind: ReplicationController, spec: {template: {spec: {priorityClassName: other}}}}
stalls: [Priority priority-class-exists spec.template.spec.priorityClassName]
---
case: a Job's
new: {kind: Job, spec: {template: {spec: {runtimeClassName: other}}}}
stalls: [RuntimeClass runtime-class-exists spec.template.spec.runtimeClassName]
---
case: a DaemonSet's, for a port that only its pods get
new: {kind: DaemonSet, metadata: {namespace: strict}, spec: {template: {spec: {hostNetwork: true, containers: [{ports: [{containerPort: 80}]}]}}}}
stalls:
  - PodSecurity pod-security-host-namespaces spec.template.spec.hostNetwork
  - PodSecurity pod-security-host-ports spec.template.spec.containers[0].ports[0].hostPort
---
case: a CronJob's Job, for a label that the server does not check in the template
new: {kind: CronJob, spec: {jobTemplate: {metadata: {labels: {team: a b}}}}}
stalls: ["metadata-labels spec.jobTemplate.metadata.labels[team]"]
---
case: a StatefulSet's name of 52 characters
new: {kind: StatefulSet, metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
---
case: and one of 56
new: {kind: StatefulSet, metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
stalls: [metadata-labels metadata.name]
---
case: a StatefulSet's pod spec, which the server did not check yet
release: "1.33"
new: {kind: StatefulSet, spec: {template: {spec: {containers: [{volumeMounts: [{name: data, mountPath: /data}]}]}}}}
stalls: ["stateful-set-doomed-pods spec.template.spec.containers[0].volumeMounts[0].name"]
---
case: a StatefulSet's claim
stored: [{kind: LimitRange, spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 1Gi}}]}}]
new:
  kind: StatefulSet
  spec:
    volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]
    template: {spec: {containers: [{volumeMounts: [{name: data, mountPath: /data}]}]}}
stalls: ["LimitRanger limit-range-bounds spec.volumeClaimTemplates[0].spec.resources.requests[storage]"]
---
case: the claim of an ephemeral volume
stored: [{kind: LimitRange, spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 1Gi}}]}}]
new:
  kind: Deployment
  spec:
    template:
      spec:
        volumes: [{name: a, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}}}]
stalls: ["LimitRanger limit-range-bounds spec.template.spec.volumes[0].ephemeral.volumeClaimTemplate.spec.resources.requests[storage]"]
---
case: a Deployment's ReplicaSet
stored: [{kind: ResourceQuota, spec: {hard: {count/replicasets.apps: 0}}}]
new: {kind: Deployment}
stalls: [ResourceQuota quota-exceeded metadata.name]
---
case: no replicas
new: {kind: Deployment, spec: {replicas: 0, template: {spec: {serviceAccountName: other}}}}
warnings: [ServiceAccount service-account-exists spec.template.spec.serviceAccountName]
---
case: suspended
new: {kind: CronJob, spec: {suspend: true, jobTemplate: {spec: {template: {spec: {serviceAccountName: other}}}}}}
warnings: [ServiceAccount service-account-exists spec.jobTemplate.spec.template.spec.serviceAccountName]
---
case: resumed
old: {kind: Job, spec: {suspend: true, template: {spec: {serviceAccountName: other}}}}
new: {kind: Job, spec: {suspend: false, template: {spec: {serviceAccountName: other}}}}
stalls: [ServiceAccount service-account-exists spec.template.spec.serviceAccountName]
---
case: an update that makes no pod
old: {kind: Deployment, spec: {replicas: 3, template: {spec: {serviceAccountName: other}}}}
new: {kind: Deployment, spec: {replicas: 2, template: {spec: {serviceAccountName: other}}}}
warnings: [ServiceAccount service-account-exists spec.template.spec.serviceAccountName]
---
case: one that scales up
old: {kind: Deployment, spec: {replicas: 2, template: {spec: {serviceAccountName: other}}}}
new: {kind: Deployment, spec: {replicas: 3, template: {spec: {serviceAccountName: other}}}}
stalls: [ServiceAccount service-account-exists spec.template.spec.serviceAccountName]
---
case: one that rolls out
old: {kind: DaemonSet}
new: {kind: DaemonSet, spec: {template: {spec: {serviceAccountName: other}}}}
stalls: [ServiceAccount service-account-exists spec.template.spec.serviceAccountName]
---
case: one that waits for pods to be deleted
old: {kind: StatefulSet, spec: {updateStrategy: {type: OnDelete}}}
new: {kind: StatefulSet, spec: {updateStrategy: {type: OnDelete}, template: {spec: {serviceAccountName: other}}}}
warnings: [ServiceAccount service-account-exists spec.template.spec.serviceAccountName]
---
case: a Job that has ended makes no pod
old: {kind: Job, metadata: {resourceVersion: "1"}, spec: {manualSelector: true, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {serviceAccountName: other}}}, status: {conditions: [{type: Complete, status: "True"}]}}
new: {kind: Job, spec: {manualSelector: true, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {serviceAccountName: other}}}}
---
case: a projected token where no plugin fills in the account
disable: [ServiceAccount]
new: {kind: Job, spec: {template: {spec: {volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: a}}]}}]}}}}
stalls: ["pod spec.template.spec.volumes[0].projected.sources[0].serviceAccountToken"]
---
case: a Job is returned with the labels that its pods get
new: {kind: Job}
admitted: {metadata: {labels: {job-name: web}}, spec: {manualSelector: false}}
---
case: a DaemonSet counts its templates
old: {kind: DaemonSet}
new: {kind: DaemonSet, spec: {template: {spec: {hostname: a}}}}
admitted: {metadata: {annotations: {deprecated.daemonset.template.generation: "2"}}}
