apiVersion: v1
kind: Pod
metadata: {name: web}
spec: {serviceAccountName: web, containers: [{name: app, image: app}], volumes: [{name: data}]}
---
case: a volume without a source is an empty directory
causes: []
---
case: a name twice
new: {spec: {volumes: {1: {name: data}}}}
causes: ["Duplicate spec.volumes[1].name"]
---
case: three sources
new: {spec: {volumes: {0: {emptyDir: {}, cephfs: {}, downwardAPI: {}}}}}
causes: ["Forbidden spec.volumes[0].cephFS", "Forbidden spec.volumes[0].downwarAPI"]
---
case: a mount of a faulty volume
new: {spec: {containers: {0: {volumeMounts: [{name: data, mountPath: /data}]}}, volumes: {0: {hostPath: {path: /a/../b}}}}}
causes: ["Invalid spec.volumes[0].hostPath.path", "NotFound spec.containers[0].volumeMounts[0].name"]
---
case: an octal mode without its zero
new: {spec: {volumes: {0: {secret: {secretName: keys, defaultMode: 644}}}}}
causes: ["Invalid spec.volumes[0].secret.defaultMode"]
---
case: a file outside the volume
new: {spec: {volumes: {0: {configMap: {name: conf, items: [{key: a, path: ../a}]}}}}}
causes: ["Invalid spec.volumes[0].configMap.items[0].path"]
---
case: a file below another
new: {spec: {volumes: {0: {configMap: {name: conf, items: [{key: a, path: a}, {key: b, path: a/b}]}}}}}
causes: []
warnings: [volume-path-overlap]
---
case: a field that only variables can show
new: {spec: {volumes: {0: {downwardAPI: {items: [{path: node, fieldRef: {fieldPath: spec.nodeName}}]}}}}}
causes: ["NotSupported spec.volumes[0].downwardAPI.fieldRef.fieldPath"]
---
case: a resource of no container, in an odd unit
new: {spec: {volumes: {0: {downwardAPI: {items: [{path: cpu, resourceFieldRef: {resource: limits.cpu, divisor: "2"}}]}}}}}
causes: ["Invalid spec.volumes[0].downwardAPI.resourceFieldRef.divisor", "Required spec.volumes[0].downwardAPI.resourceFieldRef.containerName"]
---
case: two projections write one file
new: {spec: {volumes: {0: {projected: {sources: [{secret: {name: a, items: [{key: a, path: p}]}}, {configMap: {name: b, items: [{key: b, path: p}]}}]}}}}}
causes: ["Invalid spec.volumes[0].projected"]
---
case: a short token outside the volume
new: {spec: {volumes: {0: {projected: {sources: [{serviceAccountToken: {path: /token, expirationSeconds: 60}}]}}}}}
causes: ["Invalid spec.volumes[0].projected.path", "Invalid spec.volumes[0].projected.sources[0].serviceAccountToken.expirationSeconds"]
---
case: a token outside the volume on an earlier release
release: "1.29"
new: {spec: {volumes: {0: {projected: {sources: [{serviceAccountToken: {path: /token}}]}}}}}
causes: []
---
case: a trust bundle by name and by signer
gates: {ClusterTrustBundleProjection: true}
new: {spec: {volumes: {0: {projected: {sources: [{clusterTrustBundle: {name: a, signerName: example.com/a, path: ca}}]}}}}}
causes: ["Invalid spec.volumes[0].projected.sources[0].clusterTrustBundle"]
---
case: a certificate of an unknown type in no file
gates: {PodCertificateRequest: true}
new: {spec: {volumes: {0: {projected: {sources: [{podCertificate: {signerName: example.com/a, keyType: DSA}}]}}}}}
causes: ["NotSupported spec.volumes[0].projected.sources[0].podCertificate.keyType", "Required spec.volumes[0].projected.sources[0].podCertificate"]
---
case: an image without a reference
gates: {ImageVolume: true}
new: {spec: {volumes: {0: {image: {}}}}}
causes: ["Required spec.volumes[0].image.reference"]
---
case: an ephemeral claim with a name and no storage
new: {spec: {volumes: {0: {ephemeral: {volumeClaimTemplate: {metadata: {name: a}, spec: {accessModes: [ReadWriteOnce]}}}}}}}
causes: ["Forbidden spec.volumes[0].ephemeral.volumeClaimTemplate.metadata.name", "Required spec.volumes[0].ephemeral.volumeClaimTemplate.spec.resources[storage]"]
---
case: an ephemeral claim is used by another volume
new: {spec: {volumes: [{name: a, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}, {name: b, persistentVolumeClaim: {claimName: web-a}}]}}
causes: ["Invalid spec.volumes[1].persistentVolumeClaim.claimName"]
---
case: an iSCSI target with a bad name and no secret
new: {spec: {volumes: {0: {iscsi: {targetPortal: "192.0.2.1:3260", iqn: disk, lun: 256, chapAuthSession: true}}}}}
causes: ["Invalid spec.volumes[0].iscsi.iqn", "Invalid spec.volumes[0].iscsi.lun", "Required spec.volumes[0].iscsi.secretRef"]
---
case: a relative NFS path
new: {spec: {volumes: {0: {nfs: {server: files, path: exports}}}}}
causes: ["Invalid spec.volumes[0].nfs.path"]
---
case: a managed disk with a blob's address
new: {spec: {volumes: {0: {azureDisk: {diskName: a, diskURI: "https://a", kind: Managed}}}}}
causes: ["NotSupported spec.volumes[0].azureDisk.diskURI"]
---
case: a retired plugin
new: {spec: {volumes: {0: {glusterfs: {endpoints: a, path: b}}}}}
causes: []
warnings: [volume-retired]
