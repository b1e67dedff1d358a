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
        properties:
          metadata: {type: object, properties: {name: {type: string, maxLength: 10}}}
          spec:
            type: object
            required: [size, mode]
            properties:
              size: {type: integer, format: int32, minimum: 1, maximum: 10, exclusiveMaximum: true}
              count: {type: integer, format: int32}
              mode: {type: string, enum: [fast, safe], default: safe}
              note: {type: string, nullable: true, minLength: 2, maxLength: 3, pattern: "^[^x]*$"}
              level: {type: string, nullable: true, enum: [low, null]}
              ratio: {type: number, multipleOf: 0.5}
              since: {type: string, format: date-time}
              host: {type: string, format: k8s-short-name}
              address: {type: string, anyOf: [{format: ipv4}, {format: ipv6}]}
              port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
              tags: {type: array, maxItems: 3, items: {type: string}, x-kubernetes-list-type: set}
              weights: {type: array, items: {type: integer, default: 1}}
              limits: {type: object, minProperties: 1, additionalProperties: {type: integer}}
              anything: {type: object, additionalProperties: true}
              free:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties: {strict: {type: object, properties: {known: {type: string}}}}
              source:
                type: object
                properties: {git: {type: string}, image: {type: string}}
                oneOf: [{required: [git]}, {required: [image], properties: {image: {minLength: 3}}}]
                not: {required: [git], properties: {git: {enum: [none]}}}
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [number, protocol]
                items:
                  type: object
                  required: [number]
                  properties: {number: {type: integer}, protocol: {type: string, default: TCP}}
              template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: first}
spec: {size: 1}
---
case: a default stands in for a required field
causes: []
---
case: a required field is missing
new: {spec: {size: null}}
causes: [Required spec.size]
---
case: an unknown field
new: {spec: {sise: 2}}
causes: [Invalid spec.sise]
---
case: an unknown field in metadata
new: {metadata: {label: {a: b}}}
causes: [Invalid metadata.label]
---
case: unknown fields are kept where the schema says so
new: {spec: {free: {a: {b: 1}}}}
causes: []
---
case: a declared field below that is strict again
new: {spec: {free: {strict: {a: 1}}}}
causes: [Invalid spec.free.strict.a]
---
case: additionalProperties true takes scalars
new: {spec: {anything: {a: 1, b: [2]}}}
causes: []
---
case: but no fields below them
new: {spec: {anything: {a: {b: 1}}}}
causes: [Invalid spec.anything.a]
---
case: the schema bounds the name
new: {metadata: {name: much-too-long}}
causes: [TooLong metadata.name]
---
case: an exclusive maximum
new: {spec: {size: 10}}
causes: [Invalid spec.size]
---
case: a string for an integer
new: {spec: {size: "2"}}
causes: [TypeInvalid spec.size]
---
case: a fraction for an integer
new: {spec: {count: 1.5}}
causes: [TypeInvalid spec.count]
---
case: int32 is not checked yet
new: {spec: {count: 3000000000}}
causes: []
---
case: int32 is checked
release: "1.36"
source: Go source
new: {spec: {count: 3000000000}}
causes: ["Invalid <nil>"]
---
case: a value outside the enum
new: {spec: {mode: slow}}
causes: [NotSupported spec.mode]
---
case: lengths count characters
new: {spec: {note: äöü}}
causes: []
---
case: a wrong length hides the pattern
new: {spec: {note: xxxx}}
causes: [TooLong spec.note]
---
case: a pattern
new: {spec: {note: ax}}
causes: [Invalid spec.note]
---
case: a multiple of a fraction
new: {spec: {ratio: 1.5}}
causes: []
---
case: for a whole value the factor is cut to 0
new: {spec: {ratio: 2}}
causes: [Invalid spec.ratio]
---
case: a format
new: {spec: {since: yesterday}}
causes: [TypeInvalid spec.since]
---
case: a list passes for a string with a format
new: {spec: {since: [1]}}
causes: []
---
case: a format that the release ignores
new: {spec: {host: Not_A_Name}}
causes: []
---
case: the same format a release later
release: "1.35"
source: Go source
new: {spec: {host: Not_A_Name}}
causes: [TypeInvalid spec.host]
---
case: the second alternative fits
new: {spec: {address: "::1", port: http}}
causes: []
---
case: no alternative fits
new: {spec: {address: home}}
causes: ["Invalid <nil>", TypeInvalid spec.address]
---
case: a boolean for an int-or-string
new: {spec: {port: true}}
causes: ["Invalid <nil>", TypeInvalid spec.port]
---
case: the nearest alternative is reported
new: {spec: {source: {image: a}}}
causes: ["Invalid <nil>", Invalid spec.source.image]
---
case: two alternatives of oneOf fit
new: {spec: {source: {git: a, image: abc}}}
causes: ["Invalid <nil>"]
---
case: a value is ruled out
new: {spec: {source: {git: none}}}
causes: ["Invalid <nil>"]
---
case: a null item takes the default
new: {spec: {weights: [2, null]}}
causes: []
---
case: a null item without a default
new: {spec: {tags: [null]}}
causes: ["TypeInvalid spec.tags[0]"]
---
case: only the first repeat in a set is named
new: {spec: {tags: [a, a, a, b]}}
causes: [TooMany spec.tags, "Duplicate spec.tags[1]"]
---
case: keys are compared after defaults
new: {spec: {ports: [{number: 1}, {number: 1, protocol: TCP}]}}
causes: ["Duplicate spec.ports[1]"]
---
case: keys that differ in one part
new: {spec: {ports: [{number: 1}, {number: 1, protocol: UDP}]}}
causes: []
---
case: an empty map
new: {spec: {limits: {}}}
causes: [Invalid spec.limits]
---
case: the keys of a map are written with dots
new: {spec: {limits: {a/b: x}}}
causes: [TypeInvalid spec.limits.a/b]
---
case: an embedded resource needs no name
new: {spec: {template: {apiVersion: v1, kind: Pod, metadata: {labels: {a: b}}}}}
causes: []
---
case: an embedded resource without its type
new: {spec: {template: {data: 1}}}
causes: [Required spec.template.apiVersion, Required spec.template.kind]
---
case: the metadata of an embedded resource
new: {spec: {template: {apiVersion: a/b/c, kind: Pod, metadata: {labels: {a: "!"}}}}}
causes: [Invalid spec.template.apiVersion, Invalid spec.template.metadata.labels]
---
case: a finalizer without a domain only warns
new: {metadata: {finalizers: [cleanup]}}
warnings: [custom-finalizer-domain]
causes: []
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: nulls}
spec: {size: 1, mode: null, ratio: null, note: null, limits: {a: 1, b: null}}
---
case: a null is defaulted, dropped or kept
causes: []
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: nulls}
spec: {size: null, level: null}
---
case: a dropped null is missing, and a kept one is in no enum
causes: [Required spec.size, NotSupported spec.level]
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: copied}
spec: {size: 1, template: {apiVersion: v1, kind: Pod, metadata: {managedFields: [{manager: a}]}}}
---
case: the managers of an embedded resource are checked
causes: ["Invalid spec.template.metadata.managedFields[0].operation"]
