# Every way in which a custom resource can be refused.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: probes.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Probe, plural: probes}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas, labelSelectorPath: .status.selector}
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations: [{rule: "self.metadata.name != 'root'", message: not that name}]
        properties:
          status:
            type: object
            oneOf: [{required: [phase]}, {required: [selector]}]
            x-kubernetes-validations: [{rule: "!has(self.phase) || self.phase != 'bad'"}]
            properties:
              phase: {type: string, pattern: '^[a-z]+$'}
              replicas: {type: integer}
              selector: {x-kubernetes-int-or-string: true}
          spec:
            type: object
            properties:
              replicas: {x-kubernetes-preserve-unknown-fields: true}
              text: {type: string, minLength: 2, maxLength: 8, pattern: '^[a-z]+$'}
              letter: {type: string, maxLength: 1, enum: [a, b]}
              time: {type: string, format: date-time}
              count: {type: integer, format: int32, minimum: 1, maximum: 10000000, multipleOf: 2}
              level: {type: integer, enum: [1, 2]}
              ratio: {type: number, minimum: 0.00001, exclusiveMinimum: true, maximum: 1.0e+21, exclusiveMaximum: true}
              step: {type: number, multipleOf: 0.5, maximum: 2.5}
              whole: {type: number, maximum: 2.5}
              flag: {type: boolean}
              port: {x-kubernetes-int-or-string: true}
              anyPort: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
              list: {type: array, minItems: 1, maxItems: 2, items: {type: string, minLength: 1}}
              single: {type: array, maxItems: 1, items: {type: integer}}
              map: {type: object, minProperties: 1, maxProperties: 2, additionalProperties: {type: integer, minimum: 0}}
              closed: {type: object, additionalProperties: false}
              shape: {type: object, enum: [{a: 1}], x-kubernetes-preserve-unknown-fields: true}
              pair:
                type: object
                required: [left, right]
                properties: {left: {type: string}, right: {type: string}, size: {type: integer, minimum: 1}}
              any: {type: string, maxLength: 3, anyOf: [{format: ipv4}, {format: ipv6}]}
              one:
                type: object
                oneOf: [{required: [a]}, {required: [b]}]
                properties: {a: {type: string}, b: {type: string}}
              all: {type: string, allOf: [{minLength: 2}, {pattern: '^a'}]}
              none: {type: string, not: {enum: [x]}}
              set: {type: array, x-kubernetes-list-type: set, items: {x-kubernetes-int-or-string: true}}
              keyed:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name, port]
                items:
                  type: object
                  required: [name, port]
                  properties: {name: {type: string}, port: {type: integer}, note: {type: string}}
              inner: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              word:
                type: string
                maxLength: 20
                x-kubernetes-validations:
                - rule: " self != 'plain' "
                - {rule: "!self.startsWith('told')", message: "is told "}
                - {rule: "self != 'computed'", messageExpression: "'is ' + self"}
                - {rule: "self != 'forbidden'", message: is forbidden, reason: FieldValueForbidden}
                - {rule: "self != 'required'", message: is required, reason: FieldValueRequired}
                - {rule: "self != 'duplicate'", message: is a duplicate, reason: FieldValueDuplicate}
                - {rule: "self != 'told twice'", message: and again}
              fixed: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf, message: is immutable}]}
              link: {type: string, maxLength: 20, x-kubernetes-validations: [{rule: "url(self).getScheme() == 'https'"}]}
              share: {type: number, x-kubernetes-validations: [{rule: self < 1.0}]}
              either: {x-kubernetes-int-or-string: true, x-kubernetes-validations: [{rule: self > 1}]}
              items: {type: array, maxItems: 5, items: {type: integer}, x-kubernetes-validations: [{rule: "self[1] / self[0] > 0"}]}
              nested:
                type: object
                x-kubernetes-validations:
                - {rule: self.size < 5, message: is too large, fieldPath: .size}
                - {rule: self.size != 3, message: is three}
                - {rule: self.size != 2, reason: FieldValueDuplicate}
                properties: {size: {type: integer}}
              byKey:
                type: object
                maxProperties: 5
                additionalProperties: {type: boolean, x-kubernetes-validations: [{rule: self}]}
