apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu.example.com}
spec:
  selectors: [{cel: {expression: device.driver == "gpu.example.com"}}]
---
case: a valid class
causes: []
---
case: attributes, capacities, versions and bindings
new:
  spec:
    selectors:
      - cel: {expression: 'device.attributes["a.example"].isFast'}
      - cel: {expression: 'device.capacity["a.example"].memory.compareTo(quantity("1Gi")) >= 0'}
      - cel: {expression: 'cel.bind(a, device.attributes["a.example"], a.firmware.isGreaterThan(semver("1.0.0")))'}
causes: []
---
case: a misspelled field, a string for a bool, and no expression
new: {spec: {selectors: [{cel: {expression: device.drivr == "a"}}, {cel: {expression: device.driver}}, {}]}}
causes:
  - "Invalid spec.selectors[0].cel.expression"
  - "Invalid spec.selectors[1].cel.expression"
  - "Required spec.selectors[2].cel"
---
case: four loops cost too much
new:
  spec:
    selectors:
      - cel:
          expression: >-
            device.attributes.all(a, device.attributes.all(b, device.attributes.all(c, device.attributes.all(d, true))))
causes: ["Forbidden spec.selectors[0].cel.expression"]
---
case: a native resource
gates: {DRAExtendedResource: true}
new: {spec: {extendedResourceName: cpu}}
causes: ["Invalid spec.extendedResourceName"]
