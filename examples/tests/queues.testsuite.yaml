name: Queue
crd: crd.yaml
tests:
  onCreate:
    - name: has one worker by default
      initial: |
        apiVersion: example.com/v1
        kind: Queue
        spec: {broker: main}
      expected: |
        apiVersion: example.com/v1
        kind: Queue
        spec: {broker: main, workers: 1}
    - name: needs a broker
      initial: |
        apiVersion: example.com/v1
        kind: Queue
        spec: {}
      expectedError: "spec.broker: Required value"
  onUpdate:
    - name: has an immutable broker
      initial: |
        apiVersion: example.com/v1
        kind: Queue
        spec: {broker: main}
      updated: |
        apiVersion: example.com/v1
        kind: Queue
        spec: {broker: spare}
      expectedError: broker is immutable
    - name: knows its phases
      initial: |
        apiVersion: example.com/v1
        kind: Queue
        spec: {broker: main}
      updated: |
        apiVersion: example.com/v1
        kind: Queue
        spec: {broker: main}
        status: {phase: Done}
      expectedStatusError: 'Unsupported value: "Done"'
    - name: keeps the workers that it had before there was a limit
      since: "1.30"
      initialCRDPatches:
        - op: remove
          path: /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/workers/maximum
      initial: |
        apiVersion: example.com/v1
        kind: Queue
        spec: {broker: main, workers: 100}
      updated: |
        apiVersion: example.com/v1
        kind: Queue
        spec: {broker: main, workers: 100, minWorkers: 2}
      expectedSubset: |
        spec: {workers: 100}
