apiVersion: v1
kind: PersistentVolume
metadata: {name: disk}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: csi.example.com, volumeHandle: vol-1}}
---
case: a plain volume
causes: []
---
case: no source
new: {spec: {csi: null}}
causes: [Required spec]
---
case: two sources
new: {spec: {nfs: {server: files, path: /}}}
causes: [Forbidden spec.csi]
---
case: a capacity of something else
new: {spec: {capacity: {cpu: "1"}}}
causes: [NotSupported spec.capacity]
---
case: a local volume on no node
new: {spec: {csi: null, local: {path: /mnt/a}}}
causes: [Required spec.nodeAffinity]
---
case: the host's root is recycled
new: {spec: {csi: null, hostPath: {path: //}, persistentVolumeReclaimPolicy: Recycle}}
causes: [Forbidden spec.persistentVolumeReclaimPolicy]
---
case: an empty driver name
new: {spec: {csi: {driver: ""}}}
causes: [Invalid spec.csi.driver, Required spec.csi.driver]
---
case: the same once it is only missing
release: "1.35"
source: Go source
new: {spec: {csi: {driver: ""}}}
causes: [Required spec.csi.driver]
---
case: a secret with a dot in its name
new: {spec: {csi: {nodePublishSecretRef: {name: a.b, namespace: storage}}}}
causes: []
---
case: the same on an early release
release: "1.25"
new: {spec: {csi: {nodePublishSecretRef: {name: a.b, namespace: storage}}}}
causes: [Invalid spec.csi.nodePublishSecretRef.name]
---
case: a faulty secret for expanding on the node
new: {spec: {csi: {nodeExpandSecretRef: {name: key}}}}
causes: [Required spec.csi.nodeExpandSecretRef.namespace]
---
case: the same is dropped with its gate off
release: "1.25"
new: {spec: {csi: {nodeExpandSecretRef: {name: key}}}}
causes: []
warnings: [storage-dropped-field]
---
case: mount options in an annotation
new: {metadata: {annotations: {volume.beta.kubernetes.io/mount-options: ro}}}
causes: [Forbidden metadata.annotations.volume.beta.kubernetes.io/mount-options]
---
case: a retired plugin
new: {spec: {csi: null, cephfs: {monitors: [ceph]}}}
causes: []
warnings: [persistent-volume-retired]
---
case: an affinity value that is no label value
new: {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a b]}]}]}}}}
causes: ["Invalid spec.nodeAffinity.required.nodeSelectorTerms[0].matchExpressions[0].values[0]"]
---
case: the same before values were checked
release: "1.32"
new: {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a b]}]}]}}}}
causes: []
---
case: the same in a stored volume
old: {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a b]}]}]}}}}
causes: []
forgiven: [persistent-volume-affinity-values]
---
case: the source changes
old: {}
new: {spec: {csi: {volumeHandle: vol-2}}}
causes: [Forbidden spec.persistentvolumesource]
---
case: the source gains a secret for expansion
old: {}
new: {spec: {csi: {controllerExpandSecretRef: {name: key, namespace: storage}}}}
causes: []
---
case: an empty attributes class
new: {spec: {volumeAttributesClassName: ""}}
causes: [Required spec.volumeAttributesClassName]
---
case: the same is stored unchecked with its gate off
release: "1.30"
new: {spec: {volumeAttributesClassName: ""}}
causes: []
warnings: []
---
case: an attributes class is added with its gate off
release: "1.30"
old: {}
new: {spec: {volumeAttributesClassName: gold}}
causes: [Forbidden spec.volumeAttributesClassName]
---
case: the same once it is dropped
release: "1.31"
old: {}
new: {spec: {volumeAttributesClassName: gold}}
causes: []
warnings: [storage-dropped-field]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  local: {path: /mnt/a}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: beta.kubernetes.io/os, operator: Exists}]}]}}
---
case: a beta label gives way to its successor
old: {}
new: {spec: {nodeAffinity: {required: {nodeSelectorTerms: {0: {matchExpressions: {0: {key: kubernetes.io/os}}}}}}}}
causes: []
---
case: the same on an early release
release: "1.25"
old: {}
new: {spec: {nodeAffinity: {required: {nodeSelectorTerms: {0: {matchExpressions: {0: {key: kubernetes.io/os}}}}}}}}
causes: [Invalid nodeAffinity]
---
case: a beta label gives way to another label
old: {}
new: {spec: {nodeAffinity: {required: {nodeSelectorTerms: {0: {matchExpressions: {0: {key: zone}}}}}}}}
causes: [Invalid nodeAffinity]
