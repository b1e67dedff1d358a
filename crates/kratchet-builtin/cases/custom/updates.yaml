apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: pools, kind: Pool}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [zone]
            properties:
              zone: {type: string, maxLength: 3}
              replicas: {type: integer}
              plain: {type: array, items: {type: string, maxLength: 3}}
              unique: {type: array, items: {type: string}, x-kubernetes-list-type: set}
              others: {type: array, items: {type: string}, x-kubernetes-list-type: set}
              keyed:
                type: array
                maxItems: 2
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items: {type: object, required: [name], properties: {name: {type: string}, size: {type: integer, maximum: 5}}}
              open: {type: object, x-kubernetes-preserve-unknown-fields: true, maxProperties: 1}
              both:
                type: object
                properties: {a: {type: integer}, b: {type: integer}}
                allOf: [{properties: {a: {maximum: 5}}}]
          status:
            type: object
            properties: {phase: {type: string, enum: [Ready]}, replicas: {type: integer}}
---
apiVersion: example.com/v1
kind: Pool
metadata: {name: first}
spec: {zone: a}
---
case: an unchanged fault is forgiven
old: {spec: {zone: north}}
new: {spec: {replicas: 2}}
forgiven: [schema-size]
causes: []
---
case: but not before ratcheting
release: "1.29"
old: {spec: {zone: north}}
new: {spec: {replicas: 2}}
causes: [TooLong spec.zone]
---
case: nor with its gate off
release: "1.31"
gates: {CRDValidationRatcheting: false}
old: {spec: {zone: north}}
causes: [TooLong spec.zone]
---
case: a changed fault is not
old: {spec: {zone: north}}
new: {spec: {zone: south}}
causes: [TooLong spec.zone]
---
case: a missing field is forgiven while its object is unchanged
old: {spec: {zone: null}}
new: {metadata: {labels: {a: b}}}
forgiven: [schema-fields]
causes: []
---
case: and no longer when a sibling changes
old: {spec: {zone: null}}
new: {spec: {replicas: 2}}
causes: [Required spec.zone]
---
case: an unchanged list without keys
old: {spec: {plain: [north]}}
new: {spec: {replicas: 2}}
causes: []
---
case: appending to it
old: {spec: {plain: [north]}}
new: {spec: {plain: [north, b]}}
causes: ["TooLong spec.plain[0]"]
---
case: items are matched by key
old: {spec: {keyed: [{name: a, size: 9}]}}
new: {spec: {keyed: [{name: b}, {name: a, size: 9}]}}
causes: []
---
case: a renamed item has no partner
old: {spec: {keyed: [{name: a, size: 9}]}}
new: {spec: {keyed: [{name: b, size: 9}]}}
causes: ["Invalid spec.keyed[0].size"]
---
case: the order of a keyed list does not count
old: {spec: {keyed: [{name: a}, {name: b}, {name: c}]}}
new: {spec: {keyed: [{name: c}, {name: b}, {name: a}]}}
causes: []
---
case: undeclared fields always count as changed
old: {spec: {open: {a: 1, b: 2}}}
causes: [TooMany spec.open]
---
case: an unchanged object under allOf
old: {spec: {both: {a: 9}}}
new: {spec: {replicas: 2}}
causes: []
---
case: inside allOf nothing is forgiven by itself
old: {spec: {both: {a: 9}}}
new: {spec: {both: {b: 1}}}
causes: ["Invalid <nil>", Invalid spec.both.a]
---
case: one old repeat forgives all new ones
old: {spec: {unique: [a, a]}}
new: {spec: {others: [b, b]}}
forgiven: [schema-list-type]
causes: []
---
case: a new repeat
old: {}
new: {spec: {others: [b, b]}}
causes: ["Duplicate spec.others[1]"]
---
case: a create drops the status
new: {status: {phase: Lost}}
causes: []
---
case: an update keeps the old one
old: {}
new: {status: {phase: Lost}}
causes: []
---
case: a status write ignores the spec
subresource: status
old: {}
new: {spec: {zone: north}, status: {phase: Lost}}
causes: [NotSupported status.phase]
---
case: a status write ratchets
subresource: status
old: {status: {phase: Lost}}
new: {status: {replicas: 1}}
causes: []
---
case: a release later than the rest
release: "1.30"
subresource: status
old: {status: {phase: Lost}}
new: {status: {replicas: 1}}
causes: [NotSupported phase]
---
case: at first it was checked against the whole schema
release: "1.25"
subresource: status
old: {spec: {zone: north}}
new: {status: {replicas: 1}}
causes: [TooLong spec.zone]
---
case: the scale subresource's count
new: {spec: {replicas: -1}}
causes: [Invalid .spec.replicas]
---
case: which does not ratchet
old: {spec: {replicas: -1}}
causes: [Invalid .spec.replicas]
---
case: its count in the status
subresource: status
old: {}
new: {status: {replicas: 3000000000}}
causes: [Invalid .status.replicas]
