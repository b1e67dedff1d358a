apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {mode: fast}
---
case: a key that is no file name
new: {data: {conf/app: a, ..hidden: b}}
causes: ["Invalid data[..hidden]", "Invalid data[conf/app]"]
---
case: a key in both maps
new: {binaryData: {mode: YQ==}}
causes: ["Invalid data[mode]"]
---
case: data changes
old: {}
new: {data: {mode: slow}}
causes: []
---
case: immutable data changes
old: {immutable: true}
new: {data: {mode: slow}}
causes: [Forbidden data]
---
case: an immutable map is thawed
old: {immutable: true}
new: {immutable: false}
causes: [Forbidden immutable]
---
case: an immutable map gets a label
old: {immutable: true}
new: {metadata: {labels: {team: a}}}
causes: []
---
case: empty data is sent again
old: {immutable: true, data: null}
new: {data: {}}
causes: []
---
case: empty binary data is sent again
old: {immutable: true}
new: {binaryData: {}}
causes: [Forbidden binaryData]
