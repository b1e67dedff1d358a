# These kinds change how the server acts, so they are stored only exactly as written here.
# Keep them inert: they match no request, and they make the server call nothing.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: check-a0a0}
webhooks:
  - name: check.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    matchPolicy: Exact
    timeoutSeconds: 5
    clientConfig: {service: {namespace: nowhere, name: nothing, path: /check, port: 8443}, caBundle: aGVsbG8=}
    rules: [{apiGroups: [unserved.example.com], apiVersions: [v1], resources: [nothings], operations: [CREATE, UPDATE], scope: Namespaced}]
    namespaceSelector: {matchLabels: {example.com/never: set}}
    objectSelector: {matchExpressions: [{key: example.com/never, operator: Exists}]}
    matchConditions: [{name: named, expression: "object.metadata.name == 'nothing'"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: change-a0a0}
webhooks:
  - name: change.example.com
    admissionReviewVersions: [v1, v1beta1]
    sideEffects: NoneOnDryRun
    failurePolicy: Ignore
    reinvocationPolicy: IfNeeded
    clientConfig: {url: "https://nothing.invalid/change"}
    rules: [{apiGroups: [unserved.example.com], apiVersions: ["*"], resources: [nothings, nothings/status], operations: ["*"]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: replicas-a0a0}
spec:
  failurePolicy: Ignore
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules: [{apiGroups: [unserved.example.com], apiVersions: [v1], resources: [nothings], operations: [CREATE]}]
    excludeResourceRules: [{apiGroups: [unserved.example.com], apiVersions: [v1], resources: [nothings], resourceNames: [spare], operations: [CREATE]}]
  matchConditions: [{name: people, expression: "!request.userInfo.username.startsWith('system:')"}]
  variables: [{name: replicas, expression: object.spec.replicas}]
  validations:
    - {expression: variables.replicas <= int(params.data.most), message: Too many replicas., reason: Invalid}
    - {expression: has(object.metadata.labels), messageExpression: "'no labels on ' + string(object.metadata.name)"}
  auditAnnotations: [{key: replicas, valueExpression: string(variables.replicas)}]
status:
  observedGeneration: 1
  typeChecking: {expressionWarnings: [{fieldRef: "spec.validations[0].expression", warning: Unknown field.}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: replicas-a0a0}
spec:
  policyName: no-such-policy
  validationActions: [Warn, Audit]
  paramRef: {name: limits, namespace: default, parameterNotFoundAction: Allow}
  matchResources:
    objectSelector: {matchLabels: {example.com/never: set}}
    resourceRules: [{apiGroups: [unserved.example.com], apiVersions: [v1], resources: [nothings], operations: [CREATE]}]
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.local-a0a0.example.com}
spec: {group: local-a0a0.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 10}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: nobody-a0a0}
spec:
  matchingPrecedence: 9000
  priorityLevelConfiguration: {name: no-such-level}
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects:
        - {kind: User, user: {name: nobody.example.com}}
        - {kind: Group, group: {name: nobodies.example.com}}
        - {kind: ServiceAccount, serviceAccount: {namespace: nowhere, name: nobody}}
      resourceRules: [{verbs: [get], apiGroups: [unserved.example.com], resources: [nothings], namespaces: [nowhere]}]
      nonResourceRules: [{verbs: [get], nonResourceURLs: [/nothing/*]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: idle-a0a0}
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 1
    lendablePercent: 50
    borrowingLimitPercent: 10
    limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4, queueLengthLimit: 50}}
status: {conditions: [{type: Reviewed, status: "True"}]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.stored-a0a0.example.com}
spec:
  group: stored-a0a0.example.com
  scope: Namespaced
  names: {plural: gadgets, singular: gadget, kind: Gadget, shortNames: [gd], categories: [tools]}
  conversion: {strategy: None}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}, scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}}
      additionalPrinterColumns: [{name: Replicas, type: integer, jsonPath: .spec.replicas}]
      selectableFields: [{jsonPath: .spec.colour}]
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [colour]
              x-kubernetes-validations: [{rule: self.replicas <= 10, message: Too many replicas.}]
              properties:
                colour: {type: string, enum: [red, green]}
                replicas: {type: integer, minimum: 0, default: 1}
                ports:
                  type: array
                  maxItems: 8
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items: {type: object, required: [name], properties: {name: {type: string, pattern: "^[a-z]+$"}}}
            status: {type: object, properties: {replicas: {type: integer}}}
    - name: v1beta1
      served: true
      storage: false
      deprecated: true
      deprecationWarning: Use v1.
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
