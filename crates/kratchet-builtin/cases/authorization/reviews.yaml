apiVersion: authorization.k8s.io/v1
kind: SubjectAccessReview
spec:
  user: builder
  resourceAttributes: {verb: list, resource: pods}
---
case: a review needs no name
causes: []
---
case: a review has a name
new: {metadata: {name: can-list}}
causes: ["Invalid metadata"]
---
case: there is no subject and no question
new: {spec: {user: null, resourceAttributes: null}}
causes: ["Invalid spec.resourceAttributes", "Invalid spec.user"]
---
case: selectors are empty and incomplete
new: {spec: {resourceAttributes: {fieldSelector: {}, labelSelector: {requirements: [{key: a, operator: In}, {key: "-", operator: Near}]}}}}
causes:
  - Required spec.resourceAttributes.fieldSelector.requirements
  - Required spec.resourceAttributes.labelSelector.requirements[0].values
  - Invalid spec.resourceAttributes.labelSelector.requirements[1].key
---
case: selectors are dropped
release: "1.31"
new: {spec: {resourceAttributes: {fieldSelector: {}}}}
causes: []
warnings: [dropped-field]
---
case: a local review asks about all namespaces
new: {kind: LocalSubjectAccessReview}
causes: ["Invalid spec.resourceAttributes.namespace"]
---
case: a review of oneself asks two questions
new: {kind: SelfSubjectAccessReview, spec: {user: null, nonResourceAttributes: {path: /}}}
causes: ["Invalid spec.nonResourceAttributes"]
---
case: a review of rules has no namespace
new: {kind: SelfSubjectRulesReview, spec: null}
causes: ["Required spec.namespace"]
