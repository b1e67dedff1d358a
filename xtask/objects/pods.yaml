# `a0a0` stands for four hex digits that each run picks, so that runs on one server do not collide.
apiVersion: v1
kind: Pod
metadata: {name: plain-a0a0, labels: {app: shop}, annotations: {example.com/owner: team}}
spec:
  containers: [{name: web, image: "example.com/web:1"}]
status: {phase: Pending}
---
apiVersion: v1
kind: Pod
metadata: {name: containers-a0a0, labels: {app: shop}}
spec:
  restartPolicy: Always
  activeDeadlineSeconds: 600
  terminationGracePeriodSeconds: 20
  serviceAccountName: shop
  nodeName: node-1
  imagePullSecrets: [{name: registry}]
  readinessGates: [{conditionType: example.com/ready}]
  initContainers:
    - {name: migrate, image: "example.com/migrate:1", command: [migrate], args: [--all], workingDir: /srv}
    - name: proxy
      image: "example.com/proxy:1"
      restartPolicy: Always
      resources: {requests: {cpu: 10m}}
  containers:
    - name: web
      image: "example.com/web:1"
      imagePullPolicy: IfNotPresent
      terminationMessagePolicy: FallbackToLogsOnError
      ports:
        - {name: http, containerPort: 8080, protocol: TCP}
        - {name: dns, containerPort: 53, hostPort: 5353, hostIP: 192.0.2.1, protocol: UDP}
      env:
        - {name: MODE, value: live}
        - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
        - {name: MEMORY, valueFrom: {resourceFieldRef: {containerName: web, resource: limits.memory, divisor: 1Mi}}}
        - {name: COLOUR, valueFrom: {configMapKeyRef: {name: settings, key: colour, optional: true}}}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: tokens, key: api}}}
      envFrom: [{prefix: APP_, configMapRef: {name: settings}}, {secretRef: {name: tokens}}]
      resources:
        requests: {cpu: 100m, memory: 64Mi, ephemeral-storage: 1Gi}
        limits: {cpu: "1", memory: 128Mi, example.com/gpu: "1", hugepages-2Mi: 4Mi}
      resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}, {resourceName: memory, restartPolicy: RestartContainer}]
      livenessProbe:
        httpGet: {path: /live, port: http, scheme: HTTP, httpHeaders: [{name: X-Probe, value: live}]}
        periodSeconds: 5
        terminationGracePeriodSeconds: 5
      readinessProbe: {tcpSocket: {port: 8080}, successThreshold: 2, initialDelaySeconds: 1}
      startupProbe: {grpc: {port: 9090, service: health}, failureThreshold: 30}
      lifecycle: {postStart: {exec: {command: [warm]}}, preStop: {httpGet: {path: /drain, port: 8080}}}
    - name: worker
      image: "example.com/worker:1"
      lifecycle: {preStop: {exec: {command: [drain]}}}
status:
  phase: Running
  hostIP: 192.0.2.1
  hostIPs: [{ip: 192.0.2.1}]
  podIP: 10.1.0.4
  podIPs: [{ip: 10.1.0.4}, {ip: "2001:db8::4"}]
  startTime: "2024-01-31T12:00:00Z"
  conditions: [{type: Ready, status: "True", lastTransitionTime: "2024-01-31T12:00:00Z"}]
  initContainerStatuses:
    - {name: migrate, image: migrate, imageID: id, ready: true, restartCount: 0, state: {terminated: {exitCode: 0}}}
  containerStatuses:
    - name: web
      image: web
      imageID: id
      ready: true
      restartCount: 1
      state: {running: {startedAt: "2024-01-31T12:00:00Z"}}
      user: {linux: {uid: 1000, gid: 1000, supplementalGroups: [2000]}}
---
apiVersion: v1
kind: Pod
metadata: {name: scheduling-a0a0, labels: {app: shop, track: stable}}
spec:
  containers: [{name: web, image: "example.com/web:1"}]
  schedulerName: default-scheduler
  priorityClassName: high
  preemptionPolicy: Never
  runtimeClassName: sandbox
  schedulingGates: [{name: example.com/quota}, {name: example.com/review}]
  nodeSelector: {kubernetes.io/os: linux}
  tolerations:
    - {key: dedicated, operator: Equal, value: shop, effect: NoSchedule}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{key: zone, operator: In, values: [a, b]}, {key: cores, operator: Gt, values: ["4"]}]
            matchFields: [{key: metadata.name, operator: NotIn, values: [node-2]}]
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 10, preference: {matchExpressions: [{key: ssd, operator: Exists}]}}
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: kubernetes.io/hostname
          labelSelector: {matchLabels: {app: cache}}
          namespaces: [default]
          matchLabelKeys: [track]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          podAffinityTerm:
            topologyKey: topology.kubernetes.io/zone
            labelSelector: {matchExpressions: [{key: app, operator: In, values: [shop]}]}
            namespaceSelector: {matchLabels: {tier: front}}
            mismatchLabelKeys: [tenant]
  topologySpreadConstraints:
    - maxSkew: 1
      minDomains: 2
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: DoNotSchedule
      labelSelector: {matchLabels: {app: shop}}
      matchLabelKeys: [track]
      nodeAffinityPolicy: Honor
      nodeTaintsPolicy: Ignore
    - {maxSkew: 2, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}
status: {phase: Pending, nominatedNodeName: node-1}
---
apiVersion: v1
kind: Pod
metadata:
  name: security-a0a0
  annotations: {controller.kubernetes.io/pod-deletion-cost: "5"}
spec:
  os: {name: linux}
  restartPolicy: Never
  hostname: web
  subdomain: shop
  shareProcessNamespace: true
  hostAliases: [{ip: 192.0.2.7, hostnames: [db.example.com]}]
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.53], searches: [example.com], options: [{name: ndots, value: "2"}]}
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    runAsNonRoot: true
    fsGroup: 2000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [3000]
    supplementalGroupsPolicy: Strict
    seLinuxOptions: {level: "s0:c1,c2"}
    seLinuxChangePolicy: Recursive
    seccompProfile: {type: RuntimeDefault}
    appArmorProfile: {type: RuntimeDefault}
    sysctls: [{name: net.ipv4.tcp_syncookies, value: "1"}]
  containers:
    - name: web
      image: "example.com/web:1"
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        procMount: Default
        capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}
        seccompProfile: {type: Localhost, localhostProfile: profiles/web.json}
        appArmorProfile: {type: Localhost, localhostProfile: web}
status:
  phase: Failed
  containerStatuses:
    - {name: web, image: web, imageID: id, ready: false, restartCount: 0, state: {terminated: {exitCode: 1}}}
---
apiVersion: v1
kind: Pod
metadata: {name: windows-a0a0}
spec:
  os: {name: windows}
  hostNetwork: true
  dnsPolicy: ClusterFirstWithHostNet
  securityContext: {windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM'}}
  containers:
    - name: agent
      image: "example.com/agent:1"
      ports: [{containerPort: 9100, hostPort: 9100}]
      securityContext: {windowsOptions: {hostProcess: true, gmsaCredentialSpecName: agent, gmsaCredentialSpec: "{}"}}
---
apiVersion: v1
kind: Pod
metadata: {name: devices-a0a0}
spec:
  hostUsers: false
  restartPolicy: OnFailure
  resources: {requests: {cpu: "1", memory: 1Gi}, limits: {cpu: "2", memory: 2Gi}}
  resourceClaims: [{name: gpu, resourceClaimName: shared}, {name: nic, resourceClaimTemplateName: nic}]
  containers:
    - name: train
      image: "example.com/train:1"
      resources: {requests: {cpu: 500m}, limits: {memory: 1Gi}, claims: [{name: gpu, request: main}, {name: nic}]}
      lifecycle: {preStop: {sleep: {seconds: 5}}}
status:
  phase: Pending
  resourceClaimStatuses: [{name: nic, resourceClaimName: nic-x1}]
---
apiVersion: v1
kind: Pod
metadata: {name: volumes-a0a0}
spec:
  containers:
    - name: web
      image: "example.com/web:1"
      volumeMounts:
        - {name: scratch, mountPath: /tmp, subPath: web, mountPropagation: HostToContainer}
        - {name: settings, mountPath: /etc/web, readOnly: true, recursiveReadOnly: IfPossible}
        - {name: logs, mountPath: /var/log, subPathExpr: $(POD)}
      volumeDevices: [{name: data, devicePath: /dev/data}]
  volumes:
    - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
    - {name: logs, hostPath: {path: /var/log, type: DirectoryOrCreate}}
    - {name: data, persistentVolumeClaim: {claimName: data}}
    - {name: settings, configMap: {name: settings, defaultMode: 420, items: [{key: web, path: web.conf, mode: 256}]}}
    - {name: tokens, secret: {secretName: tokens, items: [{key: api, path: api}]}}
    - name: facts
      downwardAPI:
        items:
          - {path: labels, fieldRef: {fieldPath: metadata.labels}}
          - {path: cpu, resourceFieldRef: {containerName: web, resource: requests.cpu, divisor: 1m}}
    - name: bundle
      projected:
        defaultMode: 288
        sources:
          - serviceAccountToken: {path: token, audience: vault, expirationSeconds: 3600}
          - configMap: {name: roots, items: [{key: ca, path: ca.crt}]}
          - secret: {name: tokens, items: [{key: api, path: api}]}
          - downwardAPI: {items: [{path: namespace, fieldRef: {fieldPath: metadata.namespace}}]}
    - name: cache
      ephemeral:
        volumeClaimTemplate:
          metadata: {labels: {app: shop}}
          spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 1Gi}}}
    - {name: vault, csi: {driver: vault.example.com, volumeAttributes: {role: web}, nodePublishSecretRef: {name: vault}}}
---
apiVersion: v1
kind: Pod
metadata: {name: drivers-a0a0}
spec:
  containers: [{name: web, image: "example.com/web:1", volumeMounts: [{name: nfs, mountPath: /srv}]}]
  volumes:
    - {name: nfs, nfs: {server: nfs.example.com, path: /export}}
    - name: iscsi
      iscsi: {targetPortal: "192.0.2.9:3260", iqn: "iqn.2024-01.com.example:disk", lun: 1, chapAuthSession: true, secretRef: {name: chap}}
    - {name: fc, fc: {targetWWNs: ["500a0982991b8dc5"], lun: 2}}
    - {name: git, gitRepo: {repository: "https://example.com/site.git", directory: site}}
    - {name: gce, gcePersistentDisk: {pdName: disk, partition: 1}}
    - {name: aws, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}
    - {name: azure-disk, azureDisk: {diskName: disk, diskURI: "https://example.com/disk.vhd", cachingMode: ReadOnly}}
    - {name: azure-file, azureFile: {secretName: azure, shareName: share}}
    - {name: ceph, cephfs: {monitors: ["192.0.2.3:6789"]}}
    - {name: rbd, rbd: {monitors: ["192.0.2.3:6789"], image: disk}}
    - {name: cinder, cinder: {volumeID: disk, secretRef: {name: cinder}}}
    - {name: flex, flexVolume: {driver: example/flex, options: {size: large}}}
    - {name: flocker, flocker: {datasetName: data}}
    - {name: gluster, glusterfs: {endpoints: gluster, path: data}}
    - {name: photon, photonPersistentDisk: {pdID: disk}}
    - {name: portworx, portworxVolume: {volumeID: disk}}
    - {name: quobyte, quobyte: {registry: "registry.example.com:7861", volume: data, tenant: shop}}
    - {name: scaleio, scaleIO: {gateway: "https://example.com", system: main, volumeName: data, secretRef: {name: scaleio}}}
    - {name: storageos, storageos: {volumeName: data, volumeNamespace: shop}}
    - {name: vsphere, vsphereVolume: {volumePath: "[store] disk.vmdk"}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: template-a0a0}
template:
  metadata: {labels: {app: shop}, annotations: {example.com/owner: team}}
  spec:
    containers: [{name: web, image: "example.com/web:1", volumeMounts: [{name: model, mountPath: /model}]}]
    volumes: [{name: model, image: {reference: "example.com/model:1", pullPolicy: Always}}]
