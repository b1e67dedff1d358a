apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: runsc
---
case: no handler
new: {handler: null}
causes: ["Invalid handler"]
---
case: no handler is reported as missing
release: "1.36"
source: Go source
new: {handler: null}
causes: ["Required handler"]
---
case: a changed handler
old: {}
new: {handler: kata}
causes: ["Invalid handler"]
---
case: a toleration twice
new: {scheduling: {tolerations: [{key: a, effect: NoExecute}, {key: a, effect: NoExecute, tolerationSeconds: 1}]}}
causes: ["Duplicate scheduling.tolerations[1]"]
---
case: a beta label
new: {scheduling: {nodeSelector: {beta.kubernetes.io/os: linux}}}
warnings: [node-label-beta]
causes: []
---
case: a bad toleration
new: {scheduling: {tolerations: [{key: a, effect: Never}]}}
causes: ["NotSupported scheduling.tolerations.tolerations[0].effect"]
---
case: the path of a bad toleration is mended
release: "1.35"
source: Go source
new: {scheduling: {tolerations: [{key: a, effect: Never}]}}
causes: ["NotSupported scheduling.tolerations[0].effect"]
---
case: a bad overhead
new: {overhead: {podFixed: {cpu: -1, disk: 1}}}
causes: ["Invalid overhead.limits[cpu]", "Invalid overhead.limits[disk]"]
---
case: huge pages alone
new: {overhead: {podFixed: {hugepages-2Mi: 3Mi}}}
causes: ["Forbidden overhead", "Invalid overhead.limits[hugepages-2Mi]"]
