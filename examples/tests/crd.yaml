apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.example.com
spec:
  group: example.com
  names: {kind: Queue, plural: queues}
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
              required: [broker]
              x-kubernetes-validations:
                - rule: "!has(self.minWorkers) || self.minWorkers <= self.workers"
                  message: minWorkers must not exceed workers
              properties:
                broker:
                  type: string
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: broker is immutable
                workers: {type: integer, default: 1, maximum: 64}
                minWorkers: {type: integer}
            status:
              type: object
              properties:
                phase: {type: string, enum: [Pending, Ready]}
