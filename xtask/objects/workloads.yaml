apiVersion: apps/v1
kind: Deployment
metadata: {name: web-a0a0, labels: {app: shop}, finalizers: [example.com/cleanup]}
spec:
  replicas: 3
  minReadySeconds: 5
  progressDeadlineSeconds: 300
  revisionHistoryLimit: 4
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 1}}
  selector: {matchLabels: {app: shop}, matchExpressions: [{key: track, operator: NotIn, values: [canary]}]}
  template:
    metadata: {labels: {app: shop, track: stable}}
    spec:
      containers:
        - name: web
          image: "example.com/web:1"
          ports: [{name: http, containerPort: 8080}]
          env: [{name: MODE, value: live}]
          volumeMounts: [{name: scratch, mountPath: /tmp}]
      volumes: [{name: scratch, emptyDir: {}}]
status:
  observedGeneration: 1
  replicas: 3
  updatedReplicas: 3
  readyReplicas: 2
  availableReplicas: 2
  unavailableReplicas: 1
  collisionCount: 1
  conditions: [{type: Available, status: "True", reason: Ready}]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-a0a0
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: 6f1c7f0e-1111-4222-8333-444455556666, controller: true}]
spec:
  replicas: 2
  minReadySeconds: 1
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec: {containers: [{name: web, image: "example.com/web:1"}]}
status: {replicas: 2, fullyLabeledReplicas: 2, readyReplicas: 2, availableReplicas: 1}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: web-a0a0}
spec:
  replicas: 2
  selector: {app: shop}
  template:
    metadata: {labels: {app: shop}}
    spec: {containers: [{name: web, image: "example.com/web:1"}]}
status: {replicas: 2, fullyLabeledReplicas: 2, readyReplicas: 2, availableReplicas: 1}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db-a0a0}
spec:
  replicas: 3
  serviceName: db
  podManagementPolicy: Parallel
  ordinals: {start: 1}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec: {containers: [{name: db, image: "example.com/db:1", volumeMounts: [{name: data, mountPath: /data}]}]}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
status: {replicas: 3, readyReplicas: 2, currentReplicas: 2, updatedReplicas: 1, availableReplicas: 2, collisionCount: 1}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent-a0a0}
spec:
  minReadySeconds: 2
  revisionHistoryLimit: 2
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 10%}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true
      tolerations: [{operator: Exists}]
      containers: [{name: agent, image: "example.com/agent:1", ports: [{containerPort: 9100}]}]
status: {currentNumberScheduled: 2, desiredNumberScheduled: 3, numberMisscheduled: 0, numberReady: 2, collisionCount: 1}
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: db-a0a0}
revision: 2
data: {spec: {replicas: 3}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: indexed-a0a0}
spec:
  completionMode: Indexed
  completions: 5
  parallelism: 2
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  activeDeadlineSeconds: 600
  ttlSecondsAfterFinished: 60
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      - {action: FailJob, onExitCodes: {containerName: work, operator: In, values: [1, 42]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  successPolicy: {rules: [{succeededIndexes: "0,2-3", succeededCount: 2}]}
  template:
    spec: {restartPolicy: Never, containers: [{name: work, image: "example.com/work:1"}]}
status:
  startTime: "2024-01-31T12:00:00Z"
  active: 2
  ready: 1
  succeeded: 1
  completedIndexes: "0"
  uncountedTerminatedPods: {succeeded: [uid-1], failed: [uid-2]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: suspended-a0a0}
spec:
  suspend: true
  backoffLimit: 2
  managedBy: example.com/queue
  template:
    spec: {restartPolicy: OnFailure, nodeSelector: {zone: a}, containers: [{name: work, image: "example.com/work:1"}]}
status: {conditions: [{type: Suspended, status: "True"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: done-a0a0}
spec:
  manualSelector: true
  selector: {matchLabels: {run: once}}
  template:
    metadata: {labels: {run: once}}
    spec: {restartPolicy: Never, containers: [{name: work, image: "example.com/work:1"}]}
status:
  startTime: "2024-01-31T12:00:00Z"
  completionTime: "2024-01-31T12:05:00Z"
  succeeded: 1
  conditions: [{type: SuccessCriteriaMet, status: "True"}, {type: Complete, status: "True"}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly-a0a0}
spec:
  schedule: "30 2 * * 1-5"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 120
  successfulJobsHistoryLimit: 2
  jobTemplate:
    metadata: {labels: {app: report}}
    spec:
      backoffLimit: 1
      template:
        spec: {restartPolicy: OnFailure, containers: [{name: report, image: "example.com/report:1"}]}
status: {lastScheduleTime: "2024-01-31T02:30:00Z", active: [{kind: Job, name: nightly-1}]}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: simple-a0a0}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 5
  targetCPUUtilizationPercentage: 70
status: {currentReplicas: 2, desiredReplicas: 3, currentCPUUtilizationPercentage: 90}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: metrics-a0a0}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 1
  maxReplicas: 10
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}
    - type: ContainerResource
      containerResource: {name: memory, container: web, target: {type: AverageValue, averageValue: 100Mi}}
    - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: "10"}}}
    - type: Object
      object:
        describedObject: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: shop}
        metric: {name: hits}
        target: {type: Value, value: 2k}
    - type: External
      external: {metric: {name: queue, selector: {matchLabels: {queue: orders}}}, target: {type: Value, value: "30"}}
  behavior:
    scaleUp: {stabilizationWindowSeconds: 0, selectPolicy: Max, policies: [{type: Pods, value: 4, periodSeconds: 15}]}
    scaleDown: {stabilizationWindowSeconds: 300, policies: [{type: Percent, value: 10, periodSeconds: 60}]}
status:
  currentReplicas: 2
  desiredReplicas: 3
  currentMetrics: [{type: Resource, resource: {name: cpu, current: {averageUtilization: 90}}}]
  conditions: [{type: AbleToScale, status: "True"}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web-a0a0}
spec: {minAvailable: 50%, selector: {matchLabels: {app: shop}}, unhealthyPodEvictionPolicy: AlwaysAllow}
status:
  currentHealthy: 3
  desiredHealthy: 2
  disruptionsAllowed: 1
  expectedPods: 3
  conditions: [{type: DisruptionAllowed, status: "True", reason: SufficientPods, message: "", lastTransitionTime: "2024-01-31T12:00:00Z"}]
