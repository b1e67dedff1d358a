apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: nginx}]}
---
case: the least that is needed
warnings: []
causes: []
---
case: a name with a dot
new: {metadata: {name: web.v2}}
warnings: [workload-name-as-host]
causes: []
---
case: no selector
new: {spec: {selector: null}}
causes: ["Required spec.selector", "Invalid spec.template.metadata.labels"]
---
case: an empty selector
new: {spec: {selector: {matchLabels: null}}}
causes: ["Invalid spec.selector"]
---
case: labels that the selector misses
new: {spec: {template: {metadata: {labels: {app: api}}}}}
causes: ["Invalid spec.template.metadata.labels"]
---
case: a malformed selector hides the template
new: {spec: {selector: {matchLabels: {app: "a b"}}, template: {spec: {restartPolicy: Never}}}}
causes: ["Invalid spec.selector", "Invalid spec.selector.matchLabels"]
---
case: pods that end
new: {spec: {template: {spec: {restartPolicy: Never, activeDeadlineSeconds: 5}}}}
causes: ["NotSupported spec.template.spec.restartPolicy", "Forbidden spec.template.spec.activeDeadlineSeconds"]
---
case: Recreate with rolling settings
new: {spec: {strategy: {type: Recreate, rollingUpdate: {}}}}
causes: ["Forbidden spec.strategy.rollingUpdate"]
---
case: a rollout that cannot move
new: {spec: {strategy: {rollingUpdate: {maxSurge: 0%, maxUnavailable: 0}}}}
causes: ["Invalid spec.strategy.rollingUpdate.maxUnavailable"]
---
case: a surge over 100% and a quoted count
new: {spec: {strategy: {rollingUpdate: {maxSurge: 200%, maxUnavailable: "1"}}}}
causes: ["Invalid spec.strategy.rollingUpdate.maxUnavailable"]
---
case: readiness takes as long as the default deadline
new: {spec: {minReadySeconds: 600}}
causes: ["Invalid spec.progressDeadlineSeconds"]
---
case: a negative revision to roll back to
new: {metadata: {annotations: {deprecated.deployment.rollback.to: "-1"}}}
causes: ["Invalid spec.rollback.version"]
---
case: a changed selector
old: {}
new: {spec: {selector: {matchLabels: {v: "2"}}, template: {metadata: {labels: {v: "2"}}}}}
causes: ["Invalid spec.selector"]
---
case: replicas share a writable disk
release: "1.25"
new: {spec: {replicas: 2, template: {spec: {volumes: [{name: d, gcePersistentDisk: {pdName: d}}]}}}}
causes: ["Invalid spec.template.spec.volumes[0].gcePersistentDisk.readOnly"]
---
case: the disk is no longer checked
release: "1.29"
new: {spec: {replicas: 2, template: {spec: {volumes: [{name: d, gcePersistentDisk: {pdName: d}}]}}}}
causes: []
---
case: scaling up with a stored writable disk
release: "1.28"
source: Go source
old: {spec: {template: {spec: {volumes: [{name: d, gcePersistentDisk: {pdName: d}}]}}}}
new: {spec: {replicas: 2}}
forgiven: [workload-shared-gce-disk]
causes: []
---
case: the same before the rule ratchets
release: "1.25"
old: {spec: {template: {spec: {volumes: [{name: d, gcePersistentDisk: {pdName: d}}]}}}}
new: {spec: {replicas: 2}}
causes: ["Invalid spec.template.spec.volumes[0].gcePersistentDisk.readOnly"]
---
case: more available than ready
subresource: status
old: {}
new: {status: {replicas: 3, readyReplicas: 1, availableReplicas: 2}}
causes: ["Invalid status.availableReplicas"]
---
case: a removed collision count
subresource: status
old: {status: {collisionCount: 1}}
new: {status: {collisionCount: null}}
causes: ["Invalid status.collisionCount"]
---
case: terminating replicas are dropped while their gate is off
subresource: status
old: {}
new: {status: {terminatingReplicas: -1}}
causes: []
---
case: terminating replicas count once it is on
release: "1.35"
source: Go source
subresource: status
old: {}
new: {status: {terminatingReplicas: -1}}
causes: ["Invalid status.terminatingReplicas"]
