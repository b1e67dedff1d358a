apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: main, image: busybox}]}
---
case: the server makes the selector
causes: []
---
case: a selector without manualSelector
new: {spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}}}}
causes: ["Invalid spec.selector"]
---
case: a manual selector
new: {spec: {manualSelector: true, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}}}}
causes: []
---
case: a label copied from another Job
new: {spec: {template: {metadata: {labels: {job-name: other}}}}}
causes: ["Invalid spec.template.metadata.labels[job-name]"]
---
case: no restart policy
new: {spec: {template: {spec: {restartPolicy: null}}}}
causes: ["Required spec.template.spec.restartPolicy"]
---
case: Indexed without completions
new: {spec: {completionMode: Indexed, parallelism: 2}}
causes: ["Required spec.completions"]
---
case: an Indexed Job with a dot in its name
new: {metadata: {name: a.b}, spec: {completionMode: Indexed}}
causes: ["Invalid metadata.name"]
---
case: limits for indexes without indexes
new: {spec: {maxFailedIndexes: 1}}
causes: ["Required spec.backoffLimitPerIndex", "Invalid spec.maxFailedIndexes"]
---
case: a huge Job must bound its failures
new: {spec: {completionMode: Indexed, completions: 100001, backoffLimitPerIndex: 1}}
causes: ["Required spec.maxFailedIndexes"]
---
case: a controller without a domain
new: {spec: {managedBy: kueue}}
causes: ["Invalid spec.managedBy"]
---
case: managedBy is dropped
release: "1.31"
new: {spec: {managedBy: kueue}}
warnings: [dropped-field]
causes: []
---
case: exit codes out of order
new: {spec: {podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [2, 0]}}]}}}
causes:
  - "Invalid spec.podFailurePolicy.rules[0].onExitCodes.values"
  - "Invalid spec.podFailurePolicy.rules[0].onExitCodes.values[1]"
---
case: FailIndex without a limit
new: {spec: {podFailurePolicy: {rules: [{action: FailIndex, onPodConditions: [{type: DisruptionTarget}]}]}}}
causes: ["Invalid spec.podFailurePolicy.rules[0].action"]
---
case: the failure policy is dropped
release: "1.25"
new: {spec: {podFailurePolicy: {rules: [{action: Retry}]}}}
causes: []
---
case: more successes than listed indexes
new: {spec: {completionMode: Indexed, completions: 5, successPolicy: {rules: [{succeededIndexes: 0-1, succeededCount: 3}]}}}
causes: ["Invalid spec.successPolicy.rules[0].succeededCount"]
---
case: a PUT of the manifest lacks what the server made
manifest: true
old: {}
causes:
  - "Required spec.selector"
  - "Invalid spec.selector"
  - "Invalid spec.template"
  - "Invalid spec.template.metadata.labels"
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  manualSelector: true
  selector: {matchLabels: {app: migrate}}
  template:
    metadata: {labels: {app: migrate}}
    spec: {restartPolicy: Never, containers: [{name: main, image: busybox}]}
---
case: a new image
old: {}
new: {spec: {template: {spec: {containers: {0: {image: alpine}}}}}}
causes: ["Invalid spec.template"]
---
case: a suspended Job moves to other nodes
old: {spec: {suspend: true}}
new: {spec: {template: {spec: {nodeSelector: {pool: b}}}}}
causes: []
---
case: a Job that has started does not
old: {spec: {suspend: true}, status: {startTime: "2024-01-01T00:00:00Z"}}
new: {spec: {template: {spec: {nodeSelector: {pool: b}}}}}
causes: ["Invalid spec.template"]
---
case: a suspended Job is resized
release: "1.36"
source: Go source
old: {spec: {suspend: true}}
new: {spec: {template: {spec: {containers: {0: {resources: {requests: {cpu: 1}}}}}}}}
causes: []
---
case: an Indexed Job grows
old: {spec: {completionMode: Indexed}}
new: {spec: {completions: 3, parallelism: 3}}
causes: []
---
case: an Indexed Job cannot grow yet
release: "1.25"
old: {spec: {completionMode: Indexed}}
new: {spec: {completions: 3, parallelism: 3}}
causes: ["Invalid spec.completions"]
---
case: Complete out of the blue
subresource: status
old: {}
new: {status: {active: 1, conditions: [{type: Complete, status: "True"}]}}
causes:
  - "Invalid status.active"
  - "Invalid status.conditions"
  - "Required status.completionTime"
  - "Required status.startTime"
---
case: the status is not checked that closely yet
release: "1.31"
subresource: status
old: {}
new: {status: {active: 1, conditions: [{type: Complete, status: "True"}]}}
causes: []
---
case: a counter falls
subresource: status
old: {status: {failed: 2}}
new: {status: {failed: 1}}
causes: ["Invalid status.failed"]
---
case: a pod is uncounted twice
subresource: status
old: {}
new: {status: {uncountedTerminatedPods: {succeeded: [a], failed: [a]}}}
causes: ["Duplicate status.uncountedTerminatedPods.failed[0]"]
