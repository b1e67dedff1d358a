apiVersion: v1
kind: ReplicationController
metadata: {name: web}
spec:
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: nginx}]}
---
case: the selector comes from the template
causes: []
---
case: no template
new: {spec: {template: null}}
causes: ["Required spec.selector", "Required spec.template"]
---
case: a selector that misses the labels
new: {spec: {selector: {app: api}}}
causes: ["Invalid spec.template.metadata.labels"]
---
case: the selector may change
old: {}
new: {spec: {selector: {app: api}, template: {metadata: {labels: {app: api}}}}}
causes: []
---
case: more ready than existing
subresource: status
old: {}
new: {status: {replicas: 1, readyReplicas: 2}}
causes: ["Invalid status.readyReplicas"]
