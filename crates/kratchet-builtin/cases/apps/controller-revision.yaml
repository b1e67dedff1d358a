apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: web-1}
data: {spec: {}}
---
case: no data and a negative revision
new: {data: null, revision: -1}
causes: ["Required data", "Invalid revision"]
---
case: data that is no object
release: "1.31"
new: {data: [1]}
causes: ["Required data"]
---
case: a new revision number
old: {}
new: {revision: 2}
causes: []
---
case: changed data
old: {}
new: {data: {a: 1}}
causes: ["Invalid data"]
