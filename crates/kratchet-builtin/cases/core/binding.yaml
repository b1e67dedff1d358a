apiVersion: v1
kind: Binding
metadata: {name: web}
target: {name: worker-1}
---
case: a pod is bound to a node
causes: []
---
case: the target is no node
new: {target: {kind: Pod, name: null}}
causes: ["NotSupported target.kind", "Required target.name"]
---
case: a name that no node can have
release: "1.37"
source: changelog and API types
new: {target: {name: Worker}}
causes: ["Invalid target.name"]
