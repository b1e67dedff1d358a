apiVersion: v1
kind: ConfigMap
metadata: {name: settings-a0a0}
data: {colour: green, web.conf: "listen 8080"}
binaryData: {logo.png: aGVsbG8=}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: frozen-a0a0}
immutable: true
data: {colour: green}
---
apiVersion: v1
kind: Secret
metadata: {name: opaque-a0a0}
data: {api: aGVsbG8=}
stringData: {username: ada}
---
apiVersion: v1
kind: Secret
metadata: {name: tls-a0a0}
type: kubernetes.io/tls
immutable: true
data: {tls.crt: aGVsbG8=, tls.key: aGVsbG8=}
---
apiVersion: v1
kind: Secret
metadata: {name: registry-a0a0}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop-a0a0, labels: {tier: front}}
spec: {finalizers: [example.com/cleanup]}
status: {phase: Active}
---
apiVersion: v1
kind: Node
metadata: {name: node-a0a0, labels: {zone: a}}
spec:
  podCIDR: 10.1.0.0/24
  podCIDRs: [10.1.0.0/24, "2001:db8:1::/64"]
  providerID: "example://node-1"
  taints: [{key: dedicated, value: shop, effect: NoSchedule}]
status:
  capacity: {cpu: "4", memory: 16Gi, pods: "110", hugepages-2Mi: 8Mi}
  allocatable: {cpu: 3500m, memory: 15Gi, pods: "110"}
  addresses: [{type: InternalIP, address: 192.0.2.1}, {type: Hostname, address: node-1}]
  conditions: [{type: Ready, status: "True"}]
  config: {active: {configMap: {namespace: kube-system, name: kubelet, kubeletConfigKey: config, uid: uid-1, resourceVersion: "1"}}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits-a0a0}
spec:
  limits:
    - type: Container
      min: {cpu: 10m}
      max: {cpu: "2", memory: 1Gi}
      default: {cpu: 500m}
      defaultRequest: {cpu: 250m}
      maxLimitRequestRatio: {cpu: "4"}
    - {type: Pod, max: {cpu: "4"}}
    - {type: PersistentVolumeClaim, min: {storage: 1Gi}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: quota-a0a0}
spec:
  hard: {pods: "10", requests.cpu: "4", limits.memory: 8Gi}
  scopes: [NotTerminating]
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}
status: {hard: {pods: "10"}, used: {pods: "2"}}
---
apiVersion: v1
kind: Event
metadata: {name: pulled-a0a0}
involvedObject: {apiVersion: v1, kind: Pod, namespace: parity-a0a0, name: web}
reason: Pulled
message: The image is present.
type: Normal
count: 2
source: {component: kubelet}
firstTimestamp: "2024-01-31T12:00:00Z"
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: scheduled-a0a0}
eventTime: "2024-01-31T12:00:00.000000Z"
regarding: {apiVersion: v1, kind: Pod, namespace: parity-a0a0, name: web}
reportingController: example.com/scheduler
reportingInstance: scheduler-1
action: Binding
reason: Scheduled
note: The pod has a node.
type: Normal
series: {count: 2, lastObservedTime: "2024-01-31T12:01:00.000000Z"}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: leader-a0a0}
spec: {holderIdentity: pod-1, leaseDurationSeconds: 15, leaseTransitions: 1, renewTime: "2024-01-31T12:00:00.000000Z"}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high-a0a0}
value: 1000
preemptionPolicy: Never
description: Serves customers.
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox-a0a0}
handler: sandbox
overhead: {podFixed: {cpu: 100m, memory: 64Mi}}
scheduling: {nodeSelector: {sandbox: "true"}, tolerations: [{key: sandbox, operator: Exists, effect: NoSchedule}]}
