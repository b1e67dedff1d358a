snapshot:
  - {kind: Namespace}
  - {kind: Namespace, metadata: {name: strict, labels: {pod-security.kubernetes.io/enforce: baseline}}}
  - {kind: Namespace, metadata: {name: lax, labels: {pod-security.kubernetes.io/warn: baseline}}}
  - {kind: Namespace, metadata: {name: devices, labels: {resource.kubernetes.io/admin-access: "true"}}}
---
case: a namespace that the cluster lacks
new: {kind: ConfigMap, metadata: {namespace: other}}
causes: [NamespaceLifecycle namespace-lifecycle metadata.namespace]
---
case: a namespace that is not seen may exist
open: true
new: {kind: ConfigMap, metadata: {namespace: other}}
---
case: Kubernetes has its own namespaces
new: {kind: ConfigMap, metadata: {namespace: kube-system}}
---
case: a plugin that is off says nothing
disable: [NamespaceLifecycle]
new: {kind: ConfigMap, metadata: {namespace: other}}
---
case: nothing is created in a namespace that is being deleted
stored: [{kind: Namespace, metadata: {name: gone}, status: {phase: Terminating}}]
new: {kind: ConfigMap, metadata: {namespace: gone}}
causes: [NamespaceLifecycle namespace-lifecycle metadata.namespace]
---
case: but what is there can be changed
stored: [{kind: Namespace, metadata: {name: gone}, status: {phase: Terminating}}]
old: {kind: ConfigMap, metadata: {namespace: gone}}
new: {kind: ConfigMap, metadata: {namespace: gone}, data: {a: b}}
---
case: a level and a version that do not exist
new: {kind: Namespace, metadata: {name: new, labels: {pod-security.kubernetes.io/audit: strict, pod-security.kubernetes.io/warn-version: v1.030}}}
causes:
  - PodSecurity pod-security-labels metadata.labels[pod-security.kubernetes.io/audit]
  - PodSecurity pod-security-labels metadata.labels[pod-security.kubernetes.io/warn-version]
---
case: a malformed label that stays as it is
old: {kind: Namespace, metadata: {resourceVersion: "1", labels: {pod-security.kubernetes.io/audit: strict}}}
new: {kind: Namespace, metadata: {labels: {pod-security.kubernetes.io/audit: strict, team: red}}}
---
case: a pod is warned
new: {kind: Pod, metadata: {namespace: lax}, spec: {hostIPC: true}}
warnings: [PodSecurity pod-security-host-namespaces spec.hostIPC]
---
case: a workload is warned
new: {kind: DaemonSet, metadata: {namespace: lax}, spec: {template: {spec: {hostIPC: true}}}}
warnings: [PodSecurity pod-security-host-namespaces spec.template.spec.hostIPC]
---
case: what is enforced is warned of
new: {kind: PodTemplate, metadata: {namespace: strict}, template: {spec: {hostIPC: true, containers: [{name: a, image: a}]}}}
warnings: [PodSecurity pod-security-host-namespaces template.spec.hostIPC]
---
case: but not in 1.25
release: "1.25"
new: {kind: PodTemplate, metadata: {namespace: strict}, template: {spec: {hostIPC: true, containers: [{name: a, image: a}]}}}
---
case: a running pod can be labelled
old: {kind: Pod, metadata: {namespace: strict}, spec: {hostIPC: true}}
new: {kind: Pod, metadata: {namespace: strict, labels: {a: b}}, spec: {hostIPC: true}}
---
case: but gets no other image
old: {kind: Pod, metadata: {namespace: strict}, spec: {hostIPC: true}}
new: {kind: Pod, metadata: {namespace: strict}, spec: {hostIPC: true, containers: [{image: other}]}}
causes: [PodSecurity pod-security-host-namespaces spec.hostIPC]
---
case: admin access without the label
new: {kind: ResourceClaimTemplate, spec: {spec: {devices: {requests: [{name: a, exactly: {deviceClassName: gpu, adminAccess: true}}]}}}}
causes: ["dra-admin-access-granted spec.spec.devices.requests[0].exactly.adminAccess"]
---
case: admin access with the label
new: {kind: ResourceClaim, metadata: {namespace: devices}, spec: {devices: {requests: [{name: a, exactly: {deviceClassName: gpu, adminAccess: true}}]}}}
---
case: admin access in a namespace that is not seen
open: true
new: {kind: ResourceClaim, metadata: {namespace: other}, spec: {devices: {requests: [{name: a, exactly: {deviceClassName: gpu, adminAccess: true}}]}}}
warnings: ["dra-admin-access spec.devices.requests[0].exactly.adminAccess"]
---
case: a new node is tainted
new: {kind: Node, spec: {taints: [{key: gpu, effect: NoSchedule}]}}
admitted: {spec: {taints: [{key: gpu}, {key: node.kubernetes.io/not-ready, effect: NoSchedule}]}}
