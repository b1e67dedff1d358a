apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec: {containers: [{name: agent, image: busybox}]}
---
case: a surge beside the default maxUnavailable
new: {spec: {updateStrategy: {rollingUpdate: {maxSurge: 1}}}}
causes: ["Invalid spec.updateStrategy.rollingUpdate.maxSurge"]
---
case: neither surge nor unavailable
new: {spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 0}}}}
causes: ["Required spec.updateStrategy.rollingUpdate.maxUnavailable"]
---
case: OnDelete ignores rolling settings
new: {spec: {updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: -1}}}}
causes: []
---
case: no selector
new: {spec: {selector: null}}
causes: ["Invalid spec.template.metadata.labels"]
---
case: a bad selector value
new: {spec: {selector: {matchExpressions: [{key: a, operator: NotIn, values: ["a b"]}]}}}
causes: ["Invalid spec.selector.matchExpressions[0].values[0]"]
---
case: selector values are not checked yet
release: "1.25"
new: {spec: {selector: {matchExpressions: [{key: a, operator: NotIn, values: ["a b"]}]}}}
causes: []
---
case: a negative count
subresource: status
old: {}
new: {status: {numberReady: -1}}
causes: ["Invalid status.numberReady"]
