apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: trainer}
spec:
  devices:
    requests:
      - {name: gpu, exactly: {deviceClassName: gpu.example.com}}
      - {name: nic, firstAvailable: [{name: fast, deviceClassName: nic.example.com, allocationMode: All}]}
    constraints: [{requests: [gpu, nic/fast], matchAttribute: example.com/socket}]
---
case: a valid claim
causes: []
---
case: a request with both forms, and one with neither
new: {spec: {devices: {requests: {1: {exactly: {deviceClassName: a}}, 2: {name: disk}}}}}
causes: ["Invalid spec.devices.requests[1]", "Required spec.devices.requests[2]"]
---
case: a count beside All
new: {spec: {devices: {requests: {0: {exactly: {allocationMode: All, count: 2}}}}}}
causes: ["Invalid spec.devices.requests[0].exactly.count"]
---
case: a constraint with an unknown subrequest and no domain
new: {spec: {devices: {constraints: {0: {requests: [nic/slow], matchAttribute: socket}}}}}
causes: ["Invalid spec.devices.constraints[0].matchAttribute", "Invalid spec.devices.constraints[0].requests[0]"]
---
case: parameters that are no object
new: {spec: {devices: {config: [{opaque: {driver: gpu.example.com, parameters: [1]}}, {}]}}}
causes: ["Invalid spec.devices.config[0].opaque.parameters", "Required spec.devices.config[1].opaque"]
---
case: 1.34 keeps distinctAttribute although its gate is off
new: {spec: {devices: {constraints: [{distinctAttribute: example.com/socket}]}}}
causes: []
warnings: []
---
case: 1.35 drops distinctAttribute
release: "1.35"
source: Go source
new: {spec: {devices: {constraints: [{distinctAttribute: example.com/socket}]}}}
causes: ["Required spec.devices.constraints[0].matchAttribute"]
warnings: [dropped-field]
---
case: 1.34 checks tolerations although their gate is off
new: {spec: {devices: {requests: {0: {exactly: {tolerations: [{operator: Exists, value: worn}]}}}}}}
causes: ["Invalid spec.devices.requests[0].exactly.tolerations[0].value"]
---
case: 1.35 drops tolerations
release: "1.35"
source: Go source
new: {spec: {devices: {requests: {0: {exactly: {tolerations: [{operator: Exists, value: worn}]}}}}}}
causes: []
warnings: [dropped-field]
---
case: admin access depends on the namespace
new: {spec: {devices: {requests: {0: {exactly: {adminAccess: true}}}}}}
causes: []
warnings: [dra-admin-access]
---
case: the spec changes
old: {}
new: {spec: {devices: {requests: {0: {exactly: {count: 2}}}}}}
causes: ["Invalid spec"]
---
case: the same spec in another version, with its defaults written out
old: {}
new:
  apiVersion: resource.k8s.io/v1beta1
  spec: {devices: {requests: {0: {exactly: null, deviceClassName: gpu.example.com, count: 1}}}}
causes: []
---
case: a new allocation is checked
subresource: status
old: {}
new:
  status:
    allocation:
      devices: {results: [{request: tpu, driver: gpu.example.com, pool: racks, device: GPU}]}
      nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [rack 1]}]}]}
causes:
  - "Invalid status.allocation.devices.results[0].device"
  - "Invalid status.allocation.devices.results[0].request"
  - "Invalid status.allocation.nodeSelector.nodeSelectorTerms[0].matchExpressions[0].values[0]"
---
case: a stored allocation is not checked again
subresource: status
old:
  status:
    allocation: {nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [rack 1]}]}]}}
new: {status: {reservedFor: [{resource: pods, name: trainer, uid: "1"}]}}
causes: []
---
case: an allocation changes
subresource: status
old: {status: {allocation: {devices: {results: [{request: gpu, driver: a.example, pool: racks, device: gpu-0}]}}}}
new: {status: {allocation: {devices: {results: {0: {device: gpu-1}}}}}}
causes: ["Invalid status.allocation"]
---
case: reservations without an allocation
subresource: status
old: {}
new: {status: {reservedFor: [{resource: pods, name: a, uid: "1"}, {resource: pods, uid: "1"}]}}
causes: ["Duplicate status.reservedFor[1].uid", "Forbidden status.reservedFor", "Required status.reservedFor[1].name"]
---
case: a report on a device that is not allocated
subresource: status
old: {}
new: {status: {devices: [{driver: a.example, pool: racks, device: gpu-0, networkData: {ips: [10.0.0.1]}}]}}
causes: ["Invalid status.devices[0]", "Invalid status.devices[0].networkData.ips[0]"]
---
case: deallocation takes the reports along
subresource: status
old:
  status:
    allocation: {devices: {results: [{request: gpu, driver: a.example, pool: racks, device: gpu-0}]}}
    devices: [{driver: a.example, pool: racks, device: gpu-0}]
new: {status: {allocation: null}}
causes: []
---
apiVersion: resource.k8s.io/v1beta1
kind: ResourceClaimTemplate
metadata: {name: trainer}
spec:
  spec: {devices: {requests: [{name: gpu, deviceClassName: gpu.example.com, count: -1}]}}
---
case: on 1.32 paths have no exactly
release: "1.32"
causes: ["Invalid spec.spec.devices.requests[0].count"]
---
case: from 1.33 paths have exactly in every version
release: "1.33"
causes: ["Invalid spec.spec.devices.requests[0].exactly.count"]
---
case: a template takes only labels and annotations
new: {spec: {metadata: {name: claim, labels: {team: a}}, spec: null}}
causes: ["Forbidden spec.metadata.name"]
