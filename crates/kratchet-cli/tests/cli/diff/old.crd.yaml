apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1beta1
      served: true
      storage: false
      schema: {openAPIV3Schema: {type: object}}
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
              properties:
                note: {type: string}
                size: {type: integer, maximum: 20}
                colour: {type: string, enum: [red, green, blue]}
                code: {type: string, pattern: "^[a-z0-9]+$"}
                word: {type: string, pattern: "^[a-z]+$"}
                port: {type: string}
                mode: {type: string, default: fast}
                legacy: {type: boolean}
                hosts: {type: array, items: {type: string}}
                tags: {type: array, items: {type: string}}
                owner: {type: object, properties: {name: {type: string}}}
                low: {type: integer}
                high: {type: integer}
                class: {type: string}
                epoch: {type: integer}
            status:
              type: object
              properties:
                phase: {type: string}
