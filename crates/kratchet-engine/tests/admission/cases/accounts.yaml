snapshot:
  - {kind: Namespace}
  - {kind: ServiceAccount, metadata: {name: quiet}, automountServiceAccountToken: false, imagePullSecrets: [{name: registry}]}
  - kind: ServiceAccount
    metadata: {name: limited, annotations: {kubernetes.io/enforce-mountable-secrets: "true"}}
    secrets: [{name: listed}]
---
case: a pod gets the default account, its token and two tolerations
new: {kind: Pod, spec: {initContainers: [{}]}}
admitted:
  spec:
    serviceAccountName: default
    volumes: [{projected: {sources: [{serviceAccountToken: {path: token}}, {configMap: {}}, {downwardAPI: {}}]}}]
    containers: [{volumeMounts: [{mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}]}]
    initContainers: [{volumeMounts: [{readOnly: true}]}]
    tolerations:
      - {key: node.kubernetes.io/not-ready, tolerationSeconds: 300}
      - {key: node.kubernetes.io/unreachable, tolerationSeconds: 300}
---
case: a toleration of everything is enough
new: {kind: Pod, spec: {tolerations: [{operator: Exists}]}}
admitted: {spec: {tolerations: [{operator: Exists}]}}
---
case: an account declines the token and lends its pull secrets
new: {kind: Pod, spec: {serviceAccountName: quiet}}
admitted: {spec: {volumes: null, imagePullSecrets: [{name: registry}]}}
---
case: the pod overrules its account
new: {kind: Pod, spec: {serviceAccountName: quiet, automountServiceAccountToken: true, imagePullSecrets: [{name: own}]}}
admitted: {spec: {volumes: [{}], imagePullSecrets: [{name: own}]}}
---
case: the token takes the path of a device
new:
  kind: Pod
  spec:
    volumes: [{name: disk, persistentVolumeClaim: {claimName: disk}}]
    containers: [{volumeDevices: [{name: disk, devicePath: /var/run/secrets/kubernetes.io/serviceaccount}]}]
causes: ["volume-mount spec.containers[0].volumeMounts[0].mountPath", "volume-device spec.containers[0].volumeDevices[0].devicePath"]
---
case: a mount at the token's path stays alone
new:
  kind: Pod
  spec:
    volumes: [{name: own, emptyDir: {}}]
    containers: [{volumeMounts: [{name: own, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]}]
admitted: {spec: {volumes: [{name: own}], containers: [{volumeMounts: [{name: own}]}]}}
---
case: a projected token needs no named account
new: {kind: Pod, spec: {volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: a}}]}}]}}
---
case: an account that the cluster lacks
new: {kind: Pod, spec: {serviceAccountName: other}}
causes: [ServiceAccount service-account-exists spec.serviceAccountName]
---
case: an account that is not seen may exist
open: true
new: {kind: Pod, spec: {serviceAccountName: other}}
---
case: a secret that the account does not list
new:
  kind: Pod
  spec:
    serviceAccountName: limited
    volumes: [{name: a, secret: {secretName: listed}}]
    containers: [{envFrom: [{secretRef: {name: other}}]}]
causes: ["ServiceAccount service-account-secrets spec.containers[0].envFrom[0].secretRef.name"]
---
case: a mirror pod has no account
new: {kind: Pod, metadata: {annotations: {kubernetes.io/config.mirror: a}}, spec: {nodeName: a, serviceAccountName: quiet}}
causes: [ServiceAccount mirror-pod-references spec.serviceAccountName]
---
case: an old pod has what it was given, and keeps it
stored: [{kind: ServiceAccount, metadata: {name: default}}]
old:
  kind: Pod
  spec:
    tolerations: [{key: gpu, operator: Exists}]
    volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: a}}]}}]
    containers: [{volumeMounts: [{name: a, mountPath: /a}]}]
new:
  kind: Pod
  spec:
    tolerations: [{key: gpu, operator: Exists}]
    volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: a}}]}}]
    containers: [{image: other, volumeMounts: [{name: a, mountPath: /a}]}]
admitted: {spec: {volumes: [{name: a}, {}], tolerations: [{key: gpu}, {}, {}]}}
---
case: an old pod whose account is not seen may have no token
open: true
put: true
old: {kind: Pod, spec: {serviceAccountName: other}}
new: {kind: Pod, spec: {serviceAccountName: other, containers: [{image: other}]}}
warnings: [depends-on-cluster spec.nodeName]
