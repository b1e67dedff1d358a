apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
---
case: a plain claim
causes: []
---
case: no access mode and no storage
new: {spec: {accessModes: null, resources: null}}
causes: [Required spec.accessModes, "Required spec.resources[storage]"]
---
case: no storage at all
new: {spec: {resources: {requests: {storage: "0"}}}}
causes: ["Invalid spec.resources[storage]"]
---
case: an unknown access mode and volume mode
new: {spec: {accessModes: [ReadWrite], volumeMode: Raw}}
causes: [NotSupported spec.accessModes, NotSupported spec.volumeMode]
---
case: one pod and one node at once
new: {spec: {accessModes: [ReadWriteOnce, ReadWriteOncePod]}}
causes: [Forbidden spec.accessModes]
---
case: one pod before its gate was on
release: "1.25"
new: {spec: {accessModes: [ReadWriteOncePod]}}
causes: [NotSupported spec.accessModes]
---
case: thousandths of bytes
new: {spec: {resources: {requests: {storage: 500m}}}}
causes: []
warnings: [claim-fractional-bytes]
---
case: a selector value that is no label value
new: {spec: {selector: {matchExpressions: [{key: tier, operator: In, values: [a b]}]}}}
causes: ["Invalid spec.selector.matchExpressions[0].values[0]"]
---
case: the same before values were checked
release: "1.25"
new: {spec: {selector: {matchExpressions: [{key: tier, operator: In, values: [a b]}]}}}
causes: []
---
case: the same in a stored claim
old: {spec: {selector: {matchExpressions: [{key: tier, operator: In, values: [a b]}]}}}
causes: []
forgiven: [claim-selector-values]
---
case: a data source of another kind is dropped
new: {spec: {dataSource: {kind: Backup, name: ""}}}
causes: []
warnings: [storage-dropped-field]
---
case: a reference to another kind needs its group
new: {spec: {dataSourceRef: {kind: Backup, name: nightly}}}
causes: [Invalid spec.dataSource, Invalid spec.dataSourceRef]
---
case: a group that is no DNS name
new: {spec: {dataSourceRef: {apiGroup: Back_up, kind: Backup, name: nightly}}}
causes: [Invalid spec.dataSource.apiGroup, Invalid spec.dataSourceRef.apiGroup]
---
case: two data sources that differ
new: {spec: {dataSource: {kind: PersistentVolumeClaim, name: a}, dataSourceRef: {kind: PersistentVolumeClaim, name: b}}}
causes: [Invalid spec]
---
case: an unbound claim grows
old: {}
new: {spec: {resources: {requests: {storage: 3Gi}}}}
causes: [Forbidden spec]
---
case: a bound claim grows
old: {status: {phase: Bound}}
new: {spec: {resources: {requests: {storage: 3Gi}}}}
causes: []
---
case: the same size is spelled otherwise
old: {}
new: {spec: {resources: {requests: {storage: 2048Mi}}}}
causes: []
---
case: a claim shrinks to its capacity
old: {status: {phase: Bound, capacity: {storage: 1Gi}}}
new: {spec: {resources: {requests: {storage: 1Gi}}}}
causes: [Forbidden spec.resources.requests.storage]
---
case: an expansion is partly taken back
old: {status: {phase: Bound, capacity: {storage: 1Gi}}}
new: {spec: {resources: {requests: {storage: 1500Mi}}}}
causes: []
---
case: the same before that was possible
release: "1.31"
old: {status: {phase: Bound, capacity: {storage: 1Gi}}}
new: {spec: {resources: {requests: {storage: 1500Mi}}}}
causes: [Forbidden spec.resources.requests.storage]
---
case: a class and a volume are filled in
old: {}
new: {spec: {storageClassName: fast, volumeName: disk}}
causes: []
---
case: a class is filled in on an early release
release: "1.25"
old: {}
new: {spec: {storageClassName: fast}}
causes: [Forbidden spec]
---
case: the class changes
old: {spec: {storageClassName: slow}}
new: {spec: {storageClassName: fast}}
causes: [Forbidden spec]
---
case: the class moves from its annotation to its field
old: {metadata: {annotations: {volume.beta.kubernetes.io/storage-class: fast}}}
new: {metadata: {annotations: null}, spec: {storageClassName: fast}}
causes: []
---
case: the class annotation changes
old: {metadata: {annotations: {volume.beta.kubernetes.io/storage-class: slow}}}
new: {metadata: {annotations: {volume.beta.kubernetes.io/storage-class: fast}}}
causes: [Invalid metadata.annotations.volume.beta.kubernetes.io/storage-class]
---
case: the volume mode changes
old: {}
new: {spec: {volumeMode: Block}}
causes: [Forbidden spec, Invalid volumeMode]
---
case: an attributes class that was never applied is removed
old: {spec: {volumeAttributesClassName: gold}, status: {phase: Bound}}
new: {spec: {volumeAttributesClassName: null}}
causes: []
---
case: an applied attributes class is removed
old: {spec: {volumeAttributesClassName: gold}, status: {phase: Bound, currentVolumeAttributesClassName: gold}}
new: {spec: {volumeAttributesClassName: null}}
causes: [Forbidden spec.volumeAttributesClassName]
---
case: a status with a negative capacity and an unknown resource
subresource: status
old: {}
new: {status: {capacity: {storage: "-1"}, allocatedResources: {cpu: "1"}}}
causes: ["Invalid status.capacity[storage]", NotSupported status.allocatedResources]
---
case: an unknown state of resizing
subresource: status
old: {}
new: {status: {allocatedResourceStatuses: {storage: Stuck}}}
causes: [NotSupported status.allocatedResourceStatuses]
---
case: the same under its earlier name
release: "1.33"
subresource: status
old: {}
new: {status: {allocatedResourceStatuses: {storage: Stuck}}}
causes: [NotSupported status.allocatedResourceStatus]
---
case: what a gate drops from the status is not checked
release: "1.31"
subresource: status
old: {}
new: {status: {allocatedResources: {limits.memory: 2Gi}, allocatedResourceStatuses: {limits.memory: ""}}}
causes: []
---
case: nor is the earlier state of resizing
release: "1.25"
subresource: status
old: {}
new: {status: {resizeStatus: "False"}}
causes: []
