apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: web.1}
eventTime: "2026-01-01T00:00:00.000000Z"
type: Normal
action: Pull
reason: Pulled
reportingController: example.com/agent
reportingInstance: agent-1
---
case: a complete Event
causes: []
---
case: deprecated fields and an unknown type
new: {type: Error, deprecatedCount: 1, deprecatedSource: {host: a}}
causes: ["Invalid type", "Invalid count", "Invalid source"]
---
case: a series of one
new: {series: {count: 1}}
causes: ["Invalid series.count", "Required series.lastObservedTime"]
---
case: a series begins
manifest: true
old: {}
new: {series: {count: 2, lastObservedTime: "2026-01-01T00:01:00.000000Z"}}
causes: []
---
case: the note and the object change
manifest: true
old: {}
new: {note: again, regarding: {name: db}}
causes: ["Invalid involvedObject", "Invalid message"]
