apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: probes-of-mine}
spec:
  priorityLevelConfiguration: {name: global-default}
  rules:
    - subjects: [{kind: Group, group: {name: probers}}]
      nonResourceRules: [{verbs: [get], nonResourceURLs: [/, /healthz/*]}]
---
case: the default precedence
causes: []
---
case: an earlier version
release: "1.25"
new: {apiVersion: flowcontrol.apiserver.k8s.io/v1beta1, spec: {matchingPrecedence: 1}}
causes: ["Invalid spec.matchingPrecedence"]
---
case: a subject of another kind
new: {spec: {rules: {0: {subjects: {0: {kind: User}}}}}}
causes: ["Required spec.rules[0].subjects[0].user", "Forbidden spec.rules[0].subjects[0].group"]
---
case: an unknown verb and a wildcard within a name
new: {spec: {rules: {0: {nonResourceRules: [{verbs: [post], nonResourceURLs: [/health*]}]}}}}
causes:
  - "NotSupported spec.rules[0].nonResourceRules[0].verbs"
  - "Invalid spec.rules[0].nonResourceRules[0].nonResourceURLs[0]"
---
case: a wildcard in company, and no scope
new: {spec: {rules: {0: {resourceRules: [{verbs: ["*"], apiGroups: ["*", apps], resources: [pods]}]}}}}
causes: ["Invalid spec.rules[0].resourceRules[0].apiGroups", "Required spec.rules[0].resourceRules[0].namespaces"]
---
case: another spec for a mandatory schema
new: {metadata: {name: catch-all}}
causes: ["Invalid spec"]
---
case: another uid, which the server reports as a conflict
subresource: status
old: {metadata: {uid: mine}}
new: {metadata: {uid: other}}
causes: ["Invalid metadata.uid"]
---
case: a condition twice
subresource: status
old: {}
new: {status: {conditions: [{type: A}, {type: A}]}}
causes: ["Duplicate status.conditions[1].type"]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: exempt}
spec:
  matchingPrecedence: 1
  priorityLevelConfiguration: {name: exempt}
  rules:
    - subjects: [{kind: Group, group: {name: "system:masters"}}]
      resourceRules: [{verbs: ["*"], apiGroups: ["*"], resources: ["*"], namespaces: ["*"], clusterScope: true}]
      nonResourceRules: [{verbs: ["*"], nonResourceURLs: ["*"]}]
---
case: the exempt schema as the server has it
causes: []
