apiVersion: v1
kind: Event
metadata: {name: Any_Name, namespace: shop}
involvedObject: {kind: Pod, name: web, namespace: shop}
---
case: an old-style Event
causes: []
---
case: the object is in another namespace
new: {involvedObject: {namespace: other}}
causes: ["Invalid involvedObject.namespace"]
---
case: an Event with a time lacks its reporter
new: {eventTime: "2026-01-01T00:00:00.000000Z"}
causes:
  - Required reportingComponent
  - Invalid reportingComponent
  - Required reportingInstance
  - Required action
  - Required reason
---
case: anything may change
manifest: true
old: {}
new: {reason: Pulled, involvedObject: {name: db}}
causes: []
