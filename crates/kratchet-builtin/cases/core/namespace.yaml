apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
case: a name with a dot
new: {metadata: {name: shop.eu}}
causes: [Invalid metadata.name]
---
case: a finalizer without a domain
new: {spec: {finalizers: [cleanup]}}
causes: [Invalid spec.finalizers]
---
case: an update cannot reach the finalizers
old: {}
new: {spec: {finalizers: [cleanup]}}
causes: []
---
case: terminating without being deleted
subresource: status
old: {}
new: {status: {phase: Terminating}}
causes: [Invalid status.Phase]
