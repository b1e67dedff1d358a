apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: things, kind: Thing}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object}}
---
case: a field without a type
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {description: text}}}}}}}}
causes: ["Required spec.validation.openAPIV3Schema.properties[a].type"]
---
case: an array without items
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: array}}}}}}}}
causes: ["Required spec.validation.openAPIV3Schema.properties[a].items"]
---
case: an unknown type
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: "null"}}}}}}}}
causes:
- NotSupported spec.validation.openAPIV3Schema.properties[a].type
- Forbidden spec.validation.openAPIV3Schema.properties[a].type
---
case: a reference hides the faults of structure
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {$ref: "#/b"}}}}}}}}
causes: ["Forbidden spec.validation.openAPIV3Schema.properties[a].$ref"]
---
case: the schema keyword
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {$schema: draft-04}}}}}}
causes: [Invalid spec.validation.openAPIV3Schema]
---
case: an unknown keyword
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: string, readOnly: true}}}}}}}}
causes: ["Invalid spec.versions[0].schema.openAPIV3Schema.properties[a].readOnly"]
---
case: an unknown keyword under items is dropped
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: array, items: {type: string, readOnly: true}}}}}}}}}
warnings: [crd-ignored-keyword]
causes: []
---
case: unique items
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: array, items: {type: string}, uniqueItems: true}}}}}}}}
causes: ["Forbidden spec.validation.openAPIV3Schema.properties[a].uniqueItems"]
---
case: a closed object
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: object, properties: {b: {type: string}}, additionalProperties: false}}}}}}}}
causes: ["Forbidden spec.validation.openAPIV3Schema.properties[a].additionalProperties"]
---
case: a look-ahead
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: string, pattern: "(?!a)"}}}}}}}}
causes: ["Invalid spec.validation.openAPIV3Schema.properties[a].pattern"]
---
case: an unknown format
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: string, format: colour}}}}}}}}
warnings: [crd-unknown-format]
causes: []
---
case: a type in an alternative
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: string, oneOf: [{type: string}]}}}}}}}}
causes: ["Forbidden spec.validation.openAPIV3Schema.properties[a].oneOf[0].type"]
---
case: the long form of int-or-string
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {x-kubernetes-int-or-string: true, allOf: [{anyOf: [{type: integer}, {type: string}]}]}}}}}}}}
causes: []
---
case: a field that only an alternative of the root has
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {anyOf: [{properties: {a: {minLength: 1}}}]}}}}}}
causes: ["Required spec.validation.openAPIV3Schema.properties[a]"]
---
case: further down that goes unnoticed
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: object, anyOf: [{properties: {b: {minLength: 1}}}]}}}}}}}}
causes: []
---
case: alternatives at the root with a status
new: {spec: {versions: {0: {subresources: {status: {}}, schema: {openAPIV3Schema: {anyOf: [{required: [a]}]}}}}}}
causes: [Invalid spec.validation.openAPIV3Schema]
---
case: metadata with a description
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {metadata: {type: object, description: text}}}}}}}}
causes: ["Forbidden spec.validation.openAPIV3Schema.properties[metadata]"]
---
case: an empty embedded resource
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: object, x-kubernetes-embedded-resource: true}}}}}}}}
causes: ["Required spec.validation.openAPIV3Schema.properties[a].properties"]
---
case: a set of objects
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: array, x-kubernetes-list-type: set, items: {type: object}}}}}}}}}
causes: ["Invalid spec.validation.openAPIV3Schema.properties[a].items.x-kubernetes-map-type"]
---
case: an optional key and a missing one
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [b, c], items: {type: object, properties: {b: {type: string}}}}}}}}}}}
causes:
- Invalid spec.validation.openAPIV3Schema.properties[a].x-kubernetes-list-map-keys
- Required spec.validation.openAPIV3Schema.properties[a].items.properties[b].default
---
case: a default outside its bounds
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: integer, minimum: 1, default: 0}}}}}}}}
causes: ["Invalid spec.validation.openAPIV3Schema.properties[a].default"]
---
case: an item of a default
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: array, items: {type: string}, default: [1]}}}}}}}}
causes: ["TypeInvalid spec.validation.openAPIV3Schema.properties[a].default.[0]"]
---
case: a default with an unknown field
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: object, default: {b: 1}}}}}}}}}
causes: ["Invalid spec.validation.openAPIV3Schema.properties[a].default"]
---
case: a default gets no defaults
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: object, default: {}, required: [b], properties: {b: {type: integer, default: 1}}}}}}}}}}
causes: ["Required spec.validation.openAPIV3Schema.properties[a].default.b"]
---
case: a default under additionalProperties goes unchecked
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: object, additionalProperties: {type: string, default: 1}}}}}}}}}
causes: []
---
case: a default for the name
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {metadata: {type: object, properties: {name: {type: string, default: a}}}}}}}}}}
causes: ["Forbidden spec.validation.openAPIV3Schema.properties[metadata].properties[name].default"]
---
case: a default for an embedded kind
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: object, x-kubernetes-embedded-resource: true, properties: {kind: {type: string, default: a_b}}}}}}}}}}
causes: ["Invalid spec.validation.openAPIV3Schema.properties[a].properties[kind].default"]
---
case: malformed metadata in a default
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true, default: {apiVersion: v1, kind: A, metadata: {name: 1}}}}}}}}}}
causes: ["Invalid spec.validation.openAPIV3Schema.properties[a].default.metadata"]
---
case: a default that breaks a rule
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: integer, default: 0, x-kubernetes-validations: [{rule: self > 0}]}}}}}}}}
causes: ["Invalid spec.validation.openAPIV3Schema.properties[a].default"]
---
case: a rule with the wrong types
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: integer, x-kubernetes-validations: [{rule: "self == 'a'"}, {rule: self + 1}]}}}}}}}}
causes:
- Invalid spec.validation.openAPIV3Schema.properties[a].x-kubernetes-validations[0].rule
- Invalid spec.validation.openAPIV3Schema.properties[a].x-kubernetes-validations[1].rule
---
case: a malformed entry hides that
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: integer, x-kubernetes-validations: [{rule: self + 1, reason: Bad, fieldPath: .b}]}}}}}}}}
causes:
- NotSupported spec.validation.openAPIV3Schema.properties[a].x-kubernetes-validations[0].reason
- Invalid spec.validation.openAPIV3Schema.properties[a].x-kubernetes-validations[0].fieldPath
---
case: a message that is no string
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: integer, x-kubernetes-validations: [{rule: self > 0, messageExpression: self}]}}}}}}}}
causes: ["Invalid spec.validation.openAPIV3Schema.properties[a].x-kubernetes-validations[0].messageExpression"]
---
case: a rule on a field without a type
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {x-kubernetes-preserve-unknown-fields: true, x-kubernetes-validations: [{rule: 'true'}]}}}}}}}}
causes: ["InternalError spec.validation.openAPIV3Schema.properties[a].x-kubernetes-validations"]
---
case: oldSelf in a list without keys
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: array, items: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}}}}}}}}}
causes: ["Invalid spec.validation.openAPIV3Schema.properties[a].items.x-kubernetes-validations[0].rule"]
---
case: optionalOldSelf without oldSelf
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: integer, x-kubernetes-validations: [{rule: self > 0, optionalOldSelf: false}]}}}}}}}}
causes: ["Invalid spec.validation.openAPIV3Schema.properties[a].x-kubernetes-validations[0].optionalOldSelf"]
---
case: a rule over unbounded strings
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: array, items: {type: string}, x-kubernetes-validations: [{rule: "self.all(x, x.contains('a'))"}]}}}}}}}}
causes:
- Forbidden spec.validation.openAPIV3Schema
- Forbidden spec.validation.openAPIV3Schema.properties[a].x-kubernetes-validations[0].rule
---
case: the same with bounds
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: array, maxItems: 99, items: {type: string, maxLength: 99}, x-kubernetes-validations: [{rule: "self.all(x, x.contains('a'))"}]}}}}}}}}
causes: []
---
case: a cheap rule that runs too often
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: array, maxItems: 9000000, items: {type: integer, x-kubernetes-validations: [{rule: self > 0}]}}}}}}}}}
causes: ["Forbidden spec.validation.openAPIV3Schema.properties[a].items.x-kubernetes-validations[0].rule"]
---
case: which is forgiven in an unchanged schema
old: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: array, maxItems: 9000000, items: {type: integer, x-kubernetes-validations: [{rule: self > 0}]}}}}}}}}}
forgiven: [crd-rule-cost]
causes: []
---
case: a library that is too new for a new rule
release: "1.30"
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: string, maxLength: 50, x-kubernetes-validations: [{rule: isIP(self)}]}}}}}}}}
causes: ["Invalid spec.validation.openAPIV3Schema.properties[a].x-kubernetes-validations[0].rule"]
---
case: but not for a stored one
release: "1.30"
old: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: string, maxLength: 50, x-kubernetes-validations: [{rule: isIP(self)}]}}}}}}}}
causes: []
---
case: a scalar for items is no schema
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {properties: {a: {type: array, items: true}}}}}}}}
causes: ["Required spec.validation.openAPIV3Schema.properties[a].items"]
---
case: the schemas under a refused keyword are still looked at
new: {spec: {versions: {0: {schema: {openAPIV3Schema: {definitions: {a: {id: a}}}}}}}}
causes:
- Forbidden spec.validation.openAPIV3Schema.definitions
- Forbidden spec.validation.openAPIV3Schema.definitions[a].id
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: widgets, kind: Widget}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations: [{rule: "self.parts.all(part, self.metadata.name.contains(part))"}]
          properties:
            parts: {type: array, maxItems: 20, items: {type: string, maxLength: 8}}
---
case: a name was taken to fill a request
causes: ["Forbidden spec.validation.openAPIV3Schema.x-kubernetes-validations[0].rule"]
---
case: now it has at most 253 characters
release: "1.37"
source: changelog and API types
causes: []
