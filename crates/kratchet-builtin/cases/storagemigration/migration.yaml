apiVersion: storagemigration.k8s.io/v1
kind: StorageVersionMigration
metadata: {name: secrets}
spec: {resource: {group: "", resource: secrets}}
---
case: a plain migration
release: "1.37"
source: changelog and API types
causes: []
---
case: a kind in place of a resource
release: "1.37"
source: changelog and API types
new: {spec: {resource: {resource: Secret}}}
causes: [Invalid spec.resource.resource]
---
case: the resource changes
release: "1.37"
source: changelog and API types
old: {}
new: {spec: {resource: {resource: pods}}}
causes: [Invalid spec]
---
case: the starting point moves
release: "1.37"
source: changelog and API types
subresource: status
old: {status: {resourceVersion: "7"}}
new: {status: {resourceVersion: "8"}}
causes: [Invalid status.resourceVersion]
---
case: success is taken back
release: "1.37"
source: changelog and API types
subresource: status
old: {status: {conditions: [{type: Succeeded, status: "True", reason: Done, lastTransitionTime: "2025-01-01T00:00:00Z"}]}}
new: {status: {conditions: null}}
causes: [Invalid status.conditions]
