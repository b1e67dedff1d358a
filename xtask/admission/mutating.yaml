# A mutating policy with its binding. The order of several bindings or parameters is not fixed, so it has one of each.
mutating: [{$with: {pair: $mutatingPair, whichParameters: {$: [{name: settings}, {name: rare}, {selector: {matchLabels: {main: "true"}}}]}}, ~1: $family}]
mutatingPair:
- - apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicy
    metadata: {name: $policy}
    spec:
      $with: {operations: {$: [[CREATE], [CREATE, UPDATE], [CREATE, UPDATE]]}}
      ~1: $policyFields
      reinvocationPolicy: {$: [Never, IfNeeded]}
      mutations: [$patch, {~3: $patch}, {~5: $anyPatch}]
  - apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicyBinding
    metadata: {name: $policy}
    spec: {$with: {operations: {$: [[CREATE], [CREATE, UPDATE]]}}, ~1: $bindingFields}
merge: [{patchType: ApplyConfiguration, applyConfiguration: {expression: $it}}]
edit: [{patchType: JSONPatch, jsonPatch: {expression: $it}}]

anyPatch: [{$let: {it: $anyMerge}, ~1: $merge}, {$let: {it: $anyEdit}, ~1: $edit}]
anyMerge:
- "Object{metadata: Object.metadata{labels: {'team': string($team)}}}"
- "Object{metadata: Object.metadata{labels: {'tier': 'back', 'example.com/skip': 'true'}}}"
- "Object{metadata: Object.metadata{annotations: {'example.com/owner': request.userInfo.username, 'labels': string(size(variables.labels))}}}"
- "Object{metadata: Object.metadata{annotations: {'trail': object.metadata.?annotations.?trail.orValue('') + '$word'}}}"
- "Object{metadata: Object.metadata{finalizers: ['example.com/keep']}}"
- "$condition ? Object{metadata: Object.metadata{labels: {'seen': request.operation}}} : Object{}"
- "Object{metadata: Object.metadata{labels: {'note': object.metadata.?annotations.?note.orValue('none')}}}"
anyEdit:
- "[JSONPatch{op: 'add', path: '/metadata/labels/team', value: $team}]"
- "has(object.metadata.labels) ? [JSONPatch{op: 'add', path: '/metadata/labels/' + jsonpatch.escapeKey('example.com/by'), value: '$policy'}] : []"
- "[JSONPatch{op: 'add', path: '/metadata/annotations', value: {'example.com/owner': '$word'}}]"
- "'tier' in variables.labels ? [JSONPatch{op: 'remove', path: '/metadata/labels/tier'}] : []"
- "[JSONPatch{op: 'test', path: '/metadata/labels/app', value: '$word'}, JSONPatch{op: 'replace', path: '/metadata/labels/app', value: 'other'}]"
- "'team' in variables.labels ? [JSONPatch{op: '$transfer', from: '/metadata/labels/team', path: '/metadata/labels/owner'}] : []"
- "[JSONPatch{op: 'add', path: '/metadata/annotations/note', value: 'added'}]"
transfer: [copy, move]

podPatch:
- {$let: {it: "Object{spec: Object.spec{$specMerge}}"}, $with: {type: Object.spec}, ~1: $merge}
- {$let: {it: "Object{spec: Object.spec{$specMerge}}"}, $with: {type: Object.spec}, ~1: $merge}
- {$let: {it: $specEdit}, ~1: $edit}
- {$let: {it: $specEdit}, ~1: $edit}
- $anyPatch
workloadPatch:
- $let: {it: "Object{spec: Object.spec{template: Object.spec.template{spec: $type{$specMerge}}}}"}
  $with: {type: Object.spec.template.spec}
  ~1: $merge
- {$let: {it: $specEdit}, ~1: $edit}
- {$let: {it: "has(object.spec.replicas) && object.spec.replicas > $most ? Object{spec: Object.spec{replicas: $most}} : Object{}"}, ~1: $merge}
- {$let: {it: "[JSONPatch{op: 'replace', path: '/spec/replicas', value: object.spec.replicas + 1}]"}, ~1: $edit}
specMerge:
- "containers: $spec.containers.map(c, $type.containers{name: c.name, $containerMerge})"
- "containers: $spec.containers.map(c, $type.containers{name: c.name, $containerMerge})"
- "containers: [$type.containers{name: 'main', $containerMerge}]"
- "containers: [$type.containers{name: 'proxy', image: $source + '/proxy:1', $containerExtra}]"
- "initContainers: [$type.initContainers{name: 'mesh', image: 'mesh', restartPolicy: 'Always'}]"
- "securityContext: $type.securityContext{runAsNonRoot: true, seccompProfile: $type.securityContext.seccompProfile{type: 'RuntimeDefault'}}"
- "volumes: [$type.volumes{name: 'scratch', emptyDir: $type.volumes.emptyDir{}}]"
- $: ["priorityClassName: '$world-high'", "runtimeClassName: '$world-sandbox'", "serviceAccountName: 'runner'", "automountServiceAccountToken: false",
    "terminationGracePeriodSeconds: $most * 10", "nodeSelector: {'pool': 'general'}", "imagePullSecrets: [$type.imagePullSecrets{name: 'mirror'}]"]
containerMerge:
- "imagePullPolicy: 'Always'"
- "image: $source + '/pinned:2'"
- $containerExtra
- $containerExtra
containerExtra:
- "env: [$type.containers.env{name: '$variable', value: string($team)}]"
- "resources: $type.containers.resources{limits: {'memory': '$memory'}}"
- "resources: $type.containers.resources{requests: {'cpu': '0.05'}}"
- "securityContext: $type.containers.securityContext{allowPrivilegeEscalation: false}"
- "ports: [$type.containers.ports{containerPort: 9090, protocol: 'TCP'}]"
- $: ["workingDir: '/srv'", "args: ['--quiet']"]
variable: [MODE, TEAM]
specEdit:
- "[JSONPatch{op: 'add', path: '$path/containers/-', value: {'name': 'logs', 'image': 'logs:1'}}]"
- "$spec.containers.exists(c, c.name == 'first') ? [] : [JSONPatch{op: 'add', path: '$path/containers/0', value: {'name': 'first', 'image': 'first'}}]"
- "[JSONPatch{op: 'replace', path: '$path/containers/0/image', value: $source + '/' + $spec.containers[0].name}]"
- "[JSONPatch{op: 'add', path: '$path/tolerations/-', value: {'key': 'spot', 'operator': 'Exists'}}]"
- "[JSONPatch{op: 'add', path: '$path/nodeSelector', value: {'pool': '$word'}}]"
- "[JSONPatch{op: 'remove', path: '$path/containers/0/$field'}]"
- "has($spec.hostNetwork) ? [JSONPatch{op: 'remove', path: '$path/hostNetwork'}] : []"
- "[JSONPatch{op: 'add', path: '$path/containers/0/securityContext', value: {'privileged': $bool}}]"
- "size($spec.containers) > 1 ? [JSONPatch{op: 'copy', from: '$path/containers/0/resources', path: '$path/containers/1/resources'}] : []"
field: [resources, imagePullPolicy, securityContext]
servicePatch:
- {$let: {it: "Object{spec: Object.spec{$serviceMerge}}"}, ~1: $merge}
- {$let: {it: "[JSONPatch{op: 'replace', path: '/spec/ports/0/targetPort', value: $target}]"}, ~1: $edit}
- $anyPatch
serviceMerge: ["type: '$exposure'", "sessionAffinity: 'ClientIP'", "ports: [Object.spec.ports{name: 'metrics', port: 9100, protocol: 'TCP'}]", "selector: {'app': 'web'}"]
target: ["'web'", "8443", "0"]
claimPatch:
- {$let: {it: "Object{spec: Object.spec{storageClassName: '$world-slow'}}"}, ~1: $merge}
- {$let: {it: "Object{spec: Object.spec{resources: Object.spec.resources{requests: {'storage': '$storage'}}}}"}, ~1: $merge}
- {$let: {it: "[JSONPatch{op: 'remove', path: '$claimField'}]"}, ~1: $edit}
claimField: [/spec/storageClassName, /metadata/finalizers, /spec/volumeMode]
otherPatch:
- {$let: {it: "object.kind == 'ConfigMap' ? Object{data: {'team': string($team)}} : Object{}"}, ~1: $merge}
- {$let: {it: "object.kind == 'Ingress' ? [JSONPatch{op: 'add', path: '/spec/rules/0/host', value: object.metadata.name + '.example.com'}] : []"}, ~1: $edit}
- {$let: {it: "Object{spec: Object.spec{ingressClassName: '$world-inner'}}"}, ~1: $merge}
- $anyPatch
