apiVersion: v1
kind: ServiceAccount
metadata: {name: builder-a0a0}
automountServiceAccountToken: false
secrets: [{name: builder-token}]
imagePullSecrets: [{name: registry}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader-a0a0}
rules: [{apiGroups: [""], resources: [pods, pods/log], resourceNames: [web], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "example:reader-a0a0"}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {example.com/aggregate: "true"}}]}
rules: [{apiGroups: [apps], resources: [deployments], verbs: [get]}, {nonResourceURLs: [/metrics], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: readers-a0a0}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: builder}, {kind: User, name: ada}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: readers-a0a0}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
subjects: [{kind: ServiceAccount, name: builder, namespace: ci}, {apiGroup: rbac.authorization.k8s.io, kind: Group, name: staff}]
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: client-a0a0}
spec:
  signerName: example.com/clients
  expirationSeconds: 3600
  usages: [digital signature, client auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlITU1IUUNBUUF3RWpFUU1BNEdBMVVFQXd3SFpYaGhiWEJzWlRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OQpBd0VIQTBJQUJJczUrOFZScjFZVWdQNlZHZ2hJbVJvaWxHaTZFaDVveS9zSTBzM0tnQ3VwM05LSjFXYXNqM2dBCnhBK3FOUmkvdXIwZEJKdEZZaEdaWHJjV3dza2Y1bitnQURBS0JnZ3Foa2pPUFFRREFnTklBREJGQWlFQW1IMUYKU1NjZ24wc0lYZUZFb1Z1UzFucUoyOXVlS0JMWXNpYno0aG1KNHo0Q0lFU0lVcjFQRlpPNG5KNGZ0RXF3MnNjOQozWGRxNWRNL09ubVF1Qm9nNmF0NAotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
status:
  conditions: [{type: Reviewed, status: "True", reason: Checked}]
  certificate: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJmRENDQVNHZ0F3SUJBZ0lVYkt5N3BPQjQ3bGVoZjZjcWtITWM1RVNKVUVrd0NnWUlLb1pJemowRUF3SXcKRWpFUU1BNEdBMVVFQXd3SFpYaGhiWEJzWlRBZ0Z3MHlOakV5TWpVeE9USXhNelJhR0E4eU1USTJNVEl3TVRFNQpNakV6TkZvd0VqRVFNQTRHQTFVRUF3d0haWGhoYlhCc1pUQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VICkEwSUFCRmsvZW43L002aXkrM0lkUHFRMlczaytHN0F5ME9XckpYazFpRndnWEM0TEtWbGZvZjk1bWtXVnl6QlUKQTczajhTYlB2bWhNd3FTd1hXQ0NkWHQ3MHNxalV6QlJNQjBHQTFVZERnUVdCQlJDNUJSVm9Td0FJOFJGVUlkMQo3aGoxRjlBQ2RUQWZCZ05WSFNNRUdEQVdnQlJDNUJSVm9Td0FJOFJGVUlkMTdoajFGOUFDZFRBUEJnTlZIUk1CCkFmOEVCVEFEQVFIL01Bb0dDQ3FHU000OUJBTUNBMGtBTUVZQ0lRQ0Y0UWk0enhKY1lVVFRyclluZllSbHJGT2wKVlZYd0U3cGI0WjhnbmxkWitnSWhBUER0VlRMbG80ckFDVkpjQ1R1SFAzdXhtUEt0bmtYVjA4WVJpYjhPbGdxVAotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
---
apiVersion: authentication.k8s.io/v1
kind: TokenReview
spec: {token: not-a-token, audiences: [vault]}
---
apiVersion: authentication.k8s.io/v1
kind: SelfSubjectReview
---
apiVersion: authorization.k8s.io/v1
kind: SubjectAccessReview
spec:
  user: ada
  groups: [staff]
  resourceAttributes:
    verb: list
    resource: pods
    labelSelector: {requirements: [{key: app, operator: In, values: [shop]}]}
    fieldSelector: {rawSelector: spec.nodeName=node-1}
---
apiVersion: authorization.k8s.io/v1
kind: LocalSubjectAccessReview
spec: {user: ada, resourceAttributes: {namespace: parity-a0a0, verb: get, resource: pods}}
---
apiVersion: authorization.k8s.io/v1
kind: SelfSubjectAccessReview
spec: {nonResourceAttributes: {path: /metrics, verb: get}}
---
apiVersion: authorization.k8s.io/v1
kind: SelfSubjectRulesReview
spec: {namespace: default}
