- |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: ws.a.b}
  spec:
    group: a.b
    scope: Namespaced
    names: {kind: W, plural: ws}
    versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}, scale: {specReplicasPath: .spec.i, statusReplicasPath: .status.i}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-validations: [{rule: self.l == oldSelf.l, messageExpression: string(self.i), fieldPath: .i}]
              oneOf: [{required: [i]}, {not: {minProperties: 1}}]
              properties:
                i: {type: integer, default: 2, multipleOf: 2, maximum: 9}
                l: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {type: object, required: [k], properties: {k: {type: string, pattern: a+, format: uri}}}}
  ---
  {apiVersion: a.b/v1, kind: W, metadata: {name: a, resourceVersion: "1"}, spec: {l: [{k: /a}]}}
  ---
  {apiVersion: a.b/v1, kind: W, metadata: {name: a}, spec: {i: 3, l: [{k: b}, {k: /a}]}}
