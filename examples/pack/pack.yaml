packFormat: 1
name: workers
kinds:
  - apiVersion: example.com/v1
    kind: Worker
    rules:
      - id: worker-template
        path: spec.template
        check: pod-template

      - id: worker-peer-ip
        path: spec.peers[*].ip
        check: ip
        policy: InOldList

      - id: worker-concurrency
        path: spec.concurrency
        cel: self <= 64
        message: must be at most 64
        policy: Unchanged

      - id: worker-queue
        path: spec.queue
        cel: self == oldSelf
        message: cannot be changed; create another Worker
        reason: Forbidden

      - id: worker-address
        path: status.address
        check: ip
        policy: Unchanged
