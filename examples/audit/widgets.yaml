# The next release of a CRD, which adds the rule on spec.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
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
              required: [low, high]
              x-kubernetes-validations:
                - rule: self.low <= self.high
              properties:
                low: {type: integer}
                high: {type: integer}
