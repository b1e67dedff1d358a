apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data-a0a0}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: fast
  volumeMode: Filesystem
  volumeName: disk-1
  volumeAttributesClassName: gold
  selector: {matchLabels: {tier: fast}}
  resources: {requests: {storage: 2Gi}, limits: {storage: 10Gi}}
status:
  phase: Bound
  accessModes: [ReadWriteOnce]
  capacity: {storage: 2Gi}
  allocatedResources: {storage: 2Gi}
  allocatedResourceStatuses: {storage: NodeResizePending}
  conditions: [{type: Resizing, status: "True"}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: clone-a0a0}
spec:
  accessModes: [ReadWriteOncePod]
  resources: {requests: {storage: 1Gi}}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
  dataSourceRef: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: csi-a0a0}
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  capacity: {storage: 5Gi}
  persistentVolumeReclaimPolicy: Delete
  storageClassName: fast
  volumeAttributesClassName: gold
  mountOptions: [noatime]
  claimRef: {namespace: default, name: data}
  csi:
    driver: disk.example.com
    volumeHandle: disk-1
    fsType: ext4
    controllerPublishSecretRef: {name: disks, namespace: storage}
    controllerExpandSecretRef: {name: disks, namespace: storage}
    nodeStageSecretRef: {name: disks, namespace: storage}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: local-a0a0}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 5Gi}
  volumeMode: Block
  local: {path: /dev/sdb}
  nodeAffinity:
    required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1]}]}]}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: iscsi-a0a0}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 5Gi}
  iscsi:
    targetPortal: "192.0.2.9:3260"
    iqn: "iqn.2024-01.com.example:disk"
    initiatorName: "iqn.2024-01.com.example:node"
    lun: 0
    chapAuthDiscovery: true
    secretRef: {name: chap, namespace: storage}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: host-a0a0}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, persistentVolumeReclaimPolicy: Recycle, hostPath: {path: /srv}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast-a0a0}
provisioner: disk.example.com
parameters: {type: ssd}
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
mountOptions: [noatime]
allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a, b]}]}]
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: gold-a0a0}
driverName: disk.example.com
parameters: {iops: "3000"}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disk-a0a0.example.com}
spec:
  attachRequired: true
  podInfoOnMount: true
  fsGroupPolicy: File
  storageCapacity: true
  requiresRepublish: true
  seLinuxMount: true
  volumeLifecycleModes: [Persistent, Ephemeral]
  tokenRequests: [{audience: vault, expirationSeconds: 3600}]
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-a0a0}
spec:
  drivers: [{name: disk.example.com, nodeID: node-1, topologyKeys: [example.com/zone], allocatable: {count: 16}}]
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: zone-a0a0}
storageClassName: fast
capacity: 100Gi
maximumVolumeSize: 10Gi
nodeTopology: {matchLabels: {zone: a}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: named-a0a0}
spec: {attacher: disk.example.com, nodeName: node-1, source: {persistentVolumeName: disk-1}}
status: {attached: true, attachmentMetadata: {device: /dev/sdb}, detachError: {message: busy}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: inline-a0a0}
spec:
  attacher: disk.example.com
  nodeName: node-1
  source: {inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: {driver: disk.example.com, volumeHandle: disk-1}}}
