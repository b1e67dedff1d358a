apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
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
              x-kubernetes-validations:
                - rule: "!has(self.low) || !has(self.high) || self.low <= self.high"
              properties:
                note: {type: string}
                size: {type: integer, maximum: 10}
                colour: {type: string, enum: [red, green]}
                code: {type: string, pattern: "^[a-z][a-z0-9]*$"}
                word: {type: string, pattern: "^[a-zA-Z]+$"}
                port: {type: integer}
                mode: {type: string, default: slow}
                hosts: {type: array, items: {type: string, maxLength: 3}}
                tags: {type: array, items: {type: string}, x-kubernetes-list-type: set}
                owner: {type: object, required: [name], properties: {name: {type: string}}}
                low: {type: integer}
                high: {type: integer}
                class: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}
                epoch: {type: integer, x-kubernetes-validations: [{rule: self > oldSelf}]}
                extra: {type: string}
            status:
              type: object
              properties:
                phase: {type: string, enum: [Up]}
