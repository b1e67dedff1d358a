apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: zone-a}
storageClassName: fast
nodeTopology: {matchLabels: {zone: a}}
---
case: no class and a negative capacity
new: {storageClassName: "", capacity: "-1"}
causes: [Invalid capacity, Invalid storageClassName]
---
case: the capacity changes
old: {}
new: {capacity: 1Ti}
causes: []
---
case: the class and the nodes change
old: {}
new: {storageClassName: slow, nodeTopology: {matchLabels: {zone: b}}}
causes: [Invalid nodeTopology, Invalid storageClassName]
---
case: the beta version
release: "1.25"
new: {apiVersion: storage.k8s.io/v1beta1, storageClassName: Fast}
causes: [Invalid storageClassName]
