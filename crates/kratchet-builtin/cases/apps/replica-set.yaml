apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: nginx}]}
---
case: negative counts
new: {spec: {replicas: -1, minReadySeconds: -1}}
causes: ["Invalid spec.replicas", "Invalid spec.minReadySeconds"]
---
case: an update adds a bad name prefix
release: "1.33"
old: {}
new: {metadata: {generateName: A_}}
causes: ["Invalid metadata.generateName"]
---
case: the prefix is no longer checked on updates
old: {}
new: {metadata: {generateName: A_}}
causes: []
---
case: more labelled than existing
subresource: status
old: {}
new: {status: {replicas: 1, fullyLabeledReplicas: 2}}
causes: ["Invalid status.fullyLabeledReplicas"]
