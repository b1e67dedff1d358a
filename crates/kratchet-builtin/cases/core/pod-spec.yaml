apiVersion: v1
kind: Pod
metadata: {name: web, labels: {app: web}}
spec:
  containers: [{name: web, image: "web:1"}]
---
case: bad names and policies
new:
  spec:
    restartPolicy: Maybe
    hostname: a.b
    serviceAccount: Builder
    activeDeadlineSeconds: 0
    nodeSelector: {a: b c}
causes:
  - NotSupported spec.restartPolicy
  - Invalid spec.nodeSelector
  - Invalid spec.serviceAccountName
  - Invalid spec.activeDeadlineSeconds
  - Invalid spec.hostname
---
case: a token without a service account
new: {spec: {volumes: [{name: token, projected: {sources: [{serviceAccountToken: {path: t}}]}}]}}
causes: ["Forbidden spec.volumes[0].projected.sources[0].serviceAccountToken"]
---
case: a node for a gated pod
new: {spec: {nodeName: n1, schedulingGates: [{name: a}, {name: a}]}}
causes: ["Duplicate spec.schedulingGates[1]", "Forbidden spec.nodeName"]
---
case: no name server without a policy
new: {spec: {dnsPolicy: None}}
causes: ["Required spec.dnsConfig"]
---
case: bad resolver settings
new:
  spec:
    dnsConfig:
      nameservers: [a, 10.0.0.1, 10.0.0.2, 10.0.0.3]
      searches: [., _sip.example.com, -a]
      options:
      - {value: x}
causes:
  - Invalid spec.dnsConfig.nameservers
  - Invalid spec.dnsConfig.nameservers[0]
  - Invalid spec.dnsConfig.searches[2]
  - Required spec.dnsConfig.options[0]
---
case: an underscore in a search domain, before the gate
release: "1.32"
new: {spec: {dnsConfig: {searches: [_sip.example.com]}}}
causes: ["Invalid spec.dnsConfig.searches[0]"]
---
case: seven search domains, before the gate
release: "1.25"
new: {spec: {dnsConfig: {searches: [a, b, c, d, e, f, g]}}}
causes: ["Invalid spec.dnsConfig.searches"]
---
case: a bad host alias
new: {spec: {hostAliases: [{ip: a, hostnames: [A]}]}}
causes: ["Invalid spec.hostAliases[0].ip", "Invalid spec.hostAliases[0].hostnames[0]"]
---
case: a bad host alias, without its index
release: "1.29"
new: {spec: {hostAliases: [{ip: a, hostnames: [A]}]}}
causes: ["Invalid spec.hostAliases.ip", "Invalid spec.hostAliases.hostnames"]
---
case: another host port on the host's network
new: {spec: {hostNetwork: true, containers: {0: {ports: [{containerPort: 80, hostPort: 81}, {containerPort: 82}]}}}}
causes: ["Invalid spec.containers[0].ports[0].hostPort"]
---
case: another host port, named at the container's
release: "1.25"
new: {spec: {hostNetwork: true, containers: {0: {ports: [{containerPort: 80, hostPort: 81}]}}}}
causes: ["Invalid spec.containers[0].ports[0].containerPort"]
---
case: host namespaces in a user namespace
new: {spec: {hostUsers: false, hostNetwork: true, hostPID: true, shareProcessNamespace: true}}
causes: [Invalid spec.securityContext.shareProcessNamespace, Forbidden spec.hostNetwork, Forbidden spec.HostPID]
---
case: bad ids and sysctls
new:
  spec:
    hostNetwork: true
    securityContext:
      runAsUser: -1
      supplementalGroups: [2147483648]
      sysctls:
      - {name: net/core/somaxconn, value: '1'}
      - {name: a..b, value: '1'}
causes:
  - Invalid spec.securityContext.runAsUser
  - Invalid spec.securityContext.supplementalGroups[0]
  - Invalid spec.securityContext.sysctls[0].name
  - Invalid spec.securityContext.sysctls[1].name
---
case: a privileged container that may not escalate
new:
  spec:
    containers:
      0:
        securityContext: {privileged: true, allowPrivilegeEscalation: false, procMount: Unmasked}
causes: ["Invalid spec.containers[0].securityContext.procMount", "Invalid spec.containers[0].securityContext"]
---
case: an unknown proc mount is reset before the gate
release: "1.32"
new: {spec: {containers: {0: {securityContext: {procMount: Bare}}}}}
causes: []
---
case: a mount option policy without its gate
new: {spec: {securityContext: {seLinuxChangePolicy: MountOption}}}
causes: ["NotSupported spec.securityContext.seLinuxChangePolicy"]
---
case: incomplete profiles
new:
  spec:
    containers:
      0:
        securityContext:
          seccompProfile: {type: Localhost}
          appArmorProfile: {type: RuntimeDefault, localhostProfile: a}
causes:
  - Required spec.containers[0].securityContext.seccompProfile.localhostProfile
  - Invalid spec.containers[0].securityContext.appArmorProfile.localhostProfile
---
case: annotations that disagree with the fields
new:
  metadata:
    annotations: {seccomp.security.alpha.kubernetes.io/pod: localhost/a, container.apparmor.security.beta.kubernetes.io/web: unconfined}
  spec:
    securityContext:
      seccompProfile: {type: Localhost, localhostProfile: b}
    containers:
      0:
        securityContext:
          appArmorProfile: {type: RuntimeDefault}
causes:
  - Forbidden spec.securityContext.seccompProfile.localhostProfile
  - Forbidden spec.containers[0].securityContext.appArmorProfile.type
---
case: bad annotations
new:
  metadata:
    annotations: {container.apparmor.security.beta.kubernetes.io/db: unconfined, container.seccomp.security.alpha.kubernetes.io/web: strict,
      controller.kubernetes.io/pod-deletion-cost: '+1', kubernetes.io/config.mirror: x}
causes:
  - Invalid metadata.annotations[kubernetes.io/config.mirror]
  - Invalid metadata.annotations[controller.kubernetes.io/pod-deletion-cost]
  - Invalid metadata.annotations.container.seccomp.security.alpha.kubernetes.io/web
  - Invalid metadata.annotations[container.apparmor.security.beta.kubernetes.io/db]
---
case: a bad toleration in an annotation
new: {metadata: {annotations: {scheduler.alpha.kubernetes.io/tolerations: '[{"Key": "a", "operator": "Near"}]'}}}
causes: ["NotSupported metadata.annotations.scheduler.alpha.kubernetes.io/tolerations[0].operator"]
---
case: Linux settings in a Windows pod
new:
  spec:
    os: {name: windows}
    hostPID: true
    securityContext:
      supplementalGroups: []
    containers:
      0:
        securityContext: {runAsUser: 0}
causes:
  - Forbidden spec.hostPID
  - Forbidden spec.securityContext.supplementalGroups
  - Forbidden spec.containers[0].securityContext.runAsUser
---
case: an unknown operating system
new: {spec: {os: {name: plan9}}}
causes: ["NotSupported spec.os"]
---
case: one host process among two containers
new:
  spec:
    containers:
      0:
        securityContext:
          windowsOptions: {hostProcess: true, runAsUserName: a\b\c}
      1: {name: b, image: b}
causes:
  - Invalid spec.containers[0].securityContext.windowsOptions.runAsUserName
  - Invalid spec
  - Invalid spec.hostNetwork
---
case: bad tolerations
new:
  spec:
    tolerations:
    - {value: a}
    - {key: a, operator: Exists, value: b, tolerationSeconds: 1}
    - {key: a, operator: Gt, value: '1'}
causes:
  - Invalid spec.tolerations[0].operator
  - Invalid spec.tolerations[1].effect
  - Invalid spec.tolerations[1].operator
  - NotSupported spec.tolerations[2].operator
---
case: a comparison with no number
release: "1.35"
source: Go source
gates: {TaintTolerationComparisonOperators: true}
new: {spec: {tolerations: [{key: a, operator: Gt, value: "01"}]}}
causes: ["Invalid spec.tolerations[0].value"]
---
case: a bad value in required node affinity
new:
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - key: a
              operator: In
              values: [b c]
causes:
  - Invalid spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].values[0]
---
case: a bad value in required node affinity, before the rule
release: "1.32"
new:
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - key: a
              operator: In
              values: [b c]
causes: []
---
case: a bad term of pod affinity
new:
  spec:
    affinity:
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 0
          podAffinityTerm:
            namespaces: [A]
            mismatchLabelKeys: [a]
causes:
  - Invalid spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].weight
  - Invalid spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].podAffinityTerm.namespace
  - Forbidden spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].podAffinityTerm.mismatchLabelKeys
  - Required spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].podAffinityTerm.topologyKey
  - Invalid spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].podAffinityTerm.topologyKey
---
case: a label key that the selector has too
new:
  spec:
    affinity:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: zone
          labelSelector:
            matchLabels: {app: web}
          matchLabelKeys: [app]
causes: ["Invalid spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0][0]"]
---
case: two spread constraints alike
new:
  spec:
    topologySpreadConstraints:
    - {maxSkew: 0, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, minDomains: 1}
    - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}
causes:
  - Invalid spec.topologySpreadConstraints[0].maxSkew
  - Duplicate spec.topologySpreadConstraints[0].{topologyKey, whenUnsatisfiable}
  - Invalid spec.topologySpreadConstraints[0].minDomains
---
case: a container takes the AppArmor profile of its namesake, by way of the annotation
release: "1.31"
new:
  spec:
    securityContext: {appArmorProfile: {type: RuntimeDefault}}
    containers: {0: {securityContext: {appArmorProfile: {type: Unconfined}}}, 1: {name: web, image: web}}
causes: ["Duplicate spec.containers[1].name"]
