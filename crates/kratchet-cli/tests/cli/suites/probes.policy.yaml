apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: names}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [probes]}]
  validations:
  - {expression: "!object.metadata.name.startsWith('banned')", message: is banned}
  - expression: " !object.metadata.name.endsWith('barred') "
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: everywhere}
spec: {policyName: names, validationActions: [Deny]}
