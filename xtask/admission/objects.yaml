# What is sent, and what is stored to be updated.
request: [{$let: {name: $word-new}, $with: {home: {$: [$namespace, $namespace, $namespace, $namespace, $mostlyHome]}}, ~1: $object}]
mostlyHome: [$namespace, $namespace, $namespace, $namespace, $namespace, $namespace, $namespace, $namespace, $namespace, $namespace-gone]
object: [$pod, $pod, $pod, $pod, $pod, $pod, $pod, $pod, $pod, $claim, $claim, $service, $service, $deployment, $deployment, $workload, $workload, $ingress, $configMap]
residents:
- $with: {home: $namespace, name: $word-old}
  ~1:
  - $pod
  - {~1: $claim, status: {$: [{phase: Bound}, {phase: Bound}, {phase: Bound}, null]}}
  - {$: [$service, $service, $ingress, $configMap]}
  - {$: [$deployment, $deployment, $workload]}

bool: [true, false]
word: [web, shop, batch, core]
secret: [tls, token]
registry: [registry.example.com, mirror.example.org]
image: [$registry/$word:1.$digit, $registry/$word:1.$digit, $registry/$word:latest, $word]
digit: [0, 1, 2, 3, 5]
cpu: [5m, 100m, "0.1", 250m, 500m, "1", 1500m, 3]
memory: [32Mi, 128Mi, 200M, 256Mi, "0.5Gi", 1Gi, 2Gi]
storage: [500Mi, 1Gi, 2Gi, 5Gi, 10G, 20Gi, "1.5Gi"]
metadata: [{name: $name, namespace: $home, labels: {$: [$labels, $labels, $labels, null]}, annotations~3: $annotations}]
labels: [{app: $word, team~2: $word, tier~3: {$: [front, back]}, example.com/skip~10: "true"}]
annotations: [{example.com/owner~2: $word, note: {$: ["", "12", a b, "https://example.com/a"]}}]

pod:
- apiVersion: v1
  kind: Pod
  metadata: {$with: {annotations: $podAnnotations}, ~1: $metadata}
  spec: {~1: $podSpec, activeDeadlineSeconds~5: 600, restartPolicy~5: Never}
podAnnotations:
- {example.com/owner: $word}
- {note: "12"}
- {note: a b}
- {container.apparmor.security.beta.kubernetes.io/main: {$: [runtime/default, localhost/own, unconfined]}}
- {$: [{seccomp.security.alpha.kubernetes.io/pod: {$: [runtime/default, unconfined]}}, {container.seccomp.security.alpha.kubernetes.io/main: unconfined}]}
# Most pods are hardened, or have one lapse, so that each check of Pod Security decides some.
podSpec:
- {$with: {podCare: $podHardening, care: $hardening}, ~1: $podFields}
- {$with: {podCare: $podHardening, care: $hardening}, ~1: $podFields}
- {$with: {podCare: $podHardening, care: $hardening, hostUse: $host}, ~1: $podFields}
- {$with: {podCare: {fsGroup~2: 2000, ~1: [$podHardening, $podLapse]}, care: $hardening}, ~1: $podFields}
- {$with: {podCare: $podHardening, care: {readOnlyRootFilesystem~2: true, ~1: [$hardening, $lapse]}}, ~1: $podFields}
- {$with: {podCare: null, care: {readOnlyRootFilesystem~2: true, ~1: [$hardening, $podHardening]}}, ~1: $podFields}
- {$with: {podCare: {~4: $podLapse}, care: {~4: $lapse}}, ~1: $podFields}
podHardening: [{runAsNonRoot: true, seccompProfile: {$: [{type: RuntimeDefault}, {type: Localhost, localhostProfile: own.json}]}, runAsUser~3: 1000}]
hardening: [{allowPrivilegeEscalation: false, capabilities: {drop: [ALL], add~5: [NET_BIND_SERVICE]}}]
podLapse:
- $sharedLapse
- sysctls:
  - value: "1"
    name: {$: [kernel.shm_rmid_forced, kernel.msgmax, net.ipv4.ip_local_reserved_ports, net.ipv4.tcp_keepalive_time, net.ipv4.tcp_fin_timeout,
      net.ipv4.tcp_rmem, net.ipv4.tcp_wmem, net.ipv4.ip_unprivileged_port_start, net.ipv4.ping_group_range, net/ipv4/tcp_syncookies]}
sharedLapse:
- {runAsUser: 0}
- {runAsNonRoot: false}
- {seccompProfile: {type: Unconfined}}
- {seLinuxOptions: {$: [{type: {$: [container_t, container_engine_t, container_kvm_t, spc_t]}}, {user: root}, {role: admin}, {level: "s0:c1"}]}}
- {$since: 30, appArmorProfile: {type: {$: [Unconfined, RuntimeDefault]}}}
- {windowsOptions: {hostProcess: false}}
lapse:
- $sharedLapse
- $sharedLapse
- {privileged: true, allowPrivilegeEscalation: true}
- {allowPrivilegeEscalation: true}
- {capabilities: {drop: [{$: [ALL, ALL, all, NET_RAW]}], add~2: [{$: [CHOWN, NET_RAW, SYS_ADMIN, CAP_CHOWN]}]}}
- {procMount: {$: [Default, Unmasked]}}
hostUse: [null]
host:
- {hostNetwork: true}
- {$: [{hostPID: true}, {hostIPC: true}, {hostUsers: false}, {os: {name: {$: [linux, windows]}}}]}
- {volumes: [{name: data, ~1: {$: [{hostPath: {path: /var}}, {nfs: {server: nfs, path: /}}, {csi: {driver: example.com}}]}}]}
- {containers: [{~1: $container, name: main, ports: [{containerPort: 80, hostPort: {$: [0, 80]}}]}]}
- {containers: [{~1: $container, name: main, livenessProbe: {$: [{httpGet: {port: 80, host~2: example.com}}, {tcpSocket: {port: 80, host: example.com}}]}}]}
podFields:
- containers: [{~1: $container, name: main}, {~3: {~1: $container, name: side}}]
  initContainers~5: [{~1: $container, name: init, restartPolicy~3: {$since: 29, ~1: Always}}, {~3: {~1: $container, name: setup}}]
  securityContext: $podCare
  serviceAccountName~3: {$: [runner, runner, runner, default, rare]}
  automountServiceAccountToken~6: $bool
  imagePullSecrets~8: [{name: {$: [registry, other]}}]
  priorityClassName~3: {$: [$world-high, $world-high, $world-low, $world-low, $world-rare, system-node-critical]}
  priority~30: {$: [0, 9000]}
  preemptionPolicy~25: {$: [Never, PreemptLowerPriority]}
  runtimeClassName~5: {$: [$world-sandbox, $world-sandbox, $world-rare]}
  overhead~50: {cpu: {$: [100m, "0.25"]}}
  nodeSelector~5: {pool: {$: [sandbox, general]}}
  tolerations~4: [$toleration, {~3: $toleration}]
  resources~15: {$since: 34, limits: {cpu: "4", memory~2: 4Gi}, requests~3: {cpu: "3"}}
  affinity~12: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, ~2: {$: [{namespaces: [other]}, {namespaceSelector: {}}]}}]}}
  volumes~4: [{name: data, ~1: $volume}]
  ~1: $hostUse
volume:
- {emptyDir: {sizeLimit~2: "0.5Gi"}}
- {secret: {secretName: $secret}}
- {configMap: {name: settings}}
- {persistentVolumeClaim: {claimName: data}}
- {projected: {sources: [{secret: {name: $secret}}]}}
toleration:
- {key: {$: [node.kubernetes.io/not-ready, node.kubernetes.io/unreachable]}, operator: Exists, effect~2: {$: [NoExecute, NoSchedule]}}
- {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: {$: [30, 600]}}
- {key: pool, value: sandbox, operator~2: Equal, effect~2: NoSchedule}
- {key: pool, operator: Exists}
- {operator: Exists, effect~2: NoSchedule}
container:
- image: $image
  securityContext: $care
  resources: $resources
  imagePullPolicy~6: Always
  ports~4: [{containerPort: {$: [80, 8080]}, name~2: http}]
  env~4: [{name: MODE, value: {$: [fast, ""]}}, {~3: {name: KEY, valueFrom: {secretKeyRef: {name: $secret, key: key}}}}]
  envFrom~15: [{secretRef: {name: $secret}}]
  args~8: [--verbose]
resources:
- null
- {requests: {cpu: $cpu, memory~2: $memory}}
- {limits: {cpu~2: $cpu, memory: $memory, ~5: $scarce}}
- {requests: {cpu: {$: [100m, 250m]}, memory: 128Mi}, limits: {cpu: {$: [250m, 500m, "1"]}, memory: {$: [128Mi, 256Mi, "0.5Gi"]}}}
- {requests: {cpu: {$: [100m, 500m]}, memory: 256Mi}, limits: {cpu: {$: [500m, "2"]}, memory: {$: [256Mi, 1Gi]}, ~5: $scarce}}
scarce: [{example.com/gpu: {$: [1, 2]}}, {hugepages-2Mi: 4Mi}, {ephemeral-storage: {$: [1Gi, 3Gi]}}]

template: [{metadata: {labels: {app: web, team~2: $word}, annotations~4: $annotations}, spec: $podSpec}]
jobSpec: [{template: {metadata~2: {labels: $labels}, spec: {~1: $podSpec, restartPolicy: Never}}, parallelism~3: $digit, backoffLimit~2: $digit}]
selector: [{matchLabels: {app: web}}]
deployment:
- apiVersion: apps/v1
  kind: Deployment
  metadata: $metadata
  spec: {replicas: {$: [$digit, $digit, null]}, selector: $selector, template: $template, strategy~5: {$: [{type: Recreate}, {rollingUpdate: {maxSurge: {$: [1, 50%]}}}]}}
workload:
- {apiVersion: apps/v1, kind: StatefulSet, metadata: $metadata, spec: {replicas~2: $digit, serviceName: web, selector: $selector, template: $template,
  volumeClaimTemplates~2: [{metadata: {name: state}, spec: $claimSpec}]}}
- {apiVersion: apps/v1, kind: {$: [DaemonSet, ReplicaSet]}, metadata: $metadata, spec: {selector: $selector, template: $template}}
- {apiVersion: batch/v1, kind: Job, metadata: $metadata, spec: $jobSpec}
- {apiVersion: batch/v1, kind: CronJob, metadata: $metadata, spec: {schedule: "0 * * * *", jobTemplate: {spec: $jobSpec}}}
- {apiVersion: v1, kind: ReplicationController, metadata: $metadata, spec: {replicas~2: $digit, template: $template}}
claim:
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {$with: {annotations: {$: [{note: a}, {note: b}, {volume.beta.kubernetes.io/storage-class: $world-slow}]}}, ~1: $metadata}
  spec: $claimSpec
claimSpec:
- accessModes: [{$: [ReadWriteOnce, ReadWriteOnce, ReadWriteMany]}]
  resources: {requests: {storage: $storage}}
  storageClassName: {$: [$world-fast, $world-fast, $world-slow, $world-rare, "", null, null, null]}
service:
- apiVersion: v1
  kind: Service
  metadata: $metadata
  spec:
    selector~2: {app: $word}
    ports: [{name: http, port: 80, targetPort~2: {$: [8080, http]}}, {~2: {name: dns, port: 53, protocol~2: UDP}}]
    ~1: {$: [null, {clusterIP: None}, {type: NodePort}, {type: LoadBalancer, allocateLoadBalancerNodePorts~3: false}, {type: ExternalName, externalName: example.com}]}
backend: [{service: {name: web, port: {number: 80}}}]
ingress:
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {$with: {annotations: {$: [{note: a}, {kubernetes.io/ingress.class: proxy}]}}, ~1: $metadata}
  spec:
    ingressClassName~3: $world-outer
    tls~2: [{hosts: [$word.example.com], secretName: tls}]
    rules: [{host: {$: [$word.example.com, $word.example.org, null]}, http: {paths: [{path: /, pathType: Prefix, backend: $backend}]}}]
configMap: [{apiVersion: v1, kind: ConfigMap, metadata: $metadata, data: {$: [{mode: $word, size~2: "$digit0", password~4: a}, {mode: ""}, {}, null]}, immutable~6: $bool}]

# A map changes a list's items by index, a list is appended, and "-" removes a field.
relabel: [{metadata: {labels: {team: {$: [$word, $word, "-"]}, tier~3: back}}}, {metadata: {annotations: {example.com/owner: $word}}}]
changePod:
- $relabel
- [{spec: {containers: {"0": {image: $image}}}}, {~3: $relabel}]
- {spec: {$: [{activeDeadlineSeconds: 60}, {tolerations: [{key: spot, operator: Exists}]}]}}
- {$: [{metadata: {annotations: $podAnnotations}}, {spec: {$: [{priority: "-"}, {preemptionPolicy: "-"}, {serviceAccountName: runner}]}}]}
changePersistentVolumeClaim: [$relabel, $resize, $resize, $resize]
resize: [{spec: {resources: {requests: {storage: {$: [5Gi, 12Gi, 25Gi, 100Gi]}}}}}]
changeService: [$relabel, {spec: {type: {$: [ClusterIP, NodePort, LoadBalancer]}}}, {spec: {ports: [{name: admin, port: 9000}]}}]
changeIngress: [$relabel, {spec: {ingressClassName: "-"}}, {spec: {rules: {"0": {host: $word.example.net}}}}]
changeConfigMap: [$relabel, {data: {mode: {$: [$word, "-"]}}}]
retemplate: [{spec: {template: {spec: {containers: {"0": {$: [{image: $image}, {resources: {limits: {memory: $memory}}}, {securityContext: $lapse}]}}}}}}]
rescale: [{spec: {replicas: $digit}}]
changeDeployment: [$relabel, $retemplate, $rescale, [$retemplate, $rescale], null]
changeStatefulSet: [$changeDeployment]
changeReplicaSet: [$changeDeployment]
changeReplicationController: [$changeDeployment]
changeDaemonSet: [$relabel, $retemplate]
changeJob: [$relabel, {spec: {parallelism: $digit}}]
changeCronJob: [$relabel, {spec: {suspend: true}}, {spec: {jobTemplate: $retemplate}}]
