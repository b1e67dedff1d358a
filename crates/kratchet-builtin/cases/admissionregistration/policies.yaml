apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: widgets}
spec:
  matchConstraints:
    resourceRules: [{operations: [CREATE], apiGroups: [widgets.example.com], apiVersions: [v1], resources: [widgets]}]
  variables: [{name: most, expression: "5"}]
  validations: [{expression: object.spec.size <= variables.most}]
---
case: a valid policy
causes: []
---
case: nothing to match and nothing to check
new: {spec: {matchConstraints: null, validations: null}}
causes: ["Required spec.auditAnnotations", "Required spec.matchConstraints", "Required spec.validations"]
---
case: a field of an object is not known to be a bool
new: {spec: {validations: [{expression: object.spec.isSmall}]}}
causes: ["Invalid spec.validations[0].expression"]
---
case: a variable has the type of its expression
new: {spec: {validations: [{expression: "variables.most == 'five'"}]}}
causes: ["Invalid spec.validations[0].expression"]
---
case: a variable sees only earlier ones, and a match condition none
new:
  spec:
    variables: {0: {expression: variables.in}, 1: {name: in, expression: "1"}}
    matchConditions: [{name: few, expression: variables.most > 1}]
causes:
  - "Invalid spec.matchConditions[0].expression"
  - "Invalid spec.variables[0].expression"
  - "Invalid spec.variables[1].name"
---
case: params need a paramKind
new: {spec: {validations: [{expression: params.data.size() > 0}]}}
causes: ["Invalid spec.validations[0].expression"]
---
case: a message has one line, and its expression no authorizer
new:
  spec:
    validations: {0: {message: "too\nlarge", messageExpression: "authorizer.path('/').check('get').reason()", reason: Gone}}
causes:
  - "Invalid spec.validations[0].message"
  - "Invalid spec.validations[0].messageExpression"
  - "NotSupported spec.validations[0].reason"
---
case: audit annotations
new: {spec: {auditAnnotations: [{key: size, valueExpression: "null"}, {key: size, valueExpression: "1"}]}}
causes: ["Duplicate spec.auditAnnotations[1].key", "Invalid spec.auditAnnotations[1].valueExpression"]
---
case: a library of the release itself is refused in a new expression
release: "1.30"
new: {spec: {validations: [{expression: isIP(object.spec.address)}]}}
causes: ["Invalid spec.validations[0].expression"]
---
case: a stored expression keeps that library when it moves
release: "1.30"
old: {spec: {validations: [{expression: isIP(object.spec.address)}]}}
new: {spec: {validations: [{expression: "true"}, {expression: isIP(object.spec.address)}]}}
causes: []
forgiven: [admission-expression-libraries]
---
case: a warning in the status has a JSONPath
subresource: status
old: {}
new: {status: {typeChecking: {expressionWarnings: [{fieldRef: "spec.validations[0"}]}}}
causes:
  - "Invalid status.typeChecking.expressionWarnings[0].fieldRef"
  - "Required status.typeChecking.expressionWarnings[0].warning"
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: widgets}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules: [{operations: [CREATE], apiGroups: [widgets.example.com], apiVersions: [v1], resources: [widgets]}]
  mutations:
    - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{size: 1}}"}}
    - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/spec/color'}]"}}
---
case: valid mutations
causes: []
---
case: the alpha version
release: "1.32"
new: {apiVersion: admissionregistration.k8s.io/v1alpha1}
causes: []
---
case: a deletion cannot be mutated
new: {spec: {matchConstraints: {resourceRules: {0: {operations: [DELETE]}}}}}
causes: ["NotSupported spec.matchConstraints.resourceRules.operations"]
---
case: the wrong field for the type, and the wrong result
new: {spec: {mutations: {0: {patchType: JSONPatch}, 1: {jsonPatch: {expression: "Object{}"}}}}}
causes:
  - "Invalid spec.mutations[0].applyConfiguration"
  - "Invalid spec.mutations[1].jsonPatch.expression"
  - "Required spec.mutations[0].jsonPatch"
