apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec: {containers: [{name: db, image: postgres, volumeMounts: [{name: data, mountPath: /data}]}]}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
case: a claim template serves as a volume
warnings: []
causes: []
---
case: a name with a dot
release: "1.29"
new: {metadata: {name: db.main}}
causes: ["Invalid metadata.name"]
---
case: the name may still have a dot
release: "1.25"
new: {metadata: {name: db.main}}
causes: []
---
case: a bad service name
release: "1.33"
new: {spec: {serviceName: db.main}}
causes: ["Invalid spec.serviceName"]
---
case: the service name is not checked yet
release: "1.32"
new: {spec: {serviceName: db.main}}
causes: []
---
case: a claim without access modes
new: {spec: {volumeClaimTemplates: {0: {spec: {accessModes: null}}}}}
causes: ["Required spec.volumeClaimTemplates[0].spec.accessModes"]
---
case: claims are not checked yet
release: "1.33"
new: {spec: {volumeClaimTemplates: {0: {spec: {accessModes: null}}}}}
causes: []
---
case: a mount of no volume
new: {spec: {volumeClaimTemplates: null}}
causes: ["NotFound spec.template.spec.containers[0].volumeMounts[0].name"]
---
case: the pod spec is not checked yet
release: "1.33"
new: {spec: {volumeClaimTemplates: null}}
causes: []
---
case: a stored invalid pod spec lets another fault pass
old: {spec: {volumeClaimTemplates: null}}
new: {spec: {template: {spec: {dnsPolicy: Maybe}}}}
forgiven: [pod-spec, volume-mount]
causes: []
---
case: annotations are checked on every release
release: "1.33"
new: {spec: {template: {metadata: {annotations: {controller.kubernetes.io/pod-deletion-cost: high}}}}}
causes: ["Invalid spec.template.annotations[controller.kubernetes.io/pod-deletion-cost]"]
---
case: volumes are counted after the claims
new: {spec: {template: {spec: {hostname: A_, volumes: [{name: A_, emptyDir: {}}]}}}}
causes: ["Invalid spec.template.spec.volumes[1].name"]
---
case: a claim of half a byte
new: {spec: {volumeClaimTemplates: {0: {spec: {resources: {requests: {storage: 500m}}}}}}}
warnings: [claim-fractional-bytes]
causes: []
---
case: OnDelete with rolling settings
new: {spec: {updateStrategy: {type: OnDelete, rollingUpdate: {partition: 1}}}}
causes: ["Invalid spec.updateStrategy.rollingUpdate"]
---
case: maxUnavailable is dropped
new: {spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 0}}}}
warnings: [dropped-field]
causes: []
---
case: maxUnavailable under its gate
gates: {MaxUnavailableStatefulSet: true}
new: {spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 0}}}}
causes: ["Invalid spec.updateStrategy.rollingUpdate.maxUnavailable"]
---
case: an unknown retention policy
new: {spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Keep}}}
causes: ["NotSupported spec.persistentVolumeClaimRetentionPolicy.whenScaled"]
---
case: the retention policy is dropped
release: "1.25"
new: {spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Keep}}}
causes: []
---
case: a larger claim
old: {}
new: {spec: {volumeClaimTemplates: {0: {spec: {resources: {requests: {storage: 2Gi}}}}}}}
causes: ["Forbidden spec"]
---
case: the same claim with its defaults written out
old: {}
new: {spec: {volumeClaimTemplates: {0: {kind: PersistentVolumeClaim, spec: {volumeMode: Filesystem}}}}}
causes: []
---
case: the history limit is fixed
release: "1.32"
old: {}
new: {spec: {revisionHistoryLimit: 3}}
causes: ["Forbidden spec"]
---
case: the history limit may change
release: "1.33"
old: {}
new: {spec: {revisionHistoryLimit: -1}}
warnings: [stateful-set-endless-history]
causes: []
---
case: more current than existing
subresource: status
old: {}
new: {status: {replicas: 1, currentReplicas: 2}}
causes: ["Invalid status.currentReplicas"]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec: {containers: [{name: db, image: postgres}]}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
case: no gate drops the status of a claim template
release: "1.31"
old: {}
new: {spec: {volumeClaimTemplates: {0: {status: {modifyVolumeStatus: {}}}}}}
causes: [Forbidden spec]
---
case: Recreate needs its gate
release: "1.37"
source: changelog and API types
new: {spec: {updateStrategy: {type: Recreate}}}
causes: [Invalid spec.updateStrategy]
---
case: Recreate has no settings
release: "1.37"
source: changelog and API types
gates: {StatefulSetRecreateStrategy: true}
new: {spec: {updateStrategy: {type: Recreate, rollingUpdate: {}}}}
causes: [Invalid spec.updateStrategy.rollingUpdate]
---
case: maxUnavailable is no longer dropped
release: "1.37"
source: changelog and API types
new: {spec: {updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 0}}}}
causes: [Invalid spec.updateStrategy.rollingUpdate.maxUnavailable]
