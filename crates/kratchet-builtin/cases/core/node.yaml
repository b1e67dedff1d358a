apiVersion: v1
kind: Node
metadata: {name: worker-1}
---
case: a plain Node
causes: []
---
case: taints are malformed and repeated
new: {spec: {taints: [{key: a, effect: NoSchedule}, {key: a, value: "x y", effect: NoSchedule}, {key: "-"}]}}
causes:
  - Invalid metadata.taints[1].value
  - Duplicate metadata.taints[1]
  - Invalid metadata.taints[2].key
  - Required metadata.taints[2].effect
---
case: the single pod range wins over the list
new: {spec: {podCIDR: 10.1.0.0/24, podCIDRs: [none, none]}}
causes: []
---
case: a pod range stands twice
new: {spec: {podCIDRs: [10.1.0.0/24, 10.1.0.0/24]}}
causes: ["Invalid spec.podCIDRs"]
---
case: a pod range stands twice, and is reported twice
release: "1.32"
new: {spec: {podCIDRs: [10.1.0.0/24, 10.1.0.0/24]}}
causes: ["Invalid spec.podCIDRs", "Duplicate spec.podCIDRs[1]"]
---
case: one of two pod ranges is unreadable
new: {spec: {podCIDRs: [10.1.0.0/24, none]}}
causes: ["Invalid spec.podCIDRs[1]", "InternalError spec.podCIDRs", "Invalid spec.podCIDRs"]
---
case: a create judges the status, and copies the capacity
new: {status: {capacity: {cpu: "-1", pods: 1500m}, nodeInfo: {swap: {capacity: 0}}}}
causes:
  - Invalid status.capacity.cpu
  - Invalid status.capacity.pods
  - Invalid status.allocatable.cpu
  - Invalid status.allocatable.pods
  - Invalid metadata.nodeSwapStatus.capacity
---
case: a create drops the configuration source
new: {spec: {configSource: {}}}
causes: []
---
case: the taints annotation is no list
new: {metadata: {annotations: {scheduler.alpha.kubernetes.io/taints: "{}"}}}
causes: ["Invalid metadata.annotations"]
---
case: the taints annotation has a bad effect
new: {metadata: {annotations: {scheduler.alpha.kubernetes.io/taints: '[{"Key": "a", "effect": "Never"}]'}}}
causes: ["NotSupported metadata.annotations.scheduler.alpha.kubernetes.io/taints[0].effect"]
---
case: the annotation of avoided pods is no JSON
new: {metadata: {annotations: {scheduler.alpha.kubernetes.io/preferAvoidPods: all}}}
causes: ["Invalid metadata.annotations.AvoidPods"]
---
case: the avoided pods have no controller
new: {metadata: {annotations: {scheduler.alpha.kubernetes.io/preferAvoidPods: '{"preferAvoidPods": [{}, {"podSignature": {"podController": {"controller": false}}}]}'}}}
causes:
  - Required metadata.annotations.scheduler.alpha.kubernetes.io/preferAvoidPods[0].PodSignature
  - Invalid metadata.annotations.scheduler.alpha.kubernetes.io/preferAvoidPods[1].PodSignature.PodController.Controller
---
case: the pod range and provider are set late
manifest: true
old: {}
new: {spec: {podCIDR: 10.1.0.0/24, providerID: "metal://1"}}
causes: []
---
case: the pod range and both ids change
manifest: true
old: {spec: {podCIDR: 10.1.0.0/24, providerID: "metal://1"}}
new: {spec: {podCIDR: 10.2.0.0/24, providerID: null, externalID: x}}
causes: ["Forbidden spec.podCIDRs", "Forbidden spec.providerID", "Forbidden spec.externalID"]
---
case: an address that was created twice blocks an update
manifest: true
old: {status: {addresses: [{type: Hostname, address: a}, {type: Hostname, address: a}]}}
new: {metadata: {labels: {a: b}}}
causes: ["Duplicate status.addresses[1]"]
---
case: a status write does not judge swap
subresource: status
manifest: true
old: {}
new: {status: {nodeInfo: {swap: {capacity: 0}}}}
causes: []
---
case: declared features are malformed and out of order
release: "1.36"
source: Go source
subresource: status
manifest: true
old: {}
new: {status: {declaredFeatures: [Beta, Alpha, Alpha, gamma]}}
causes:
  - Invalid status.declaredFeatures[1]
  - Duplicate status.declaredFeatures[2]
  - Invalid status.declaredFeatures[3]
