apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: routes.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: routes, kind: Route}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations: [{rule: "self.metadata.name != 'reserved'"}]
        properties:
          spec:
            type: object
            x-kubernetes-validations:
            - {rule: self.min <= self.max, fieldPath: .min, reason: FieldValueForbidden, messageExpression: string(self.max)}
            properties:
              min: {type: integer, default: 0}
              max: {type: integer}
              mode: {type: string, enum: [fast]}
              note: {type: string, pattern: ^a}
              class: {type: string, maxLength: 9, x-kubernetes-validations: [{rule: self == oldSelf}]}
              stage:
                type: integer
                x-kubernetes-validations: [{rule: "oldSelf.hasValue() || self == 1", optionalOldSelf: true}]
              target:
                type: object
                properties: {port: {type: integer}, weight: {type: integer, default: 1}}
                x-kubernetes-validations: [{rule: self == oldSelf}]
              labels:
                type: object
                maxProperties: 4
                additionalProperties: {type: integer, x-kubernetes-validations: [{rule: self > 0}]}
                x-kubernetes-validations: [{rule: "!('a.b' in self)", fieldPath: "['a.b']"}]
              plain: {type: array, maxItems: 4, items: {type: integer, x-kubernetes-validations: [{rule: self > 0}]}}
              keyed:
                type: array
                maxItems: 4
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [id]
                items:
                  type: object
                  required: [id, size]
                  properties: {id: {type: integer}, size: {type: integer}}
                  x-kubernetes-validations: [{rule: self.size >= oldSelf.size}]
---
apiVersion: example.com/v1
kind: Route
metadata: {name: first}
spec: {max: 5}
---
case: rules see defaults
causes: []
---
case: a rule at the root
new: {metadata: {name: reserved}}
causes: ["Invalid <nil>"]
---
case: a reason and a field path
new: {spec: {min: 6}}
causes: [Forbidden spec.min]
---
case: a field path into a map, whose entries are written in brackets
new: {spec: {labels: {a.b: 0}}}
causes: ["Invalid spec.labels.[a.b]", "Invalid spec.labels[a.b]"]
---
case: a missing field is an error at the rule's own place
new: {spec: {max: null}}
causes: [Invalid spec]
---
case: an error is never forgiven
old: {spec: {max: null}}
causes: [Invalid spec]
---
case: a value outside an enum keeps the rules from running
new: {spec: {min: 6, mode: slow}}
causes: [NotSupported spec.mode, "Invalid <nil>"]
---
case: a pattern does not
new: {spec: {min: 6, note: b}}
causes: [Invalid spec.note, Forbidden spec.min]
---
case: nor does a forgiven enum
old: {spec: {mode: slow}}
new: {spec: {min: 6}}
causes: [Forbidden spec.min]
---
case: a rule on an unchanged object is forgiven
old: {spec: {min: 6}}
forgiven: [cel-rule]
causes: []
---
case: but not when any field of it changes
old: {spec: {min: 6}}
new: {spec: {note: a}}
causes: [Forbidden spec.min]
---
case: an item of an unchanged list is forgiven
old: {spec: {plain: [0]}}
new: {spec: {note: a}}
causes: []
---
case: an item of a changed list is not
old: {spec: {plain: [0]}}
new: {spec: {plain: [0, 1]}}
causes: ["Invalid spec.plain[0]"]
---
case: an immutable field changes
old: {spec: {class: a}}
new: {spec: {class: b}}
causes: [Invalid spec.class]
---
case: it may be set
old: {}
new: {spec: {class: b}}
causes: []
---
case: and removed
old: {spec: {class: a}}
new: {spec: {class: null}}
causes: []
---
case: a zero differs from a missing field
old: {spec: {target: {port: 0}}}
new: {spec: {target: {port: null}}}
causes: [Invalid spec.target]
---
case: the old object gets its defaults
old: {spec: {target: {port: 1}}}
new: {spec: {target: {weight: 1}}}
causes: []
---
case: an optional oldSelf on a create
new: {spec: {stage: 2}}
causes: [Invalid spec.stage]
---
case: and on an update
old: {spec: {stage: 1}}
new: {spec: {stage: 2}}
causes: []
---
case: oldSelf follows the key
old: {spec: {keyed: [{id: 1, size: 5}]}}
new: {spec: {keyed: [{id: 2, size: 1}, {id: 1, size: 4}]}}
causes: ["Invalid spec.keyed[1]"]
