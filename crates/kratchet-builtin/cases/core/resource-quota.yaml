apiVersion: v1
kind: ResourceQuota
metadata: {name: quota}
spec: {hard: {pods: "10"}}
---
case: an unknown resource, a negative amount and half a pod
new: {spec: {hard: {gpus: "1", cpu: "-1", pods: 500m}}}
causes: ["Invalid spec.hard[cpu]", "Invalid spec.hard[gpus]", "Invalid spec.hard[pods]"]
---
case: opposite scopes
new: {spec: {scopes: [BestEffort, NotBestEffort]}}
causes: [Invalid spec.scopes]
---
case: a scope that does not track a resource
new: {spec: {scopes: [BestEffort], hard: {cpu: "1"}}}
causes: [Invalid spec.scopes]
---
case: a selector without values
new: {spec: {scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In}]}}}
causes: [Required spec.scopeSelector.matchExpressions.values]
---
case: the scope of attributes classes
new: {spec: {scopes: [VolumeAttributesClass], hard: null}}
causes: []
---
case: the same before it existed
release: "1.32"
new: {spec: {scopes: [VolumeAttributesClass], hard: null}}
causes: [Invalid spec.scopes]
---
case: scopes change their order
old: {spec: {scopes: [BestEffort, Terminating]}}
new: {spec: {scopes: [Terminating, BestEffort]}}
causes: []
---
case: a scope is added
old: {}
new: {spec: {scopes: [Terminating]}}
causes: [Invalid spec.scopes]
---
case: a negative use
subresource: status
old: {}
new: {status: {used: {pods: "-1"}}}
causes: ["Invalid status.used[pods]"]
---
case: more requests than limits
release: "1.35"
source: Go source
new: {spec: {hard: {cpu: "2", limits.cpu: "1"}}}
causes: []
warnings: [resource-quota-requests]
