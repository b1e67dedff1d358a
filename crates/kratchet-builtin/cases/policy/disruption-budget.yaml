apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
---
case: any name that fits in a URL
new: {metadata: {name: Web_1}}
causes: []
---
case: both bounds
new: {spec: {maxUnavailable: 0}}
causes: ["Invalid spec"]
---
case: more than all pods
new: {spec: {minAvailable: 101%}}
causes: ["Invalid spec.minAvailable"]
---
case: an unknown eviction policy
new: {spec: {unhealthyPodEvictionPolicy: Never}}
causes: ["NotSupported spec.unhealthyPodEvictionPolicy"]
---
case: the eviction policy is dropped
release: "1.26"
source: Go source
new: {spec: {unhealthyPodEvictionPolicy: Never}}
warnings: [dropped-field]
causes: []
---
case: a bad selector value
new: {spec: {selector: {matchExpressions: [{key: a, operator: In, values: ["a b"]}]}}}
causes: ["Invalid spec.selector.matchExpressions[0].values[0]"]
---
case: a stored bad selector value
old: {spec: {selector: {matchExpressions: [{key: a, operator: In, values: ["a b"]}]}}}
forgiven: [disruption-budget-selector-values]
causes: []
---
case: a negative count
subresource: status
old: {}
new: {status: {expectedPods: -1}}
causes: ["Invalid status.expectedPods"]
---
case: the newest release reports a condition's empty parts as missing
release: "1.37"
source: changelog and API types
subresource: status
old: {}
new: {status: {conditions: [{reason: A, lastTransitionTime: "2024-01-01T00:00:00Z"}, {status: "True", reason: A, lastTransitionTime: "2024-01-01T00:00:00Z"}]}}
causes:
  - Required status.conditions[0].type
  - Required status.conditions[0].status
  - Required status.conditions[1].type
  - Duplicate status.conditions[1]
