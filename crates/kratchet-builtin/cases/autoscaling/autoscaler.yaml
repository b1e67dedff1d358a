apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 5
---
case: the default metric and behavior
new: {spec: {behavior: {}}}
causes: []
---
case: fewer at most than at least
new: {spec: {minReplicas: 6}}
causes: ["Invalid spec.maxReplicas"]
---
case: no maximum
new: {spec: {maxReplicas: null}}
causes: ["Invalid spec.maxReplicas"]
---
case: no maximum is also reported as missing
release: "1.36"
source: Go source
new: {spec: {maxReplicas: null}}
causes: ["Invalid spec.maxReplicas", "Required spec.maxReplicas"]
---
case: scaling to zero
new: {spec: {minReplicas: 0}}
causes: ["Invalid spec.minReplicas", "Forbidden spec.metrics"]
---
case: a stored minimum of zero
old: {spec: {minReplicas: 0, metrics: [{type: External, external: {metric: {name: q}, target: {type: Value, value: 1}}}]}}
forgiven: [autoscaler-scale-to-zero]
causes: []
---
case: a target without a group
new: {spec: {scaleTargetRef: {apiVersion: v1}}}
causes: ["Invalid spec.scaleTargetRef.apiVersion"]
---
case: the group is not checked yet
release: "1.33"
new: {spec: {scaleTargetRef: {apiVersion: null}}}
causes: []
---
case: a ReplicationController has no group
new: {spec: {scaleTargetRef: {apiVersion: v1, kind: ReplicationController}}}
causes: []
---
case: a stored target without a group
old: {spec: {scaleTargetRef: {apiVersion: v1}}}
new: {spec: {scaleTargetRef: {name: api}}}
forgiven: [autoscaler-target-version]
causes: []
---
case: another kind ends the forgiveness
old: {spec: {scaleTargetRef: {apiVersion: v1}}}
new: {spec: {scaleTargetRef: {kind: StatefulSet}}}
causes: ["Invalid spec.scaleTargetRef.apiVersion"]
---
case: a source of another type
new: {spec: {metrics: [{type: Pods, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]}}
causes: ["Required spec.metrics[0].pods"]
---
case: two targets
new: {spec: {metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 0, averageValue: 1}}}]}}
causes:
  - "Invalid spec.metrics[0].resource.target.averageUtilization"
  - "Forbidden spec.metrics[0].resource.target.averageValue"
---
case: an empty list of policies gets no default
new: {spec: {behavior: {scaleUp: {policies: []}}}}
causes: ["Required spec.behavior.scaleUp.policies"]
---
case: a tolerance is dropped
new: {spec: {behavior: {scaleUp: {tolerance: -1}}}}
warnings: [dropped-field]
causes: []
---
case: a negative tolerance
release: "1.35"
source: Go source
new: {spec: {behavior: {scaleUp: {tolerance: -1}}}}
causes: ["Invalid spec.behavior.scaleUp.tolerance"]
---
case: a container metric is dropped
release: "1.25"
new: {apiVersion: autoscaling/v2beta2, spec: {metrics: [{type: ContainerResource, containerResource: {name: cpu}}]}}
causes: ["Required spec.metrics[0].containerResource"]
---
case: a negative count
subresource: status
old: {}
new: {status: {desiredReplicas: -1}}
causes: ["Invalid status.desiredReplicas"]
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 5
---
case: a CPU target of zero
new: {spec: {targetCPUUtilizationPercentage: 0}}
causes: ["Invalid spec.metrics[0].resource.target.averageUtilization"]
---
case: annotated metrics come first
new: {metadata: {annotations: {autoscaling.alpha.kubernetes.io/metrics: '[{"type":"Pods","pods":{"metricName":"q"}}]'}}, spec: {targetCPUUtilizationPercentage: 0}}
causes:
  - "Invalid spec.metrics[0].pods.target.averageValue"
  - "Invalid spec.metrics[1].resource.target.averageUtilization"
---
case: an annotation of the wrong shape is ignored
new: {metadata: {annotations: {autoscaling.alpha.kubernetes.io/metrics: '[{"type":5}]'}}}
causes: []
---
case: an annotated behavior gets no defaults
new: {metadata: {annotations: {autoscaling.alpha.kubernetes.io/behavior: '{"ScaleUp":{"SelectPolicy":"Max"}}'}}}
causes: ["Required spec.behavior.scaleUp.policies"]
---
case: an annotated object with only an average
new: {metadata: {annotations: {autoscaling.alpha.kubernetes.io/metrics: '[{"type":"Object","object":{"target":{"kind":"Service","name":"a"},"metricName":"q","averageValue":"1"}}]'}}}
causes: ["Invalid spec.metrics[0].object.target.value"]
---
case: the average is enough
release: "1.36"
source: Go source
new: {metadata: {annotations: {autoscaling.alpha.kubernetes.io/metrics: '[{"type":"Object","object":{"target":{"kind":"Service","name":"a"},"metricName":"q","averageValue":"1"}}]'}}}
causes: []
---
case: an annotated fault survives the round trip through storage
manifest: true
old: {metadata: {annotations: {autoscaling.alpha.kubernetes.io/metrics: '[{"type":"Object","object":{"target":{"apiVersion":"a/b/c","kind":"Service","name":"a"},"metricName":"q","targetValue":"1"}}]'}}}
forgiven: [autoscaler-object-version]
causes: []
