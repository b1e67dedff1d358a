apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.example.com}
spec:
  group: example.com
  names: {kind: Pool, plural: pools}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema: &schema
        openAPIV3Schema:
          type: object
          properties:
            status:
              type: object
              properties:
                ips: {type: array, items: {type: string}}
            spec:
              type: object
              properties:
                size: {type: integer}
                max-size: {type: integer}
                namespace: {type: string, nullable: true}
                ratio: {type: number}
                day: {type: string, format: date}
                timeout: {type: string, format: duration}
                ips: {type: array, items: {type: string}}
                tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                limits: {type: object, additionalProperties: {type: integer}}
                part: {type: object, x-kubernetes-preserve-unknown-fields: true}
                zones:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string}
                      size: {type: integer}
                      ips: {type: array, items: {type: string}}
    - {name: v2, served: true, storage: false, subresources: {status: {}}, schema: *schema}
