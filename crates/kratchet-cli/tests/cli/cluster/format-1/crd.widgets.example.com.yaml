# Saved by `kratchet snapshot` as crd.widgets.example.com.yaml, which it may rewrite or remove.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
  uid: widgets.example.com
spec:
  group: example.com
  names:
    kind: Widget
    plural: widgets
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              description:
                default: 'no'
                enum:
                - 'no'
                - '1.0'
                type: string
              size:
                maximum: 9
                type: integer
            type: object
            x-kubernetes-validations:
            - message: may only grow
              rule: "self.size >=\n  oldSelf.size"
        type: object
    served: true
    storage: true
status:
  conditions:
  - status: 'True'
    type: Established
  storedVersions:
  - v1
