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
              properties:
                note: {type: string}
                retired: {type: string}
                size: {type: integer}
                owner: {type: string}
                low: {type: integer}
                high: {type: integer}
                hosts: {type: array, items: {type: string}}
                port: {type: string}
                tags: {type: array, items: {type: string}}
                serial: {type: integer}
                zone: {type: string}
            status:
              type: object
              properties: {phase: {type: string}, reason: {type: string}}
