apiVersion: v1
kind: Pod
metadata: {name: web, labels: {app: web}}
spec:
  containers: [{name: web, image: "web:1"}]
---
case: a new image, toleration and deadline
old: {}
new: {spec: {containers: {0: {image: "web:2"}}, activeDeadlineSeconds: 60, tolerations: [{operator: Exists}]}}
causes: []
---
case: a new variable
old: {}
new: {spec: {containers: {0: {env: [{name: A}]}}}}
causes: ["Forbidden spec"]
---
case: a second container
old: {}
new: {spec: {containers: {1: {name: b, image: b}}}}
causes: ["Forbidden spec.containers"]
---
case: a later deadline
old: {spec: {activeDeadlineSeconds: 60}}
new: {spec: {activeDeadlineSeconds: 61}}
causes: ["Invalid spec.activeDeadlineSeconds"]
---
case: a removed toleration
old: {spec: {tolerations: [{operator: Exists}]}}
new: {spec: {tolerations: null}}
causes: ["Forbidden spec.tolerations"]
---
case: a new scheduling gate
old: {spec: {schedulingGates: [{name: a}]}}
new: {spec: {schedulingGates: [{name: b}]}}
causes: ["Forbidden spec.schedulingGates[0].name"]
---
case: a gated pod narrows its nodes
old: {spec: {schedulingGates: [{name: a}], nodeSelector: {a: b}}}
new:
  spec:
    schedulingGates: null
    nodeSelector: {b: c}
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - {key: a, operator: Exists}
causes: []
---
case: a gated pod widens its nodes
old:
  spec:
    schedulingGates:
    - {name: a}
    nodeSelector: {a: b}
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - {key: a, operator: Exists}
new:
  spec:
    nodeSelector: null
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - {key: b, operator: Exists}
causes:
  - Invalid spec.nodeSelector
  - Invalid spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0]
---
case: a new request changes the QoS class
release: "1.31"
old: {}
new: {spec: {containers: {0: {resources: {requests: {cpu: 1}}}}}}
causes: ["Invalid metadata", "Forbidden spec"]
---
case: a resize by a plain update
release: "1.31"
gates: {InPlacePodVerticalScaling: true}
old: {spec: {containers: {0: {resources: {requests: {cpu: 1}}}}}}
new: {spec: {containers: {0: {resources: {requests: {cpu: 2}}}}}}
causes: []
---
case: a new AppArmor annotation
old: {}
new: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/web: unconfined}}}
causes: ["Forbidden metadata.annotations[container.apparmor.security.beta.kubernetes.io/web]"]
---
case: the same manifest lacks the annotation that the server made
release: "1.33"
manifest: true
old: {spec: {containers: {0: {securityContext: {appArmorProfile: {type: Unconfined}}}}}}
causes: ["Forbidden metadata.annotations[container.apparmor.security.beta.kubernetes.io/web]"]
---
case: the same manifest lacks the expression that the server merged
manifest: true
old:
  spec:
    topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: zone
      whenUnsatisfiable: DoNotSchedule
      labelSelector: {}
      matchLabelKeys: [app]
causes: ["Forbidden spec"]
---
case: the server does not come to the QoS class of a pod that loses its containers
release: "1.30"
old: {spec: {containers: {0: {resources: {limits: {memory: 1Gi}}}}}}
new: {spec: null}
causes: [Forbidden spec.containers, Required spec.containers]
---
case: a claim in the stored status does not keep a gated one in the spec
release: "1.32"
old: {status: {containerStatuses: [{name: web, resources: {claims: [{name: gpu}]}}]}}
new: {spec: {containers: {0: {resources: {claims: [{name: gpu}]}}}}}
causes: []
warnings: [dropped-field]
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: web, image: "web:1"}]
status: {qosClass: Burstable}
---
case: a stored QoS class that does not fit the spec is no fault while the spec stays
release: "1.30"
old: {}
new: {spec: {hostNetwork: false}}
causes: []
---
case: an update that omits the pod's own resources keeps them
release: "1.37"
source: changelog and API types
old: {spec: {resources: {limits: {cpu: 1}, requests: {cpu: 1}}}}
new: {spec: {resources: null}}
causes: []
---
case: before that it is a change
release: "1.36"
source: Go source
old: {spec: {resources: {limits: {cpu: 1}, requests: {cpu: 1}}}}
new: {spec: {resources: null}}
causes: [Forbidden spec]
---
case: a create gives the pod the limit of its containers
release: "1.37"
source: changelog and API types
manifest: true
old: {spec: {resources: {requests: {cpu: 1}}, containers: {0: {resources: {limits: {cpu: 2}, requests: {cpu: 1}}}}}}
new: {spec: {resources: {limits: {cpu: 2}}}}
causes: []
---
case: CAP_SYS_ADMIN without privilege escalation may stay
release: "1.37"
source: changelog and API types
old: {spec: {containers: {0: {securityContext: {allowPrivilegeEscalation: false, capabilities: {add: [CAP_SYS_ADMIN]}}}}}}
causes: []
forgiven: [security-context-kept-sys-admin]
---
case: but a new pod cannot have it
release: "1.37"
source: changelog and API types
new: {spec: {containers: {0: {securityContext: {allowPrivilegeEscalation: false, capabilities: {add: [CAP_SYS_ADMIN]}}}}}}
causes: ["Invalid spec.containers[0].securityContext"]
