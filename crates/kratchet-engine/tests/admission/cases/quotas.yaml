snapshot:
  - {kind: Namespace}
  - {kind: PriorityClass, metadata: {name: high}, value: 10}
  - {kind: RuntimeClass, metadata: {name: vm}, handler: vm, overhead: {podFixed: {cpu: 250m}}}
---
case: each container states what the quota counts
stored: [{kind: ResourceQuota, spec: {hard: {limits.memory: 8Gi, requests.ephemeral-storage: 1Gi}}}]
new: {kind: Pod, spec: {initContainers: [{}], containers: [{resources: {limits: {memory: 1Gi}}}]}}
causes: ["ResourceQuota quota-needs-resources spec.initContainers[0].resources.limits[memory]"]
---
case: or the pod states something
stored: [{kind: ResourceQuota, spec: {hard: {limits.memory: 8Gi}}}]
new: {kind: Pod, spec: {resources: {limits: {cpu: 1}}}}
---
case: the overhead counts
stored: [{kind: ResourceQuota, spec: {hard: {cpu: 1}}}]
new: {kind: Pod, spec: {runtimeClassName: vm, containers: [{resources: {requests: {cpu: 800m}}}]}}
causes: ["ResourceQuota quota-exceeded spec.containers[0].resources.requests[cpu]"]
---
case: an extended resource, and huge pages
stored: [{kind: ResourceQuota, spec: {hard: {requests.example.com/gpu: 1, hugepages-2Mi: 2Mi}}}]
new: {kind: Pod, spec: {containers: [{resources: {limits: {cpu: 1, example.com/gpu: 2, hugepages-2Mi: 4Mi}}}]}}
causes:
  - ResourceQuota quota-exceeded spec.containers[0].resources.requests[example.com/gpu]
  - ResourceQuota quota-exceeded spec.containers[0].resources.requests[hugepages-2Mi]
---
case: what is in use counts
stored: [{kind: ResourceQuota, spec: {hard: {pods: 2}}, status: {used: {pods: 2}}}]
new: {kind: Pod}
causes: [ResourceQuota quota-exceeded metadata.name]
---
case: an update that takes no more passes an overdrawn quota
stored: [{kind: ResourceQuota, spec: {hard: {pods: 1}}, status: {used: {pods: 2}}}]
old: {kind: Pod}
new: {kind: Pod, metadata: {labels: {a: b}}}
---
case: a scope that the pod is in
stored: [{kind: ResourceQuota, spec: {hard: {pods: 0}, scopes: [BestEffort, NotTerminating]}}]
new: {kind: Pod}
causes: [ResourceQuota quota-exceeded metadata.name]
---
case: and one that it is not in
stored: [{kind: ResourceQuota, spec: {hard: {pods: 0}, scopes: [BestEffort, NotTerminating]}}]
new: {kind: Pod, spec: {activeDeadlineSeconds: 5}}
---
case: a deadline moves a pod into a scope
stored: [{kind: ResourceQuota, spec: {hard: {pods: 0}, scopes: [Terminating]}}]
old: {kind: Pod}
new: {kind: Pod, spec: {activeDeadlineSeconds: 5}}
causes: [ResourceQuota quota-exceeded metadata.name]
---
case: and then it has to state what any of its quotas counts
stored: [{kind: ResourceQuota, spec: {hard: {limits.cpu: 4}}}]
old: {kind: Pod}
new: {kind: Pod, spec: {activeDeadlineSeconds: 5}}
causes: ["ResourceQuota quota-needs-resources spec.containers[0].resources.limits[cpu]"]
---
case: which no other update has to
stored: [{kind: ResourceQuota, spec: {hard: {limits.cpu: 4}}}]
old: {kind: Pod, spec: {activeDeadlineSeconds: 9}}
new: {kind: Pod, spec: {activeDeadlineSeconds: 5}}
---
case: a priority class that is selected
stored: [{kind: ResourceQuota, spec: {hard: {pods: 0}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}}}]
new: {kind: Pod, spec: {priorityClassName: high}}
causes: [ResourceQuota quota-exceeded metadata.name]
---
case: no class is not in a list
stored: [{kind: ResourceQuota, spec: {hard: {pods: 0}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: NotIn, values: [high]}]}}}]
new: {kind: Pod}
causes: [ResourceQuota quota-exceeded metadata.name]
---
case: affinity across namespaces
stored: [{kind: ResourceQuota, spec: {hard: {pods: 0}, scopes: [CrossNamespacePodAffinity]}}]
new: {kind: Pod, spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {}, namespaceSelector: {}}]}}}}
causes: [ResourceQuota quota-exceeded metadata.name]
---
case: objects are counted by resource and group
stored: [{kind: ResourceQuota, spec: {hard: {count/roles.rbac.authorization.k8s.io: 0}}}]
new: {kind: Role}
causes: [ResourceQuota quota-exceeded metadata.name]
---
case: a resource without its group is another
stored: [{kind: ResourceQuota, spec: {hard: {count/roles: 0}}}]
new: {kind: Role}
---
case: some are counted by name
stored: [{kind: ResourceQuota, spec: {hard: {secrets: 0}}}]
new: {kind: Secret}
causes: [ResourceQuota quota-exceeded metadata.name]
---
case: a load balancer has node ports
stored: [{kind: ResourceQuota, spec: {hard: {services.nodeports: 0}}}]
new: {kind: Service, spec: {type: LoadBalancer}}
causes: [ResourceQuota quota-exceeded spec.type]
---
case: unless it declines them
stored: [{kind: ResourceQuota, spec: {hard: {services.nodeports: 0}}}]
new: {kind: Service, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false}}
---
case: storage of one class
stored: [{kind: ResourceQuota, spec: {hard: {fast.storageclass.storage.k8s.io/requests.storage: 512Mi}}}]
new: {kind: PersistentVolumeClaim, spec: {storageClassName: fast}}
causes: ["ResourceQuota quota-exceeded spec.resources.requests[storage]"]
---
case: and of another
stored: [{kind: ResourceQuota, spec: {hard: {fast.storageclass.storage.k8s.io/requests.storage: 512Mi}}}]
new: {kind: PersistentVolumeClaim, spec: {storageClassName: slow}}
---
case: a class of attributes as a scope
stored: [{kind: ResourceQuota, spec: {hard: {persistentvolumeclaims: 0}, scopeSelector: {matchExpressions: [{scopeName: VolumeAttributesClass, operator: In, values: [gold]}]}}}]
new: {kind: PersistentVolumeClaim, spec: {volumeAttributesClassName: gold}}
causes: [ResourceQuota quota-exceeded metadata.name]
---
case: all devices count as the most that a claim can get
stored: [{kind: ResourceQuota, spec: {hard: {gpu.deviceclass.resource.k8s.io/devices: 31}}}]
new: {kind: ResourceClaim, spec: {devices: {requests: [{name: a, exactly: {deviceClassName: gpu, allocationMode: All}}]}}}
causes: [ResourceQuota quota-exceeded metadata.name]
