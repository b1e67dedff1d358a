snapshot:
  - {kind: Namespace}
  - {kind: ResourceQuota, spec: {hard: {requests.cpu: 4, requests.storage: 5Gi}}}
---
case: replicas that fit, with their surge
new: {kind: Deployment, spec: {replicas: 3, template: {spec: {containers: [{resources: {requests: {cpu: 1}}}]}}}}
---
case: only the surge does not fit
new: {kind: Deployment, spec: {replicas: 4, template: {spec: {containers: [{resources: {requests: {cpu: 1}}}]}}}}
warnings: [ResourceQuota quota-surge spec.replicas]
---
case: there is none where pods are recreated
new: {kind: Deployment, spec: {replicas: 4, strategy: {type: Recreate}, template: {spec: {containers: [{resources: {requests: {cpu: 1}}}]}}}}
---
case: one replica too many
new: {kind: Deployment, spec: {replicas: 5, template: {spec: {containers: [{resources: {requests: {cpu: 1}}}]}}}}
stalls: [ResourceQuota quota-exceeded spec.replicas]
---
case: not even one fits
new: {kind: Deployment, spec: {replicas: 2, template: {spec: {containers: [{resources: {requests: {cpu: 5}}}]}}}}
stalls: ["ResourceQuota quota-exceeded spec.template.spec.containers[0].resources.requests[cpu]"]
---
case: a Job finishes with fewer pods at once
new: {kind: Job, spec: {parallelism: 5, template: {spec: {containers: [{resources: {requests: {cpu: 1}}}]}}}}
warnings: ["ResourceQuota quota-surge spec.template.spec.containers[0].resources.requests[cpu]"]
---
case: the claims of all replicas
new:
  kind: StatefulSet
  spec:
    replicas: 2
    podManagementPolicy: Parallel
    template: {spec: {containers: [{resources: {requests: {cpu: 1}}}]}}
    volumeClaimTemplates:
      - {metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
      - {metadata: {name: b}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
stalls: [ResourceQuota quota-exceeded spec.replicas]
---
case: the old replicas are among what is in use
stored: [{kind: ResourceQuota, spec: {hard: {pods: 4}}, status: {used: {pods: 3}}}]
old: {kind: StatefulSet, spec: {replicas: 2}}
new: {kind: StatefulSet, spec: {replicas: 3}}
---
case: and others use the rest
stored: [{kind: ResourceQuota, spec: {hard: {pods: 4}}, status: {used: {pods: 3}}}]
old: {kind: StatefulSet, spec: {replicas: 2}}
new: {kind: StatefulSet, spec: {replicas: 4}}
stalls: [ResourceQuota quota-exceeded spec.replicas]
---
case: a quota that is lowered below what runs
stored: [{kind: ResourceQuota, spec: {hard: {pods: 1}}, status: {used: {pods: 2}}}]
old: {kind: StatefulSet, spec: {replicas: 2}}
new: {kind: StatefulSet, spec: {replicas: 2}}
warnings: [ResourceQuota quota-exceeded metadata.name]
