apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: attached}
spec: {attacher: csi.example.com, nodeName: worker, source: {persistentVolumeName: disk}}
---
case: no volume and no node
new: {spec: {nodeName: "", source: {persistentVolumeName: null}}}
causes: [Invalid spec.nodeName, Required spec.source]
---
case: an inline volume with a capacity and no driver
new: {spec: {source: {persistentVolumeName: null, inlineVolumeSpec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /a}}}}}
causes: [Forbidden spec.source.inlineVolumeSpec.capacity, Required spec.source.inlineVolumeSpec.csi]
---
case: the node changes
old: {}
new: {spec: {nodeName: other}}
causes: [Invalid spec]
---
case: a status write cannot reach the labels
subresource: status
old: {}
new: {metadata: {labels: {a b: c}}, status: {attached: true}}
causes: []
---
case: an inline volume keeps a field that a persistent one would lose
release: "1.25"
old: {spec: {source: {persistentVolumeName: null, inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: {driver: a, volumeHandle: b}}}}}
new: {spec: {source: {inlineVolumeSpec: {csi: {nodeExpandSecretRef: {name: key, namespace: storage}}}}}}
causes: [Invalid spec]
