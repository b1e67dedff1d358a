apiVersion: v1
kind: LimitRange
metadata: {name: limits}
spec: {limits: [{type: Container, min: {cpu: 100m}, max: {cpu: "1"}}]}
---
case: a plain range
causes: []
---
case: a minimum above the maximum, which is also the default
new: {spec: {limits: {0: {min: {cpu: "2"}}}}}
causes: ["Invalid spec.limits[0].defaultRequest[cpu]", "Invalid spec.limits[0].default[cpu]", "Invalid spec.limits[0].min[cpu]"]
---
case: a ratio wider than the range
new: {spec: {limits: {0: {maxLimitRequestRatio: {cpu: "11"}}}}}
causes: ["Invalid spec.limits[0].maxLimitRequestRatio[cpu]"]
---
case: a ratio as wide as the range
new: {spec: {limits: {0: {maxLimitRequestRatio: {cpu: "10"}}}}}
causes: []
---
case: a default for pods
new: {spec: {limits: {0: {type: Pod, default: {cpu: "1"}}}}}
causes: ["Forbidden spec.limits[0].default"]
---
case: a type twice
new: {spec: {limits: {1: {type: Container}}}}
causes: ["Duplicate spec.limits[1].type"]
---
case: claims without storage
new: {spec: {limits: {1: {type: PersistentVolumeClaim}}}}
causes: ["Required spec.limits[1].limits"]
---
case: a device that is overcommitted
new: {spec: {limits: {0: {default: {example.com/gpu: "2"}, defaultRequest: {example.com/gpu: "1"}}}}}
causes: ["Invalid spec.limits[0].defaultRequest[example.com/gpu]"]
