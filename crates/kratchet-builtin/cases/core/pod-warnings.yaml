apiVersion: v1
kind: Pod
metadata: {name: web, labels: {app: web}}
spec:
  containers: [{name: web, image: "web:1"}]
---
case: a plain pod
causes: []
warnings: []
---
case: a name with a dot
new: {metadata: {name: web.example}}
causes: []
warnings: [pod-name-not-hostname]
---
case: a variable that hides another
new: {spec: {containers: {0: {env: [{name: A, value: a}, {name: A, value: b}]}}}}
causes: []
warnings: [env-duplicate]
---
case: a variable that extends another
new: {spec: {containers: {0: {env: [{name: A, value: a}, {name: A, value: "$(A):b"}]}}}}
causes: []
warnings: []
---
case: memory in thousandths
new: {spec: {containers: {0: {resources: {requests: {memory: 128m}}}}}}
causes: []
warnings: [pod-fractional-bytes]
---
case: a port twice
new: {spec: {containers: {0: {ports: [{containerPort: 80}, {containerPort: 80, hostPort: 80}]}}}}
causes: []
warnings: [container-port-ambiguous]
---
case: one port on two host ports
new: {spec: {containers: {0: {ports: [{containerPort: 80, hostPort: 81}, {containerPort: 80, hostPort: 80}]}}}}
causes: []
warnings: []
---
case: a port name in two containers
new:
  spec:
    containers:
      0:
        ports:
        - {name: http, containerPort: 80}
      1:
        name: b
        image: b
        ports:
        - {name: http, containerPort: 81}
causes: []
warnings: [container-port-name-shared]
---
case: a pull secret twice
new: {spec: {imagePullSecrets: [{name: a}, {name: a}]}}
causes: []
warnings: [pod-entry-duplicate]
---
case: deprecated annotations
new:
  metadata:
    annotations: {scheduler.alpha.kubernetes.io/critical-pod: '', container.apparmor.security.beta.kubernetes.io/web: unconfined}
causes: []
warnings: [pod-annotation-deprecated, apparmor-annotation]
---
case: a beta label and no selector
new:
  spec:
    topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: beta.kubernetes.io/os, whenUnsatisfiable: DoNotSchedule}
causes: []
warnings: [node-label-beta, pod-selector-missing]
---
case: a bad value in preferred node affinity
new:
  spec:
    affinity:
      nodeAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 1
          preference:
            matchExpressions:
            - key: a
              operator: In
              values: [b c]
causes: []
warnings: [node-affinity-preferred-values]
