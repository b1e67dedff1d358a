apiVersion: v1
kind: Pod
metadata: {name: web, labels: {app: web}}
spec:
  containers: [{name: web, image: "web:1"}]
---
case: a plain pod
causes: []
---
case: no containers
new: {spec: {containers: []}}
causes: ["Required spec.containers"]
---
case: no name and no image
new: {spec: {containers: {0: {name: null, image: null}}}}
causes: ["Required spec.containers[0].name", "Required spec.containers[0].image"]
---
case: a padded image
new: {spec: {containers: {0: {image: "web:1 "}}}}
causes: ["Invalid spec.containers[0].image"]
---
case: unknown policies
new: {spec: {containers: {0: {imagePullPolicy: Sometimes, terminationMessagePolicy: Logs}}}}
causes:
  - NotSupported spec.containers[0].terminationMessagePolicy
  - NotSupported spec.containers[0].imagePullPolicy
---
case: an init container with the name of a container
new: {spec: {initContainers: [{name: web, image: setup}]}}
causes: ["Duplicate spec.initContainers[0].name"]
---
case: a probe on an init container that is no sidecar
new: {spec: {initContainers: [{name: setup, image: setup, readinessProbe: {tcpSocket: {port: 80}}}]}}
causes: ["Forbidden spec.initContainers[0].readinessProbe"]
---
case: a probe on a sidecar
new:
  spec:
    initContainers:
    - name: proxy
      image: proxy
      restartPolicy: Always
      readinessProbe:
        tcpSocket: {port: 80}
causes: []
---
case: an ephemeral container with what it cannot have
new:
  spec:
    ephemeralContainers:
    - name: web
      image: shell
      ports: []
      resources:
        limits: {}
      targetContainerName: db
causes:
  - Duplicate spec.ephemeralContainers[0].name
  - NotFound spec.ephemeralContainers[0].targetContainerName
  - Forbidden spec.ephemeralContainers[0].ports
  - Forbidden spec.ephemeralContainers[0].resources
  - Forbidden spec.ephemeralContainers
---
case: bad and repeated ports
new:
  spec:
    containers:
      0:
        ports:
        - {name: metrics-exporter, containerPort: 0}
        - {name: http, containerPort: 70000}
        - {name: http, containerPort: 81, protocol: tcp}
causes:
  - Invalid spec.containers[0].ports[0].name
  - Required spec.containers[0].ports[0].containerPort
  - Invalid spec.containers[0].ports[1].containerPort
  - Duplicate spec.containers[0].ports[2].name
  - NotSupported spec.containers[0].ports[2].protocol
---
case: a host port taken twice
new:
  spec:
    containers:
      0:
        ports:
        - {containerPort: 80, hostPort: 80}
        - {containerPort: 81, hostPort: 80}
        - {containerPort: 82, hostPort: 80, protocol: UDP}
causes: ["Duplicate spec.containers[0].ports[1].hostPort"]
---
case: the second init container takes a host port twice
new:
  spec:
    initContainers:
    - {name: a, image: a}
    - name: b
      image: b
      ports:
      - {containerPort: 1, hostPort: 9}
      - {containerPort: 2, hostPort: 9}
causes: ["Duplicate spec.initContainers[0].ports[1].hostPort"]
---
case: a variable with a value and a source
new:
  spec:
    containers:
      0:
        env:
        - name: A
          value: x
          valueFrom:
            secretKeyRef: {name: s, key: k}
        - name: B=
          valueFrom: {}
        - valueFrom:
            configMapKeyRef: {}
causes:
  - Invalid spec.containers[0].env[0].valueFrom
  - Invalid spec.containers[0].env[1].name
  - Invalid spec.containers[0].env[1].valueFrom
  - Required spec.containers[0].env[2].name
  - Invalid spec.containers[0].env[2].valueFrom.configMapKeyRef.name
  - Required spec.containers[0].env[2].valueFrom.configMapKeyRef.key
---
case: a variable that starts with a digit
new: {spec: {containers: {0: {env: [{name: 1ST, value: x}]}}}}
causes: []
---
case: a variable that starts with a digit, before the gate
release: "1.31"
new: {spec: {containers: {0: {env: [{name: 1ST, value: x}]}}}}
causes: ["Invalid spec.containers[0].env[0].name"]
---
case: envFrom with none and with two sources
new: {spec: {containers: {0: {envFrom: [{}, {configMapRef: {name: a-}, secretRef: {name: B}}]}}}}
causes: ["Invalid spec.containers[0].envFrom", "Invalid spec.containers[0].envFrom[1].secretRef.name"]
---
case: mounts of a missing volume at one path
new:
  spec:
    containers:
      0:
        volumeMounts:
        - {name: data, mountPath: /d, subPath: ../x}
        - {name: data, mountPath: /d, mountPropagation: Bidirectional}
causes:
  - NotFound spec.containers[0].volumeMounts[0].name
  - Invalid spec.containers[0].volumeMounts.subPath
  - NotFound spec.containers[0].volumeMounts[1].name
  - Invalid spec.containers[0].volumeMounts[1].mountPath
  - Forbidden spec.containers[0].volumeMounts.mountPropagation
---
case: a device that is also mounted
new:
  spec:
    volumes:
    - {name: data}
    containers:
      0:
        volumeMounts:
        - {name: data, mountPath: /d}
        volumeDevices:
        - {name: data, devicePath: /d}
causes:
  - Invalid spec.containers[0].volumeMounts[0].name
  - Invalid spec.containers[0].volumeMounts[0].mountPath
  - Invalid spec.containers[0].volumeDevices[0].name
  - Invalid spec.containers[0].volumeDevices[0].devicePath
---
case: a writable recursive mount
new:
  spec:
    volumes:
    - {name: data}
    containers:
      0:
        volumeMounts:
        - {name: data, mountPath: /d, recursiveReadOnly: Enabled}
causes: ["Forbidden spec.containers[0].volumeMounts.recursiveReadOnly"]
---
case: probes with no action, two actions and bad timing
new:
  spec:
    containers:
      0:
        livenessProbe: {successThreshold: 2}
        readinessProbe:
          exec:
            command: [x]
          grpc: {port: 1}
          periodSeconds: -1
          terminationGracePeriodSeconds: 5
causes:
  - Required spec.containers[0].livenessProbe
  - Invalid spec.containers[0].livenessProbe.successThreshold
  - Forbidden spec.containers[0].readinessProbe.grpc
  - Invalid spec.containers[0].readinessProbe.periodSeconds
  - Invalid spec.containers[0].readinessProbe.terminationGracePeriodSeconds
---
case: an HTTP probe with a quoted port and a bad header
new:
  spec:
    containers:
      0:
        startupProbe:
          httpGet:
            port: '80'
            scheme: http
            httpHeaders:
            - {name: a b, value: c}
causes:
  - Invalid spec.containers[0].startupProbe.httpGet.port
  - NotSupported spec.containers[0].startupProbe.httpGet.scheme
  - Invalid spec.containers[0].startupProbe.httpGet.httpHeaders
---
case: a sleep past the grace period
new: {spec: {containers: {0: {lifecycle: {preStop: {sleep: {seconds: 31}}}}}}}
causes: ["Invalid spec.containers[0].lifecycle.preStop.sleep"]
---
case: a sleep of zero
new: {spec: {containers: {0: {lifecycle: {preStop: {sleep: {seconds: 0}}}}}}}
causes: []
---
case: a sleep of zero, before the gate
release: "1.32"
new: {spec: {containers: {0: {lifecycle: {preStop: {sleep: {seconds: 0}}}}}}}
causes: ["Invalid spec.containers[0].lifecycle.preStop.sleep"]
---
case: a sleep whose gate is off leaves an empty hook
release: "1.29"
new: {spec: {containers: {0: {lifecycle: {preStop: {sleep: {seconds: 1}}}}}}}
causes: ["Required spec.containers[0].lifecycle.preStop"]
---
case: a request above its limit
new: {spec: {containers: {0: {resources: {requests: {cpu: 2}, limits: {cpu: 1500m}}}}}}
causes: ["Invalid spec.containers[0].resources.requests"]
---
case: unknown, negative and fractional resources
new: {spec: {containers: {0: {resources: {limits: {gpu: 1, memory: -1, example.com/gpu: 0.5}}}}}}
causes:
  - Invalid spec.containers[0].resources.limits[gpu]
  - Invalid spec.containers[0].resources.limits[memory]
  - Invalid spec.containers[0].resources.limits[example.com/gpu]
  - Invalid spec.containers[0].resources.requests[gpu]
  - Invalid spec.containers[0].resources.requests[memory]
  - Invalid spec.containers[0].resources.requests[example.com/gpu]
---
case: an extended resource without a limit
new: {spec: {containers: {0: {resources: {requests: {example.com/gpu: 1}}}}}}
causes: ["Required spec.containers[0].resources.limits"]
---
case: half a huge page, alone
new: {spec: {containers: {0: {resources: {limits: {hugepages-2Mi: 1Mi}}}}}}
causes:
  - Invalid spec.containers[0].resources.limits[hugepages-2Mi]
  - Invalid spec.containers[0].resources.requests[hugepages-2Mi]
  - Forbidden spec.containers[0].resources
---
case: a pod's request below what its containers need
new:
  spec:
    resources:
      requests: {cpu: 250m}
    initContainers:
    - name: proxy
      image: proxy
      restartPolicy: Always
      resources:
        requests: {cpu: 100m}
    containers:
      0:
        resources:
          requests: {cpu: 200m}
causes: ["Invalid spec.resources.requests[cpu]"]
---
case: a container's limit above the pod's
new:
  spec:
    resources:
      limits: {memory: 1Gi, ephemeral-storage: 1Gi}
    containers:
      0:
        resources:
          requests: {memory: 1Mi}
          limits: {memory: 2Gi}
causes:
  - NotSupported spec.resources.limits[ephemeral-storage]
  - Invalid spec.resources.containers[0][memory].limits
---
case: a claim with no source, used twice
new:
  spec:
    resourceClaims:
    - {name: gpu}
    containers:
      0:
        resources:
          claims:
          - {name: gpu, request: a}
          - {name: gpu}
          - {name: nic}
causes:
  - Invalid spec.resourceClaims[0]
  - Duplicate spec.containers[0].resources.claims[1]
  - NotFound spec.containers[0].resources.claims[2]
---
case: a claim under `source`
release: "1.30"
gates: {DynamicResourceAllocation: true}
new: {spec: {resourceClaims: [{name: gpu, source: {}}]}}
causes: ["Invalid spec.resourceClaims[0].source"]
---
case: a resize that restarts a pod that never restarts
new:
  spec:
    restartPolicy: Never
    containers:
      0:
        resizePolicy:
        - {resourceName: cpu, restartPolicy: RestartContainer}
        - {resourceName: cpu, restartPolicy: NotRequired}
causes: ["Invalid spec.containers[0].resizePolicy", "Duplicate spec.containers[0].resizePolicy[1]"]
---
case: a restart policy on a container
release: "1.33"
new: {spec: {containers: {0: {restartPolicy: Never}}}}
causes: ["Forbidden spec.containers[0].restartPolicy"]
---
case: a restart policy on a container is dropped
new: {spec: {containers: {0: {restartPolicy: Sometimes}}}}
causes: []
warnings: [dropped-field]
---
case: restart rules without a policy
release: "1.35"
source: Go source
new: {spec: {containers: {0: {restartPolicyRules: [{action: RestartAllContainers}]}}}}
causes:
  - Required spec.containers[0].restartPolicy
  - NotSupported spec.containers[0].restartPolicyRules[0].action
  - Required spec.containers[0].restartPolicyRules[0].exitCodes
---
case: a sidecar that restarts all containers
release: "1.36"
source: Go source
new:
  spec:
    initContainers:
    - name: watch
      image: watch
      restartPolicy: Always
      restartPolicyRules:
      - action: RestartAllContainers
        exitCodes:
          operator: In
          values: [9]
causes: []
---
case: a stop signal past the last
gates: {ContainerStopSignals: true}
new: {spec: {os: {name: linux}, containers: {0: {lifecycle: {stopSignal: SIGRTMIN+16}}}}}
causes: ["NotSupported spec.containers[0].lifecycle.stopSignal"]
---
case: a variable from a file in a missing volume
release: "1.35"
source: Go source
new: {spec: {containers: {0: {env: [{name: A, valueFrom: {fileKeyRef: {volumeName: env, path: a, key: A}}}]}}}}
causes: ["NotFound spec.containers[0].env[0].valueFrom.fileKeyRef.volumeName"]
---
case: an image volume is dropped with its mount
new: {spec: {volumes: [{name: model, image: {}}], containers: {0: {volumeMounts: [{name: model}]}}}}
causes: []
warnings: [dropped-field]
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
  - name: web
    image: "web:1"
    env:
    - {name: V0, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "+1"}}}
    - {name: V1, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1."}}}
    - {name: V2, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "01"}}}
    - {name: V3, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1.0"}}}
    - {name: V4, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1e0"}}}
    - {name: V5, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1e3"}}}
    - {name: V6, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1000"}}}
    - {name: V7, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1024}}}
    - {name: V8, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1048576"}}}
    - {name: V9, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1024Ki"}}}
    - {name: V10, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "0.9765625Ki"}}}
    - {name: V11, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "976.5625Ki"}}}
    - {name: V12, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1.Ki"}}}
    - {name: V13, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "+1000"}}}
    - {name: V14, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "10e-1"}}}
    - {name: V15, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1000m"}}}
    - {name: V16, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "0.001k"}}}
    - {name: V17, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1.024k"}}}
---
case: a divisor counts as the server would print it
causes:
  - Invalid spec.containers[0].env[0].valueFrom.resourceFieldRef.divisor
  - Invalid spec.containers[0].env[1].valueFrom.resourceFieldRef.divisor
  - Invalid spec.containers[0].env[2].valueFrom.resourceFieldRef.divisor
  - Invalid spec.containers[0].env[4].valueFrom.resourceFieldRef.divisor
  - Invalid spec.containers[0].env[5].valueFrom.resourceFieldRef.divisor
  - Invalid spec.containers[0].env[7].valueFrom.resourceFieldRef.divisor
  - Invalid spec.containers[0].env[8].valueFrom.resourceFieldRef.divisor
  - Invalid spec.containers[0].env[11].valueFrom.resourceFieldRef.divisor
  - Invalid spec.containers[0].env[12].valueFrom.resourceFieldRef.divisor
  - Invalid spec.containers[0].env[17].valueFrom.resourceFieldRef.divisor
