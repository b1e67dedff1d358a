apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: csi.example.com}
spec: {}
---
case: unknown modes
new: {spec: {fsGroupPolicy: Always, volumeLifecycleModes: [Inline]}}
causes: [NotSupported spec.fsGroupPolicy, NotSupported spec.volumeLifecycleModes]
---
case: a short token, and an audience twice
new: {spec: {tokenRequests: [{audience: a, expirationSeconds: 599}, {audience: a}]}}
causes: ["Duplicate spec.tokenRequests[1].audience", "Invalid spec.tokenRequests[0].expirationSeconds"]
---
case: attaching is no longer required
old: {}
new: {spec: {attachRequired: false}}
causes: [Invalid spec.attachedRequired]
---
case: pod information is asked for later
old: {}
new: {spec: {podInfoOnMount: true}}
causes: []
---
case: the same while that was immutable
release: "1.29"
old: {}
new: {spec: {podInfoOnMount: true}}
causes: [Invalid spec.podInfoOnMount]
---
case: tokens in secrets, but no tokens
release: "1.35"
source: Go source
new: {spec: {serviceAccountTokenInSecrets: true}}
causes: [Invalid spec.serviceAccountTokenInSecrets]
