apiVersion: v1
kind: ServiceAccount
metadata: {name: builder}
---
case: a plain account
causes: []
---
case: an upper-case name
new: {metadata: {name: Builder}}
causes: [Invalid metadata.name]
---
case: a finalizer without a domain is added
old: {}
new: {metadata: {finalizers: [cleanup]}}
causes: ["Invalid metadata.finalizers[0]"]
---
case: the deprecated annotation
new: {metadata: {annotations: {kubernetes.io/enforce-mountable-secrets: "true"}}}
causes: []
warnings: [service-account-mountable-secrets]
---
case: a controller that is listed twice counts once
new:
  metadata:
    ownerReferences:
      - {apiVersion: v1, kind: Pod, name: a, uid: "1", controller: true}
      - {apiVersion: v1, kind: Pod, name: a, uid: "1", controller: true}
causes: []
warnings: [metadata-repeated-owner]
---
case: the newest release names the owner that is incomplete
release: "1.37"
source: changelog and API types
new: {metadata: {ownerReferences: [{apiVersion: apps/, kind: Deployment, name: a}]}}
causes: ["Invalid metadata.ownerReferences[0].apiVersion", "Required metadata.ownerReferences[0].uid"]
