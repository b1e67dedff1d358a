apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: widgets}
spec:
  policyName: no-such-policy
  validationActions: [Deny, Audit]
  paramRef: {name: limits, parameterNotFoundAction: Deny}
---
case: a valid binding
causes: []
---
case: Deny with Warn
new: {spec: {validationActions: [Deny, Warn, Deny]}}
causes: ["Duplicate spec.validationActions[2]", "Invalid spec.validationActions"]
---
case: parameters by name and by selector, and no action for their absence
new: {spec: {paramRef: {selector: {}, parameterNotFoundAction: null}}}
causes:
  - "Forbidden spec.paramRef.name"
  - "Forbidden spec.paramRef.selector"
  - "Required spec.paramRef.parameterNotFoundAction"
---
case: only the alpha version has a default for that action
release: "1.31"
new: {apiVersion: admissionregistration.k8s.io/v1alpha1, spec: {paramRef: {parameterNotFoundAction: null}}}
causes: []
---
case: a reference without a name passes on 1.27
release: "1.27"
source: Go source
new: {apiVersion: admissionregistration.k8s.io/v1alpha1, spec: {paramRef: {name: null, parameterNotFoundAction: null}}}
causes: []
---
case: 1.31 misspells matchResources
release: "1.31"
new: {spec: {matchResources: {matchPolicy: Loose}}}
causes: ["NotSupported spec.matchResouces.matchPolicy"]
---
case: 1.32 spells it right
release: "1.32"
new: {spec: {matchResources: {matchPolicy: Loose}}}
causes: ["NotSupported spec.matchResources.matchPolicy"]
