apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: chores.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: chores, kind: Chore}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              frozen:
                type: object
                properties:
                  size: {type: integer}
                  extras: {type: object, x-kubernetes-preserve-unknown-fields: true}
                x-kubernetes-validations: [{rule: "!oldSelf.hasValue() || self == oldSelf.value()", optionalOldSelf: true}]
              escaped:
                type: object
                properties: {x-y: {type: integer}}
                x-kubernetes-validations:
                - {rule: "!oldSelf.hasValue() || !has(oldSelf.value().x__dash__y)", optionalOldSelf: true}
              left: {type: string, x-kubernetes-validations: [{rule: "quantity('1').add(1) == quantity(self)"}]}
              right: {type: string, x-kubernetes-validations: [{rule: "quantity(self) == quantity('1').add(1)"}]}
---
apiVersion: example.com/v1
kind: Chore
metadata: {name: sweep}
---
case: an optional oldSelf equals an unchanged object
old: {spec: {frozen: {size: 1}}}
causes: []
---
case: but cannot be compared with one that has undeclared fields
old: {spec: {frozen: {extras: {a: 1}}}}
causes: [Invalid spec.frozen]
---
case: an optional oldSelf has no escaped names
old: {spec: {escaped: {x-y: 1}}}
causes: []
---
case: a sum of quantities can stand only to the left of an equals sign
new: {spec: {left: "2", right: "2"}}
causes: [Invalid spec.right]
