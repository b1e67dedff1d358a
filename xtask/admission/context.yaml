# What admission reads. A class of a name that objects ask for is sometimes missing.
classes:
- - {~1: $priorityClass, metadata: {name: $world-high, labels: {rank: high}}, value: 9000}
  - {~1: $priorityClass, metadata: {name: $world-low}, value: {$: [-5, 0, 10]}, globalDefault~3: true}
  - ~2: {~1: $priorityClass, metadata: {name: $world-rare, labels: {rank: high}}, value: 500}
  - {~1: $runtimeClass, metadata: {name: $world-sandbox}}
  - ~2: {~1: $runtimeClass, metadata: {name: $world-rare}}
  - {~1: $storageClass, metadata: {name: $world-fast, annotations~2: $defaultStorage}}
  - {~1: $storageClass, metadata: {name: $world-slow, annotations~3: {$since: 26, ~1: $defaultStorage}}}
  - {~1: $ingressClass, metadata: {name: $world-inner, annotations~2: $defaultIngress}}
  - {~1: $ingressClass, metadata: {name: $world-outer, annotations~3: $defaultIngress}}
priorityClass: [{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, preemptionPolicy~3: Never}]
runtimeClass:
- apiVersion: node.k8s.io/v1
  kind: RuntimeClass
  handler: sandbox
  overhead~2: {podFixed: {cpu: {$: [100m, 250m]}, memory~2: 120Mi}}
  scheduling~2: {nodeSelector~2: {pool: sandbox}, tolerations~2: [$toleration, {~2: $toleration}]}
storageClass: [{apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: example.com/disk, allowVolumeExpansion: {$: [true, true, false, null]}}]
ingressClass: [{apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {controller: example.com/proxy}}]
defaultStorage:
- {storageclass.kubernetes.io/is-default-class: {$: ["true", "true", "true", "false", "True"]}}
- {storageclass.kubernetes.io/is-default-class: "true"}
- {storageclass.beta.kubernetes.io/is-default-class: "true"}
defaultIngress: [{ingressclass.kubernetes.io/is-default-class: {$: ["true", "true", "true", "false"]}}]

accounts:
- - $bareNamespace
  - {~1: $account, metadata: {name: default, namespace: $namespace}}
  - {~1: $account, metadata: {name: runner, namespace: $namespace, annotations~2: {kubernetes.io/enforce-mountable-secrets: {$: ["true", "1", "false"]}}}}
  - ~2: {~1: $account, metadata: {name: rare, namespace: $namespace}}
account:
- apiVersion: v1
  kind: ServiceAccount
  automountServiceAccountToken~3: $bool
  imagePullSecrets~3: [{name: registry}]
  secrets~2: [{name: $secret}]
bareNamespace: [{apiVersion: v1, kind: Namespace, metadata: {name: $namespace}}]
deleted: [{~40: $bareNamespace}]

# Parameters come before the quotas that would count them, and policies last.
rules:
- - apiVersion: v1
    kind: Namespace
    metadata:
      name: $namespace
      annotations~2: {example.com/owner: $word}
      labels:
        stage~2: {$: [prod, test]}
        team~2: $word
        pod-security.kubernetes.io/enforce: {$: [restricted, restricted, baseline, baseline, baseline, privileged, null, null]}
        pod-security.kubernetes.io/enforce-version~2: $standard
        pod-security.kubernetes.io/warn~4: restricted
        pod-security.kubernetes.io/audit~6: baseline
  - {~1: $parameters, metadata: {name: settings, namespace: $namespace, labels: {role: settings, main: "true"}}}
  - ~2: {~1: $parameters, metadata: {name: rare, namespace: $namespace, labels: {role: settings}}}
  - ~2: {apiVersion: v1, kind: LimitRange, metadata: {name: limits, namespace: $namespace}, spec: {limits: $limits}}
  # The defaults of two limit ranges apply in no fixed order, so a second has none.
  - ~6: {apiVersion: v1, kind: LimitRange, metadata: {name: more, namespace: $namespace}, spec: {limits: [{$: [$podLimit, $claimLimit]}]}}
  - ~2: {$let: {name: compute}, ~1: $quota}
  - ~4: {$let: {name: extra}, ~1: $quota}
  - {$since: 30, ~1: [{$let: {policy: $namespace-a}, ~1: $validating}, {$let: {policy: $namespace-b}, ~1: $validating}, {$let: {policy: $namespace-c}, ~2: $validating}]}
  - {$since: 34, ~1: [{$let: {policy: $namespace-a}, ~1: $mutating}, {$let: {policy: $namespace-b}, ~2: $mutating}, {$let: {policy: $namespace-c}, ~3: $mutating}]}
standard: [latest, v1.0, v1.7, v1.8, v1.18, v1.19, v1.21, v1.22, v1.23, v1.24, v1.25, v1.26, v1.27, v1.28, v1.29, v1.30, v1.31, v1.32, v1.33, v1.34, v1.40]
parameters:
- apiVersion: v1
  kind: ConfigMap
  data: {most: {$: ["1", "2", "3", "5", "5", many]}, team: $word, teams: "$word,$word,$word", registry: $registry, memory: $memory, strict~2: "true"}

limits: [[$containerLimit], [$containerLimit, $claimLimit], [$containerLimit, $podLimit], [$podLimit, $claimLimit]]
containerLimit:
- type: Container
  min~3: {cpu~2: {$: [10m, 100m]}, memory~2: 64Mi}
  defaultRequest~2: {cpu~2: {$: [100m, "0.25"]}, memory~2: {$: [128Mi, 200M]}, ephemeral-storage~5: 1Gi}
  default~2: {cpu: {$: [500m, "1"]}, memory~2: {$: [256Mi, 512Mi]}, ephemeral-storage~5: 2Gi}
  max~2: {cpu~2: {$: ["1", "2"]}, memory~2: {$: [512Mi, 1Gi, 1500M]}}
  maxLimitRequestRatio~5: {$: [{cpu: {$: ["2", 2500m, "10"]}}, {memory: {$: ["1", "4"]}}]}
podLimit: [{type: Pod, max~2: {cpu~2: {$: ["2", "4"]}, memory~2: 2Gi}, min~3: {cpu: {$: [50m, 200m]}}, maxLimitRequestRatio~6: {memory: "3"}}]
claimLimit: [{type: PersistentVolumeClaim, max: {storage: {$: [5Gi, 10G, 50Gi]}}, min~2: {storage: 1Gi}}]

quota: [{$let: {hard: $anyHard}, ~1: $quotaObject}, {$let: {hard: $anyHard}, ~1: $quotaObject}, $scopedQuota]
scopedQuota:
- {$let: {hard: $podHard}, $with: {scopes: {scopes: [{$: [Terminating, NotTerminating, NotBestEffort]}]}}, ~1: $quotaObject}
- {$let: {hard: {pods: $count}}, $with: {scopes: {scopes: [BestEffort, {~3: NotTerminating}]}}, ~1: $quotaObject}
- {$let: {hard: $podHard}, $with: {scopes: {scopeSelector: {matchExpressions: [$scope]}}}, ~1: $quotaObject}
- {$let: {hard: $podHard}, $with: {scopes: {scopeSelector: {matchExpressions: [$scope, {~2: $scope}]}, scopes~3: [NotBestEffort]}}, ~1: $quotaObject}
scope:
- {scopeName: PriorityClass, operator: {$: [In, NotIn]}, values: [$world-high, {~2: $world-low}]}
- {scopeName: PriorityClass, operator: {$: [Exists, DoesNotExist]}}
- {scopeName: {$: [CrossNamespacePodAffinity, NotTerminating]}, operator: Exists}
scopes: [null]
quotaObject:
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: $name, namespace: $namespace}
  spec: {hard: $hard, ~1: $scopes}
  status: {hard: $hard, used: $used}
podHard: [{pods: $count, cpu~6: "2", requests.cpu~4: {$: ["1", "4"]}, requests.memory~4: 2Gi, limits.cpu~6: "4", limits.memory~5: 3Gi}]
anyHard:
- ~2: $podHard
  count/pods~8: $count
  requests.ephemeral-storage~6: 2Gi
  limits.ephemeral-storage~8: 2Gi
  requests.example.com/gpu~4: $count
  hugepages-2Mi~6: 4Mi
  services~4: $count
  services.nodeports~2: $count
  services.loadbalancers~3: $count
  configmaps~5: $count
  count/configmaps~8: $count
  persistentvolumeclaims~4: $count
  requests.storage: {$: [10Gi, 30Gi, 1Ti]}
  count/deployments.apps~4: $count
  count/statefulsets.apps~6: $count
  count/jobs.batch~6: $count
  count/ingresses.networking.k8s.io~5: $count
  replicationcontrollers~6: $count
  $world-fast.storageclass.storage.k8s.io/requests.storage~2: {$: ["0", 6Gi]}
  $world-slow.storageclass.storage.k8s.io/persistentvolumeclaims~2: $count
count: ["0", "1", "2", "3", "5", "10"]
taken: ["0", "0", "1", "2"]
# A quota keeps those that it limits.
used:
- {pods: $taken, cpu: {$: ["0", 1500m]}, requests.cpu: {$: ["0", 750m]}, requests.memory: {$: ["0", 1536Mi, 3Gi]}, limits.cpu: $taken,
  limits.memory: {$: ["0", 2Gi]}, count/pods: $taken, requests.ephemeral-storage: {$: ["0", 1500Mi]}, limits.ephemeral-storage: "0",
  requests.example.com/gpu: $taken, hugepages-2Mi: {$: ["0", 2Mi]}, services: $taken, services.nodeports: $taken,
  services.loadbalancers: $taken, configmaps: $taken, count/configmaps: $taken, persistentvolumeclaims: $taken,
  requests.storage: {$: ["0", 8Gi, 12Gi]}, count/deployments.apps: $taken, count/statefulsets.apps: $taken, count/jobs.batch: $taken,
  count/ingresses.networking.k8s.io: $taken, replicationcontrollers: $taken,
  $world-fast.storageclass.storage.k8s.io/requests.storage: {$: ["0", 4Gi]},
  $world-slow.storageclass.storage.k8s.io/persistentvolumeclaims: $taken}
