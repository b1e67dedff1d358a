# Saved by `kratchet snapshot` as cluster.validatingadmissionpolicy.admissionregistration.k8s.io.yaml, which it may rewrite or remove.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: replicas
  uid: replicas
spec:
  matchConstraints:
    resourceRules:
    - apiGroups:
      - apps
      apiVersions:
      - v1
      operations:
      - '*'
      resources:
      - deployments
  paramKind:
    apiVersion: v1
    kind: ConfigMap
  validations:
  - expression: object.spec.replicas <= int(params.data.most)
