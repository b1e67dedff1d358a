apiVersion: resource.k8s.io/v1alpha3
kind: DeviceTaintRule
metadata: {name: worn}
spec:
  deviceSelector: {driver: gpu.example.com}
  taint: {key: example.com/worn, effect: NoSchedule}
---
case: a valid rule
causes: []
---
case: a bad device and no effect
new: {spec: {deviceSelector: {device: GPU}, taint: {effect: null}}}
causes: ["Invalid spec.deviceSelector.device", "Required spec.taint.effect"]
---
case: from 1.35 a stored effect is forgiven
release: "1.35"
source: Go source
old: {spec: {taint: {effect: Later}}}
new: {spec: {taint: {value: badly}}}
causes: []
forgiven: [dra-taints]
---
apiVersion: resource.k8s.io/v1alpha3
kind: PodSchedulingContext
metadata: {name: trainer}
spec: {potentialNodes: [node-1]}
---
case: a node twice
release: "1.31"
new: {spec: {potentialNodes: [node-1, node-1]}}
causes: ["Duplicate spec.potentialNodes[1]"]
---
case: a claim twice
release: "1.31"
subresource: status
old: {}
new: {status: {resourceClaims: [{name: gpu}, {name: gpu, unsuitableNodes: [Node]}]}}
causes: ["Duplicate status.claims[1]", "Invalid status.claims[1].unsuitableNodes[0]"]
---
apiVersion: resource.k8s.io/v1alpha3
kind: ResourcePoolStatusRequest
metadata: {name: census}
spec: {driver: gpu.example.com}
---
case: a limit of 0 is not the default
release: "1.36"
source: Go source
new: {spec: {limit: 0}}
causes: ["Invalid spec.limit"]
---
case: the status is written once
release: "1.36"
source: Go source
subresource: status
old: {status: {poolCount: 0}}
new: {status: {poolCount: 1}}
causes: ["Invalid status"]
