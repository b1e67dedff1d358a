# A marker of each kind that admission caches, written after the rest of a world. Their policies stay, since a 1.34
# server stops watching ConfigMaps once no policy takes one as a parameter.
markers:
- - {apiVersion: v1, kind: Namespace, metadata: {name: markers, annotations: {world: $world}}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: markers}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: marker, namespace: markers}, data: {world: $world}}
  - apiVersion: v1
    kind: LimitRange
    metadata: {name: marker, namespace: markers}
    spec: {limits: [{type: Container, defaultRequest: {ephemeral-storage: $number1}}]}
  - apiVersion: v1
    kind: ResourceQuota
    metadata: {name: marker, namespace: markers}
    spec: {hard: {secrets: "0"}}
    status: {hard: {secrets: "0"}, used: {secrets: $number1}}
  - $priorityMarker
  - $storageMarker
  - $ingressMarker
  - $since: 30
    ~1:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: marker}
      spec:
        ~1: $markerPolicy
        validations:
        - expression: "false"
          messageExpression: "'saw $world ' + params.data.world + ' ' + namespaceObject.metadata.annotations.world"
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: marker}
      spec: {~1: $markerBinding, validationActions: [Deny]}
  - $since: 34
    ~1:
    - apiVersion: admissionregistration.k8s.io/v1beta1
      kind: MutatingAdmissionPolicy
      metadata: {name: marker}
      spec:
        $with: {markedResource: configmaps}
        ~1: $markerPolicy
        reinvocationPolicy: Never
        mutations:
        - patchType: ApplyConfiguration
          applyConfiguration: {expression: "Object{data: {'a': 'saw $world ' + params.data.world}}"}
    - {apiVersion: admissionregistration.k8s.io/v1beta1, kind: MutatingAdmissionPolicyBinding, metadata: {name: marker}, spec: $markerBinding}
markedResource: [serviceaccounts]
markerPolicy:
- paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [$markedResource]}]}
markerBinding:
- policyName: marker
  paramRef: {name: marker, parameterNotFoundAction: Allow}
  matchResources: {objectSelector: {matchLabels: {probe: $world}}}
priorityMarker: [{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: $world-marker}, value: 1}]
# Of two default classes from the same second, the first by name counts.
storageMarker:
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: a-marker-$world, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
  provisioner: example.com/disk
ingressMarker:
- apiVersion: networking.k8s.io/v1
  kind: IngressClass
  metadata: {name: a-marker-$world, annotations: {ingressclass.kubernetes.io/is-default-class: "true"}}
  spec: {controller: example.com/proxy}

# Each is sent until the answer has one of its `signs`. With `remove`, that marker goes, and the sign has to go too.
# Accounts and runtime classes need none: their names are new in each world, and the server looks up what it misses.
probes:
- - $since: 30
    send: {apiVersion: v1, kind: ServiceAccount, metadata: $probeMetadata}
    signs: [saw $world $world $world]
  - $since: 34
    send: {apiVersion: v1, kind: ConfigMap, metadata: $probeMetadata}
    signs: [saw $world $world]
  - send: {apiVersion: v1, kind: Secret, metadata: $probeMetadata}
    signs: ["used: secrets=$number1"]
  - send: {apiVersion: v1, kind: Pod, metadata: $probeMetadata, spec: {priorityClassName: $world-marker, containers: [{name: a, image: a}]}}
    signs: ['"ephemeral-storage":"$number1"']
    remove: $priorityMarker
  - send:
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: $probeMetadata
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    signs: [a-marker-$world, default StorageClasses were found]
    remove: $storageMarker
  - send: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: $probeMetadata, spec: {defaultBackend: $backend}}
    signs: [a-marker-$world]
    remove: $ingressMarker
probeMetadata: [{name: probe, namespace: markers, labels: {probe: $world}}]
