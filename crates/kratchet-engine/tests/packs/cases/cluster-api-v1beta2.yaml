apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata: {name: edge}
spec:
  version: 1.33.1
  machineTemplate: {spec: {infrastructureRef: {apiGroup: infrastructure.example.org, kind: Metal, name: edge}}}
  kubeadmConfigSpec: {clusterConfiguration: {dns: {imageTag: v1.12.0}}}
---
case: a reference without a group, and an even count
new: {spec: {replicas: 2, machineTemplate: {spec: {infrastructureRef: {apiGroup: null}}}}}
causes: [Forbidden spec.replicas, Invalid spec.machineTemplate.spec.infrastructureRef.apiGroup]
---
case: a percentage reads as a surge of 0
new: {spec: {rollout: {strategy: {rollingUpdate: {maxSurge: 25%}}}}}
causes: [Required spec.rollout.strategy.rollingUpdate]
---
case: certificates outlive their CA, and not the margin
new:
  spec:
    rollout: {before: {certificatesExpiryDays: 90}}
    kubeadmConfigSpec: {clusterConfiguration: {certificateValidityPeriodDays: 90, caCertificateValidityPeriodDays: 60}}
causes: [Invalid spec.K.clusterConfiguration.certificateValidityPeriodDays, Invalid spec.rollout.before.certificatesExpiryDays]
---
case: a health check timeout on init alone
new: {spec: {kubeadmConfigSpec: {initConfiguration: {timeouts: {controlPlaneComponentHealthCheckSeconds: 0}}}}}
causes:
  - Invalid spec.K.initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds
  - Invalid spec.K.joinConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds
---
case: taints without their gate
new: {spec: {machineTemplate: {spec: {taints: [{key: dedicated}]}}}}
causes: [Forbidden spec.machineTemplate.spec.taints]
---
case: reserved taints and a bad label
gates: [MachineTaintPropagation]
new:
  spec:
    machineTemplate:
      metadata: {labels: {tier: a b}}
      spec: {taints: [{key: node.kubernetes.io/out-of-service}, {key: node.kubernetes.io/unreachable}]}
causes: ["Invalid spec.machineTemplate.spec.taints[1].key", Invalid spec.machineTemplate.metadata.labels]
---
case: a template for names
new: {spec: {machineNaming: {template: "{{.cluster.name}} {{- .kubeadmControlPlane.name }}-{{ .random }}"}}}
---
case: a template whose random part is spelled otherwise
new: {spec: {machineNaming: {template: "edge-{{.random}}"}}}
causes: [Invalid spec.machineNaming.template]
---
case: a template with an unknown value
new: {spec: {machineNaming: {template: "{{ .machineSet.name }}-{{ .random }}"}}}
causes: [Invalid spec.machineNaming.template]
---
case: a template with an unknown function
new: {spec: {machineNaming: {template: "{{ .cluster.name | lower }}-{{ .random }}"}}}
causes: [Invalid spec.machineNaming.template]
---
case: a template that yields capitals
new: {spec: {machineNaming: {template: "Edge-{{ .random }}"}}}
causes: [Invalid spec.machineNaming.template]
---
case: a template with one of Go's own functions
new: {spec: {machineNaming: {template: "{{ slice .cluster.name 0 3 }}-{{ .random }}"}}}
doubts: [Internal spec.machineNaming.template]
---
case: CoreDNS is downgraded
old: {}
new: {spec: {kubeadmConfigSpec: {clusterConfiguration: {dns: {imageTag: v1.11.4}}}}}
causes: [Forbidden spec.K.clusterConfiguration.dns.imageTag]
---
case: CoreDNS is downgraded by its own manager
old: {metadata: {annotations: {controlplane.cluster.x-k8s.io/skip-coredns: ""}}}
new: {spec: {kubeadmConfigSpec: {clusterConfiguration: {dns: {imageTag: v1.11.4}}}}}
---
case: external etcd is removed
old: {spec: {kubeadmConfigSpec: {clusterConfiguration: {etcd: {external: {endpoints: [etcd.example.org]}}}}}}
new: {spec: {kubeadmConfigSpec: {clusterConfiguration: {etcd: null}}}}
causes: [Forbidden spec.K.clusterConfiguration.etcd.external]
---
case: the last field of a configuration is removed
old: {spec: {kubeadmConfigSpec: {initConfiguration: {skipPhases: [addon/kube-proxy]}}}}
new: {spec: {kubeadmConfigSpec: {initConfiguration: {skipPhases: null}}}}
causes: [Forbidden spec.K.initConfiguration]
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlaneTemplate
metadata: {name: edge}
spec: {template: {spec: {kubeadmConfigSpec: {verbosity: 0}}}}
---
case: a template gets no strategy type
gates: [ClusterTopology]
new: {spec: {template: {spec: {rollout: {strategy: {rollingUpdate: {maxSurge: 0}}}}}}}
causes: [Required spec.template.spec.rollout.strategy.type]
---
case: a former default is written out
old: {}
new: {spec: {template: {spec: {kubeadmConfigSpec: {joinConfiguration: {nodeRegistration: {imagePullPolicy: IfNotPresent}}}}}}}
---
case: a zero is removed
old: {}
new: {spec: {template: {spec: {kubeadmConfigSpec: {verbosity: null}}}}}
causes: [Invalid spec.template.spec]
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata: {name: edge}
---
case: two sources, and a layout past the disk's end
new:
  spec:
    users: [{name: a, passwd: b, passwdFrom: {secret: {name: c}}}]
    diskSetup: {partitions: [{device: a, diskLayout: [{percentage: 60}, {percentage: 41}]}]}
    joinConfiguration: {discovery: {file: {kubeConfig: {user: {authProvider: {name: a}, exec: {command: b}}}}}}
causes:
  - Invalid spec.users[0]
  - Required spec.users[0].passwdFrom.secret.key
  - Invalid spec.diskSetup.partitions[0].diskLayout
  - Invalid spec.joinConfiguration.discovery.file.kubeConfig.user
---
case: boot commands under Ignition
gates: [KubeadmBootstrapFormatIgnition]
new: {spec: {format: ignition, bootCommands: [a], users: [{name: a, inactive: false}, {name: b, inactive: true}]}}
causes: [Forbidden spec.bootCommands, "Forbidden spec.users[1].inactive"]
---
apiVersion: bootstrap.cluster.x-k8s.io/v1alpha4
kind: KubeadmConfig
metadata: {name: edge}
---
case: a version that the pack does not know
doubts: [NotFound kind]
