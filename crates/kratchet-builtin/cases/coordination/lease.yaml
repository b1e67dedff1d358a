apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: leader}
---
case: an empty Lease
causes: []
---
case: numbers are too small
new: {spec: {leaseDurationSeconds: 0, leaseTransitions: -1}}
causes: ["Invalid spec.leaseDurationSeconds", "Invalid spec.leaseTransitions"]
---
case: a preferred holder is dropped
new: {spec: {preferredHolder: a}}
causes: []
warnings: [dropped-field]
---
case: a preferred holder has no strategy
gates: {CoordinatedLeaderElection: true}
new: {spec: {preferredHolder: a}}
causes: ["Forbidden spec.preferredHolder"]
---
case: a strategy is unknown
gates: {CoordinatedLeaderElection: true}
new: {spec: {strategy: Newest}}
causes: ["NotSupported spec.strategy.strategy"]
---
apiVersion: coordination.k8s.io/v1beta1
kind: LeaseCandidate
metadata: {name: scheduler_1}
spec: {leaseName: leader, binaryVersion: 1.34.0, emulationVersion: 1.33.0, strategy: OldestEmulationVersion}
---
case: a candidate
gates: {CoordinatedLeaderElection: true}
causes: []
---
case: it emulates a later version
gates: {CoordinatedLeaderElection: true}
new: {spec: {emulationVersion: 1.35.0}}
causes: ["Invalid spec.binaryVersion"]
---
case: its strategy needs an emulated version
gates: {CoordinatedLeaderElection: true}
new: {spec: {emulationVersion: null}}
causes: ["Required spec.emulationVersion"]
---
case: its Lease changes
gates: {CoordinatedLeaderElection: true}
manifest: true
old: {}
new: {spec: {leaseName: other}}
causes: ["Invalid spec.leaseName"]
