name: Few workers
kubernetesVersions: ["1.30", "1.34"]
user: {name: dev}
context:
  - policy.yaml
  - {apiVersion: v1, kind: Namespace, metadata: {name: lab, labels: {tier: trial}}}
tests:
  onCreate:
    - name: holds in a trial
      initial: &large
        apiVersion: example.com/v1
        kind: Queue
        metadata: {namespace: lab}
        spec: {broker: main, workers: 20}
      expectedError: only admins may ask for more than 8 workers
    - name: spares admins
      user: {name: ops, groups: [admins]}
      initial: *large
