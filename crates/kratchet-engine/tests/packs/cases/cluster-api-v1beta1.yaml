apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata: {name: edge}
spec:
  replicas: 3
  version: v1.22.4
  machineTemplate:
    infrastructureRef: {apiVersion: infrastructure.example.org/v1, kind: Metal, name: edge, namespace: default}
  kubeadmConfigSpec:
    format: cloud-config
    clusterConfiguration: {dns: {imageTag: v1.8.4}, networking: {dnsDomain: edge.local}}
---
case: defaults make a sparse object whole
new: {spec: {replicas: null, version: 1.22.4, kubeadmConfigSpec: null, machineTemplate: {infrastructureRef: {namespace: null}}}}
---
case: an old manifest got the defaults when it was created
manifest: true
old: {spec: {version: 1.22.4, kubeadmConfigSpec: {format: null}, machineTemplate: {infrastructureRef: {namespace: null}}}}
new: {spec: {version: 1.23.0}}
---
case: a missing version becomes v
new: {spec: {version: null}}
causes: [Invalid spec.version]
---
case: a reference into another namespace
new: {spec: {machineTemplate: {infrastructureRef: {namespace: other}}}}
cluster-api@2022-02: [Invalid spec.machineTemplate.infrastructureRef.namespace]
---
case: a reference without a group
new: {spec: {machineTemplate: {infrastructureRef: {apiVersion: v1}}}}
cluster-api: [Invalid spec.machineTemplate.infrastructureRef.apiVersion]
---
case: a suffix that is not semantic
new: {spec: {version: v1.22.4_eks}}
cluster-api: [Invalid spec.version]
---
case: another strategy, and a surge as a string
new: {spec: {rolloutStrategy: {type: Recreate, rollingUpdate: {maxSurge: "1"}}}}
cluster-api@2022-02: [Required spec.rolloutStrategy.type]
---
case: a surge as a string
new: {spec: {rolloutStrategy: {rollingUpdate: {maxSurge: "1"}}}}
cluster-api@2022-02: [Required spec.rolloutStrategy.rollingUpdate.maxSurge]
---
case: no surge with one replica
new: {spec: {replicas: 1, rolloutStrategy: {rollingUpdate: {maxSurge: 0}}}}
causes: [Required spec.rolloutStrategy.rollingUpdate]
---
case: an empty source of content
new: {spec: {kubeadmConfigSpec: {files: [{path: /a, contentFrom: {}}]}}}
cluster-api@2022-02: ["Required spec.K.files[0].contentFrom.secret.name", "Required spec.K.files[0].contentFrom.secret.key"]
---
case: a duration that Go cannot read
new: {spec: {machineTemplate: {nodeDrainTimeout: 2 days}}}
causes: [Invalid spec.machineTemplate.nodeDrainTimeout]
---
case: a malformed bootstrap token
new: {spec: {kubeadmConfigSpec: {initConfiguration: {bootstrapTokens: [{token: abc}, {token: abcdef.0123456789abcdef}]}}}}
causes: ["Invalid spec.K.initConfiguration.bootstrapTokens[0].token"]
---
case: a minor version is skipped
old: {}
new: {spec: {version: v1.24.0-rc.0}}
causes: [Forbidden spec.version]
---
case: a downgrade to 1.19.0
old: {}
new: {spec: {version: v1.19.0}}
cluster-api@2022-02: [Forbidden spec.version]
---
case: CoreDNS goes to a version that came later
old: {}
new: {spec: {kubeadmConfigSpec: {clusterConfiguration: {dns: {imageTag: v1.11.3}}}}}
cluster-api@2022-02: [Forbidden spec.K.clusterConfiguration.dns.imageTag]
---
case: a bad stored tag is replaced
old: {spec: {kubeadmConfigSpec: {clusterConfiguration: {dns: {imageTag: stable}}}}}
new: {spec: {kubeadmConfigSpec: {clusterConfiguration: {dns: {imageTag: v1.8.4}}}}}
causes: [Invalid spec.K.clusterConfiguration.dns.imageTag]
---
case: fields that could not change then, and one that conversion drops
old: {spec: {kubeadmConfigSpec: {ntp: {enabled: false}}}}
new: {spec: {kubeadmConfigSpec: {ntp: null, clusterConfiguration: {networking: null, featureGates: {A: false}}}}}
cluster-api@2022-02:
  - Forbidden spec.K.ntp
  - Forbidden spec.K.clusterConfiguration.networking.dnsDomain
  - Forbidden spec.K.clusterConfiguration.featureGates.A
---
case: the endpoint changes
old: {}
new: {spec: {kubeadmConfigSpec: {clusterConfiguration: {controlPlaneEndpoint: "edge:6443"}}}}
causes: [Forbidden spec.K.clusterConfiguration.controlPlaneEndpoint]
---
case: zero values and another spelling of a duration are no change
old: {spec: {kubeadmConfigSpec: {joinConfiguration: {discovery: {timeout: 90s}}}}}
new: {spec: {kubeadmConfigSpec: {mounts: [], joinConfiguration: {caCertPath: "", discovery: {timeout: 1m30s}}}}}
---
case: an empty joinConfiguration is removed
old: {spec: {kubeadmConfigSpec: {joinConfiguration: {nodeRegistration: {}}}}}
new: {spec: {kubeadmConfigSpec: {joinConfiguration: null}}}
cluster-api@2022-02: [Forbidden spec.K.joinConfiguration]
---
case: scaled to an even count
old: {}
new: {spec: {replicas: 4, version: nonsense}}
subresource: scale
causes: [Forbidden spec.replicas]
---
case: scaled to an even count with external etcd
old: {spec: {kubeadmConfigSpec: {clusterConfiguration: {etcd: {external: {endpoints: [etcd.example.org]}}}}}}
new: {spec: {replicas: 4}}
subresource: scale
---
case: a write to the status is not checked
old: {spec: {replicas: 2}}
subresource: status
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlaneTemplate
metadata: {name: edge}
spec: {template: {spec: {kubeadmConfigSpec: {files: [{path: /a}, {path: /a}]}}}}
---
case: without the gate nothing else is checked
causes: [Forbidden spec]
---
case: a template's config is checked
gates: [ClusterTopology]
causes: ["Invalid spec.template.spec.K.files[1].path"]
---
case: a stored template takes a label without the defaults that it once got
old: {spec: {template: {spec: {kubeadmConfigSpec: {format: cloud-config}, rolloutStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}}}}}
new: {metadata: {labels: {a: b}}, spec: {template: {spec: {kubeadmConfigSpec: {format: null}, rolloutStrategy: null}}}}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfigTemplate
metadata: {name: edge}
spec: {template: {spec: {format: ignition}}}
---
case: Ignition without its gate
causes: [Forbidden spec.template.spec.format]
---
case: what Ignition cannot do
gates: [KubeadmBootstrapFormatIgnition]
new:
  spec:
    template:
      spec:
        useExperimentalRetryJoin: true
        files: [{path: /a, encoding: gzip}]
        diskSetup: {filesystems: [{device: a, filesystem: xfs, label: a, partition: ""}]}
cluster-api: ["Forbidden spec.template.spec.files[0].encoding"]
cluster-api@2022-02:
  - Forbidden spec.template.spec.useExperimentalRetryJoin
  - Forbidden spec.template.spec.diskSetup.filesystems[0].partition
