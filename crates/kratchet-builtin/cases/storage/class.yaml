apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: csi.example.com
---
case: no provisioner, and unknown policies
new: {provisioner: null, reclaimPolicy: Recycle, volumeBindingMode: Later}
causes: [NotSupported reclaimPolicy, NotSupported volumeBindingMode, Required provisioner]
---
case: a parameter without a key
new: {parameters: {"": a}}
causes: [Invalid parameters]
---
case: a topology twice
new: {allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a, b]}]}, {matchLabelExpressions: [{key: zone, values: [b, a]}]}]}
causes: ["Duplicate allowedTopologies[1].matchLabelExpressions"]
---
case: an empty topology
new: {allowedTopologies: [{}]}
causes: ["Duplicate allowedTopologies[0].matchLabelExpressions"]
---
case: expansion is allowed later
old: {}
new: {allowVolumeExpansion: true}
causes: []
---
case: parameters and the binding mode change
old: {}
new: {parameters: {type: ssd}, volumeBindingMode: WaitForFirstConsumer}
causes: [Forbidden parameters, Invalid volumeBindingMode]
---
case: parameters change on a later release
release: "1.36"
source: Go source
old: {}
new: {parameters: {type: ssd}}
causes: [Invalid parameters]
---
case: empty parameters are sent again
old: {}
new: {parameters: {}}
causes: [Forbidden parameters]
---
case: the same on a later release
release: "1.36"
source: Go source
old: {}
new: {parameters: {}}
causes: []
---
case: empty parameters are left out at last
manifest: true
old: {parameters: {}}
new: {parameters: null}
causes: []
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: gold}
driverName: csi.example.com
parameters: {iops: "500"}
---
case: no parameters
new: {parameters: null}
causes: [Required parameters]
---
case: the driver and a parameter change
old: {}
new: {driverName: other.example.com, parameters: {iops: "600"}}
causes: [Forbidden driverName, Forbidden parameters]
