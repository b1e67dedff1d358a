apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: rack-1}
spec:
  driver: gpu.example.com
  pool: {name: racks/1, resourceSliceCount: 1}
  nodeSelector:
    nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [r1]}]}]
  devices:
    - name: gpu-0
      attributes: {model: {string: large}, firmware: {version: 1.2.3-rc.1}, index: {int: 0}}
      capacity: {memory: {value: 80Gi}}
---
case: a valid slice
causes: []
---
case: a selector value that is no label value
new: {spec: {nodeSelector: {nodeSelectorTerms: {0: {matchExpressions: {0: {values: [rack 1]}}}}}}}
causes: ["Invalid spec.nodeSelector.nodeSelectorTerms[0].matchExpressions[0].values[0]"]
---
case: a stored selector value blocks even a new label
old: {spec: {nodeSelector: {nodeSelectorTerms: {0: {matchExpressions: {0: {values: [rack 1]}}}}}}}
new: {metadata: {labels: {seen: "yes"}}}
causes: ["Invalid spec.nodeSelector.nodeSelectorTerms[0].matchExpressions[0].values[0]"]
---
case: two ways to select nodes
new: {spec: {nodeName: node-1}}
causes: ["Invalid spec"]
---
case: a false flag selects no nodes
new: {spec: {nodeSelector: null, allNodes: false}}
causes: ["Invalid spec.allNodes", "Required spec"]
---
case: an empty driver and a bad pool
new: {spec: {driver: "", pool: {name: racks//1, resourceSliceCount: 0}}}
causes:
  - "Invalid spec.driver"
  - "Invalid spec.pool.name"
  - "Invalid spec.pool.resourceSliceCount"
  - "Required spec.driver"
---
case: from 1.35 an empty driver is only missing
release: "1.35"
source: Go source
new: {spec: {driver: ""}}
causes: ["Required spec.driver"]
---
case: from 1.35 a driver in upper case gets a warning
release: "1.35"
source: Go source
new: {spec: {driver: GPU.example.com}}
causes: []
warnings: [resource-slice-driver-case]
---
case: the driver and the pool change
old: {}
new: {spec: {driver: tpu.example.com, pool: {name: other, generation: 2}}}
causes: ["Invalid spec.driver", "Invalid spec.pool.name"]
---
case: bad attributes
new: {spec: {devices: {0: {attributes: {firmware: {version: 1.02.3}, model: {int: 1}, no-id: {}, /x: {bool: false}}}}}}
causes:
  - "Invalid spec.devices[0].attributes[firmware].version"
  - "Invalid spec.devices[0].attributes[model]"
  - "Invalid spec.devices[0].attributes[no-id]"
  - "Required spec.devices[0].attributes[/x]"
  - "Required spec.devices[0].attributes[no-id]"
---
case: a device twice
new: {spec: {devices: {1: {name: gpu-0}}}}
causes: ["Duplicate spec.devices[1].name"]
---
case: from 1.35 the duplicate is the whole device
release: "1.35"
source: Go source
new: {spec: {devices: {1: {name: gpu-0}}}}
causes: ["Duplicate spec.devices[1]"]
---
case: taints are dropped while their gate is off
new: {spec: {devices: {0: {taints: [{key: not a key}]}}}}
causes: []
warnings: [dropped-field]
---
case: a bad taint
gates: {DRADeviceTaints: true}
new: {spec: {devices: {0: {taints: [{key: not a key, effect: None}]}}}}
causes: ["Invalid spec.devices[0].taints[0].key", "NotSupported spec.devices[0].taints[0].effect"]
---
case: unchanged taints of a device that moves are forgiven
release: "1.36"
source: Go source
old: {spec: {devices: [{name: gpu-0, taints: [{key: worn, effect: Later}]}]}}
new: {spec: {devices: [{name: gpu-1}, {name: gpu-0, taints: [{key: worn, effect: Later}]}]}}
causes: []
forgiven: [dra-taints]
---
case: a counter that the slice does not have
gates: {DRAPartitionableDevices: true}
new:
  spec:
    sharedCounters: [{name: card, counters: {memory: {value: 80Gi}}}]
    devices: {0: {consumesCounters: [{counterSet: card, counters: {cores: {value: "1"}}}]}}
causes: ["Invalid spec.devices[0].consumesCounters[0].counters"]
---
case: from 1.35 counters have a slice of their own
release: "1.36"
source: Go source
new: {spec: {sharedCounters: [{name: card, counters: {memory: {value: 80Gi}}}]}}
causes: ["Invalid spec"]
---
case: a request policy on a device that is not shared
gates: {DRAConsumableCapacity: true}
new: {spec: {devices: {0: {capacity: {memory: {requestPolicy: {default: 1Gi}}}}}}}
causes: ["Forbidden spec.devices[0].capacity[memory].requestPolicy"]
---
case: a default between two steps
gates: {DRAConsumableCapacity: true}
new:
  spec:
    devices:
      0:
        allowMultipleAllocations: true
        capacity: {memory: {requestPolicy: {default: 3Gi, validRange: {min: 2Gi, step: 2Gi}}}}
causes: ["Invalid spec.devices[0].capacity[memory].requestPolicy.validRange.step"]
---
case: binding conditions without failure conditions
gates: {DRADeviceBindingConditions: true}
new: {spec: {devices: {0: {bindingConditions: [attached, attached]}}}}
causes: ["Duplicate spec.devices[0].bindingConditions[1]", "Invalid spec.devices[0].bindingFailureConditions"]
---
apiVersion: resource.k8s.io/v1alpha3
kind: ResourceSlice
metadata: {name: rack-1}
spec:
  driver: gpu.example.com
  pool: {name: racks, resourceSliceCount: 1}
  nodeSelector:
    nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [rack 1]}]}]
  devices: [{name: gpu-0, basic: {capacity: {memory: 80Gi}}}]
---
case: selector values are not checked on 1.31
release: "1.31"
causes: []
---
case: selector values are checked from 1.32
release: "1.32"
causes: ["Invalid spec.nodeSelector.nodeSelectorTerms[0].matchExpressions[0].values[0]"]
---
case: a device needs basic, and paths lead through it
release: "1.31"
new: {spec: {devices: {0: {basic: {attributes: {model: {}}}}, 1: {name: gpu-1}}}}
causes: ["Required spec.devices[0].basic.attributes[model]", "Required spec.devices[1].basic"]
