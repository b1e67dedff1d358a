snapshot:
  - {kind: Namespace}
  - {kind: StorageClass, metadata: {name: fixed}, provisioner: example.com/disk}
  - kind: StorageClass
    metadata: {name: elastic, creationTimestamp: "2020-01-01T00:00:00Z", annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
    provisioner: example.com/disk
    allowVolumeExpansion: true
---
case: a claim gets the default class and a finalizer
new: {kind: PersistentVolumeClaim}
admitted: {metadata: {finalizers: [kubernetes.io/pvc-protection]}, spec: {storageClassName: elastic}}
---
case: the empty name asks for no class
new: {kind: PersistentVolumeClaim, spec: {storageClassName: ""}}
admitted: {spec: {storageClassName: ""}}
---
case: of two defaults the newer counts
stored:
  - kind: StorageClass
    metadata: {name: newer, creationTimestamp: "2021-01-01T00:00:00Z", annotations: {storageclass.beta.kubernetes.io/is-default-class: "true"}}
    provisioner: example.com/disk
new: {kind: PersistentVolumeClaim}
admitted: {spec: {storageClassName: newer}}
---
case: but 1.25 refuses the claim
release: "1.25"
stored: [{kind: StorageClass, metadata: {annotations: {storageclass.kubernetes.io/is-default-class: "true"}}, provisioner: example.com/disk}]
new: {kind: PersistentVolumeClaim}
causes: [DefaultStorageClass storage-class-one-default spec.storageClassName]
---
case: a volume gets a finalizer
new: {kind: PersistentVolume, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /a}}}
admitted: {metadata: {finalizers: [kubernetes.io/pv-protection]}}
---
case: and so does a class of attributes
new: {kind: VolumeAttributesClass, driverName: disk.example.com, parameters: {iops: "1"}}
admitted: {metadata: {finalizers: [kubernetes.io/vac-protection]}}
---
case: an old claim has the default class, which lets it grow
old: {kind: PersistentVolumeClaim}
new: {kind: PersistentVolumeClaim, spec: {resources: {requests: {storage: 2Gi}}}}
warnings: [depends-on-cluster spec.resources]
admitted: {spec: {storageClassName: elastic}}
---
case: the default may have been another then
old: {kind: PersistentVolumeClaim}
new: {kind: PersistentVolumeClaim, spec: {storageClassName: fixed}}
---
case: a class that does not let it grow
old: {kind: PersistentVolumeClaim, spec: {storageClassName: fixed}}
new: {kind: PersistentVolumeClaim, spec: {storageClassName: fixed, resources: {requests: {storage: 2Gi}}}}
causes: ["PersistentVolumeClaimResize claim-expansion-allowed spec.resources.requests[storage]"]
---
case: a stored claim without a class
old: {kind: PersistentVolumeClaim, metadata: {resourceVersion: "1"}, status: {phase: Bound}}
new: {kind: PersistentVolumeClaim, spec: {resources: {requests: {storage: 2Gi}}}}
causes: ["PersistentVolumeClaimResize claim-expansion-allowed spec.resources.requests[storage]"]
---
case: a class that is not seen may allow it
open: true
old: {kind: PersistentVolumeClaim, metadata: {resourceVersion: "1"}, spec: {storageClassName: other}, status: {phase: Bound}}
new: {kind: PersistentVolumeClaim, spec: {storageClassName: other, resources: {requests: {storage: 2Gi}}}}
