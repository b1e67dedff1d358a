# Saved by `kratchet snapshot` as cluster.validatingadmissionpolicybinding.admissionregistration.k8s.io.yaml, which it may rewrite or remove.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: replicas
  uid: replicas
spec:
  paramRef:
    name: limits
    namespace: vault
    parameterNotFoundAction: Deny
  policyName: replicas
  validationActions:
  - Deny
