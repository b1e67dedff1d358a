apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: few-workers}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [example.com], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [queues]}
  validations:
    - expression: object.spec.workers <= 8 || 'admins' in request.userInfo.groups
      message: only admins may ask for more than 8 workers
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: few-workers-in-trials}
spec:
  policyName: few-workers
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchLabels: {tier: trial}
