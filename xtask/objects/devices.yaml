apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu-a0a0}
spec:
  selectors: [{cel: {expression: 'device.driver == "gpu.example.com"'}}]
  config: [{opaque: {driver: gpu.example.com, parameters: {sharing: none}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: gpus-a0a0}
spec:
  devices:
    requests:
      - name: main
        exactly:
          deviceClassName: gpu
          allocationMode: ExactCount
          count: 2
          selectors: [{cel: {expression: 'device.attributes["gpu.example.com"].model == "large"'}}]
      - name: spare
        firstAvailable: [{name: large, deviceClassName: gpu, count: 1}, {name: any, deviceClassName: gpu, allocationMode: All}]
    constraints: [{requests: [main, spare/large], matchAttribute: gpu.example.com/numa}]
    config: [{requests: [main], opaque: {driver: gpu.example.com, parameters: {sharing: time}}}]
status:
  allocation:
    devices:
      results: [{request: main, driver: gpu.example.com, pool: node-1, device: gpu-0}]
      config: [{source: FromClass, requests: [main], opaque: {driver: gpu.example.com, parameters: {sharing: none}}}]
    nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [node-1]}]}]}
  reservedFor: [{resource: pods, name: train, uid: 6f1c7f0e-1111-4222-8333-444455556666}]
  devices:
    - driver: gpu.example.com
      pool: node-1
      device: gpu-0
      data: {healthy: true}
      networkData: {interfaceName: net0, ips: [10.2.0.4/24], hardwareAddress: "02:00:00:00:00:01"}
      conditions: [{type: Ready, status: "True", reason: Configured, message: "", lastTransitionTime: "2024-01-31T12:00:00Z"}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: nic-a0a0}
spec:
  metadata: {labels: {app: train}}
  spec: {devices: {requests: [{name: nic, exactly: {deviceClassName: nic}}]}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-a0a0}
spec:
  driver: gpu.example.com
  nodeName: node-1
  pool: {name: node-1, generation: 1, resourceSliceCount: 1}
  devices:
    - name: gpu-0
      attributes: {model: {string: large}, gpu.example.com/numa: {int: 0}, shared: {bool: false}, firmware: {version: 1.2.3}}
      capacity: {memory: {value: 16Gi}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: rack-a0a0}
spec:
  driver: nic.example.com
  nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [r1]}]}]}
  pool: {name: racks/r1, generation: 0, resourceSliceCount: 2}
  devices: [{name: nic-0}, {name: nic-1}]
