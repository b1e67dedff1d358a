snapshot: [{kind: Namespace}]
---
case: a maximum is the default limit, and that the default request
open: true
stored: [{kind: LimitRange, spec: {limits: [{type: Container, max: {cpu: 1, memory: 1Gi}}]}}]
new: {kind: Pod, spec: {initContainers: [{resources: {limits: {cpu: 500m}}}]}}
admitted:
  metadata:
    annotations:
      kubernetes.io/limit-ranger: >-
        LimitRanger plugin set: cpu, memory request for container main0; cpu, memory limit for container main0;
        memory request for init container init0; memory limit for init container init0
  spec: {containers: [{resources: {requests: {cpu: "1", memory: 1Gi}, limits: {cpu: "1", memory: 1Gi}}}]}
  status: {qosClass: Guaranteed}
---
case: a container out of bounds
stored: [{kind: LimitRange, spec: {limits: [{type: Container, min: {cpu: 100m}, max: {memory: 1Gi}}]}}]
new: {kind: Pod, spec: {containers: [{resources: {requests: {cpu: 99m, memory: 1Gi}, limits: {memory: 1025Mi}}}]}}
causes:
  - LimitRanger limit-range-bounds spec.containers[0].resources.limits[memory]
  - LimitRanger limit-range-bounds spec.containers[0].resources.requests[cpu]
---
case: a ratio that is just met
stored: [{kind: LimitRange, spec: {limits: [{type: Container, maxLimitRequestRatio: {cpu: 2}}]}}]
new: {kind: Pod, spec: {containers: [{resources: {requests: {cpu: 150m}, limits: {cpu: 300m}}}]}}
---
case: a ratio that is passed, and one that lacks its limit
stored: [{kind: LimitRange, spec: {limits: [{type: Container, maxLimitRequestRatio: {cpu: 2}}]}}]
new: {kind: Pod, spec: {containers: [{resources: {requests: {cpu: 150m}, limits: {cpu: 301m}}}, {resources: {requests: {cpu: 1}}}]}}
causes:
  - LimitRanger limit-range-bounds spec.containers[0].resources.limits[cpu]
  - LimitRanger limit-range-bounds spec.containers[1].resources.limits[cpu]
---
case: an init container does not run beside the others
stored: [{kind: LimitRange, spec: {limits: [{type: Pod, max: {cpu: 3}}]}}]
new: {kind: Pod, spec: {initContainers: [{resources: {limits: {cpu: 3}}}], containers: [{resources: {limits: {cpu: 2}}}]}}
---
case: a sidecar does
stored: [{kind: LimitRange, spec: {limits: [{type: Pod, max: {cpu: 3}}]}}]
new:
  kind: Pod
  spec:
    initContainers: [{restartPolicy: Always, resources: {requests: {cpu: 1}, limits: {cpu: 3}}}]
    containers: [{resources: {limits: {cpu: 2}}}]
causes: ["LimitRanger limit-range-bounds spec.initContainers[0].resources.limits[cpu]"]
---
case: the pod's own limit counts in place of its containers'
stored: [{kind: LimitRange, spec: {limits: [{type: Pod, max: {cpu: 3}}]}}]
new: {kind: Pod, spec: {resources: {limits: {cpu: 4}}, containers: [{resources: {limits: {cpu: 2}}}]}}
causes: ["LimitRanger limit-range-bounds spec.resources.limits[cpu]"]
---
case: one container's limit makes the pod's
stored: [{kind: LimitRange, spec: {limits: [{type: Pod, max: {cpu: 3}}]}}]
new: {kind: Pod, spec: {containers: [{resources: {limits: {cpu: 2}}}, {}]}}
---
case: but not in 1.25
release: "1.25"
stored: [{kind: LimitRange, spec: {limits: [{type: Pod, max: {cpu: 3}}]}}]
new: {kind: Pod, spec: {containers: [{resources: {limits: {cpu: 2}}}, {}]}}
causes: ["LimitRanger limit-range-bounds spec.containers[0].resources.limits[cpu]"]
---
case: a claim that is too small
stored: [{kind: LimitRange, spec: {limits: [{type: PersistentVolumeClaim, min: {storage: 2Gi}}]}}]
new: {kind: PersistentVolumeClaim}
causes: ["LimitRanger limit-range-bounds spec.resources.requests[storage]"]
---
case: a pod that is older than the range can still be changed
stored: [{kind: LimitRange, spec: {limits: [{type: Container, max: {cpu: 1}}]}}]
old: {kind: Pod, spec: {containers: [{resources: {requests: {cpu: 2}}}]}}
new: {kind: Pod, spec: {containers: [{image: other, resources: {requests: {cpu: 2}}}]}}
---
case: a quantity is returned in the notation that it was sent in
new: {kind: Pod, spec: {containers: [{resources: {limits: {example.com/a: 1024, memory: 128000Ki, ephemeral-storage: "20e5", cpu: "0.5"}}}]}}
admitted: {spec: {containers: [{resources: {requests: {example.com/a: "1024", memory: 125Mi, ephemeral-storage: "2e6", cpu: 500m}}}]}}
