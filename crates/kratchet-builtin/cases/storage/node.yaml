apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: worker}
spec: {drivers: [{name: csi.example.com, nodeID: n1}]}
---
case: a driver twice, once without an ID
new: {spec: {drivers: {1: {name: csi.example.com}}}}
causes: ["Duplicate spec.drivers[1].name", "Required spec.drivers[1].nodeID"]
---
case: a topology key twice
new: {spec: {drivers: {0: {topologyKeys: [zone, zone]}}}}
causes: ["Duplicate spec.drivers[0]"]
---
case: a driver is added in front
old: {}
new: {spec: {drivers: [{name: b.example.com, nodeID: n2}, {name: csi.example.com, nodeID: n1}]}}
causes: []
---
case: an ID changes
old: {}
new: {spec: {drivers: {0: {nodeID: n2}}}}
causes: [Invalid spec.drivers]
---
case: the same under its earlier name
release: "1.32"
old: {}
new: {spec: {drivers: {0: {nodeID: n2}}}}
causes: [Invalid CSINodeDriver]
---
case: the count of volumes changes
old: {}
new: {spec: {drivers: {0: {allocatable: {count: 4}}}}}
causes: [Invalid spec.drivers]
---
case: the same with its gate on
gates: {MutableCSINodeAllocatableCount: true}
old: {}
new: {spec: {drivers: {0: {allocatable: {count: 4}}}}}
causes: []
---
case: a status write before there was a status
subresource: status
old: {}
causes: [Forbidden]
---
case: an unknown state of health
release: "1.37"
source: changelog and API types
gates: {CSIVolumeHealth: true}
subresource: status
old: {}
new: {status: {storageHealth: [{name: csi.example.com, healthConditions: [{status: Sick, reason: Disk}]}]}}
causes: ["NotSupported status.storageHealth[0].healthConditions[0].status"]
