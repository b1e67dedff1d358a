apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [owner]
              x-kubernetes-validations:
                - rule: "!has(self.low) || self.low <= self.high"
                - rule: has(self.zone) == has(oldSelf.zone)
              properties:
                note: {type: string}
                size: {type: integer, maximum: 10}
                owner: {type: string}
                low: {type: integer}
                high: {type: integer}
                hosts: {type: array, items: {type: string, pattern: "^[a-z.]+$"}}
                port: {type: integer}
                tags: {type: array, items: {type: string}, x-kubernetes-list-type: set}
                serial: {type: integer, x-kubernetes-validations: [{rule: self > oldSelf}]}
                zone: {type: string, maxLength: 4, x-kubernetes-validations: [{rule: self == oldSelf}]}
            status:
              type: object
              required: [reason]
              properties: {phase: {type: string}, reason: {type: string}}
