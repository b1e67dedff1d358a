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
