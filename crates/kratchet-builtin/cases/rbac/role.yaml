apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "shop:reader"}
rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
---
case: a plain Role
causes: []
---
case: a rule is empty
new: {rules: [{}]}
causes: ["Required rules[0].verbs", "Required rules[0].apiGroups", "Required rules[0].resources"]
---
case: the prefix of a generated name is two dots
new: {metadata: {generateName: ".."}}
causes: ["Invalid metadata.generateName"]
---
case: a Role has URLs
new: {rules: [{nonResourceURLs: [/healthz], verbs: [get]}]}
causes: ["Invalid rules[0].nonResourceURLs"]
---
case: a ClusterRole has URLs
new: {kind: ClusterRole, rules: [{nonResourceURLs: [/healthz], verbs: [get]}]}
causes: []
---
case: a rule has URLs and resources
new: {kind: ClusterRole, rules: {0: {nonResourceURLs: [/healthz]}}}
causes: ["Invalid rules[0].nonResourceURLs"]
---
case: an aggregation has no selector
new: {kind: ClusterRole, aggregationRule: {}}
causes: ["Required aggregationRule.clusterRoleSelectors"]
---
case: an aggregation has a bad value
new: {kind: ClusterRole, aggregationRule: {clusterRoleSelectors: [{matchExpressions: [{key: a, operator: In, values: ["x y"]}]}]}}
causes:
  - Invalid aggregationRule.clusterRoleSelectors[0].matchExpressions[0].values[0]
  - Invalid aggregationRule.clusterRoleSelectors[0]
---
case: that value was refused only with its selector
release: "1.25"
new: {kind: ClusterRole, aggregationRule: {clusterRoleSelectors: [{matchExpressions: [{key: a, operator: In, values: ["x y"]}]}]}}
causes: ["Invalid aggregationRule.clusterRoleSelectors[0]"]
