apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: urgent}
value: 1000000000
---
case: the highest value
causes: []
---
case: one more
new: {value: 1000000001}
causes: ["Forbidden value"]
---
case: a system name
new: {metadata: {name: system-urgent}}
causes: ["Forbidden metadata.name"]
---
case: an empty preemption policy
new: {preemptionPolicy: ""}
causes: ["Required preemptionPolicy"]
---
case: a changed value and policy
old: {}
new: {value: 5, preemptionPolicy: Never}
causes: ["Forbidden value", "Invalid preemptionPolicy"]
