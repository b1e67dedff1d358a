# A validating policy with its bindings. A family says what a policy matches, and which checks and patches fit that.
validating: [{$with: {pair: $validatingPair}, ~1: $family}]
family:
- $podFamily
- $podFamily
- {$with: {rule: $templateRule, spec: object.spec.template.spec, path: /spec/template/spec, check: $workloadCheck, patch: $workloadPatch}, ~1: $parameterized}
- {$with: {rule: {apiGroups: [""], resources: [services]}, check: $serviceCheck, patch: $servicePatch}, ~1: $parameterized}
- {$with: {rule: {apiGroups: [""], resources: [persistentvolumeclaims]}, check: $claimCheck, patch: $claimPatch}, ~1: $parameterized}
- {$with: {rule: {apiGroups: ["", networking.k8s.io], resources: [ingresses, configmaps]}, check: $otherCheck, patch: $otherPatch}, ~1: $parameterized}
- {$with: {rule: {apiGroups: ["*"], resources: ["*"]}, check: $anyCheck, patch: $anyPatch}, ~1: $parameterized}
podFamily: [{$with: {rule: {apiGroups: [""], resources: [pods]}, spec: object.spec, path: /spec, check: $podCheck, patch: $podPatch}, ~1: $parameterized}]
templateRule: [{apiGroups: [apps], resources: [deployments]}, {apiGroups: [apps, batch, ""], resources: [deployments, statefulsets, daemonsets, replicasets, jobs, replicationcontrollers]}]

# Where a policy's numbers and words come from.
parameterized:
- $plain
- $plain
- $with:
    paramKind: {apiVersion: v1, kind: ConfigMap}
    paramRef: {~1: $whichParameters, namespace~3: $namespace, parameterNotFoundAction: {$: [Allow, Deny]}}
    most: {$: [int(params.data.most), "int(params.data.?absent.orValue('2'))"]}
    team: {$: [params.data.team, "params.data['team']"]}
    teams: "params.data.teams.split(',')"
    source: params.data.registry
    bytes: quantity(params.data.memory)
  ~1: $pair
- $: [$plain, {$with: {paramKind: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass}, most: (params.value / 2000),
    paramRef: {name: {$: [$world-high, $world-high, $world-rare]}, parameterNotFoundAction: {$: [Allow, Deny]}}}, ~1: $pair}]
plain: [$pair]
paramKind: [null]
paramRef: [null]
whichParameters: [{name: settings}, {name: settings}, {name: rare}, {selector: {matchLabels: {role: {$: [settings, settings, settings, none]}}}}]
most: ["1", "2", "3", variables.most]
team: ["'$word'", "'$word'", "namespaceObject.metadata.labels[?'team'].orValue('core')", variables.team]
teams: ["['$word', '$word', '$word']"]
source: ["'$registry'"]
bytes: ["quantity('$memory')"]

validatingPair:
- - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: $policy}
    spec:
      ~1: $policyFields
      validations: [$validation, {~4: $validation}]
      auditAnnotations~8: [{key: seen, valueExpression: {$: ["'' + object.kind", "string(object.metadata.labels.team)", "has(object.spec) ? 'spec' : ''"]}}]
  - {~1: $validatingBinding, metadata: {name: $policy}}
  - ~6: {~1: $validatingBinding, metadata: {name: $policy-again}}
validatingBinding:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  spec: {~1: $bindingFields, validationActions: {$: [[Deny], [Deny], [Deny], [Deny], [Deny, Audit], [Warn], [Audit]]}}
validation:
- expression: {$: [$check, $check, $check || $check, $check || $anyCheck, "$condition ? $check : true", "$check && ($anyCheck || $anyCheck)"]}
  message~2: not like this
  messageExpression~4: {$: ["'no ' + object.metadata.name", "'team ' + object.metadata.labels.team", "''"]}
  reason~4: {$: [Forbidden, Invalid, RequestEntityTooLarge]}
policyFields:
- paramKind: $paramKind
  failurePolicy~2: {$: [Fail, Ignore]}
  matchConditions~3: [{name: first, expression: $condition}, {~4: {name: second, expression: $condition}}]
  variables:
  - {name: labels, expression: "object.metadata.?labels.orValue({})"}
  - {name: team, expression: {$: ["'team' in variables.labels ? string(variables.labels.team) : 'core'", string(object.metadata.labels.team)]}}
  - {name: most, expression: size(variables.labels) + 1}
  matchConstraints:
    resourceRules: [{~1: $rule, apiVersions: [{$: [v1, "*"]}], operations: $operations, scope: Namespaced}]
    excludeResourceRules~8: [$namedRule]
    objectSelector~8: $objectSelector
    matchPolicy~5: {$: [Exact, Equivalent]}
bindingFields:
- policyName: $policy
  paramRef: $paramRef
  matchResources:
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: $namespace}
      matchExpressions~6: [{key: stage, ~1: {$: [{operator: {$: [In, NotIn]}, values: [prod]}, {operator: Exists}]}}]
    objectSelector~6: $objectSelector
    resourceRules~12: [$namedRule]
    excludeResourceRules~12: [$namedRule]
operations: [[CREATE, UPDATE], [CREATE, UPDATE], [CREATE, UPDATE], ["*"], [CREATE], [UPDATE]]
namedRule: [{apiGroups: ["*"], apiVersions: ["*"], operations: $operations, resources: [{$: ["*", "*/*", pods, pods/*]}], resourceNames~2: [$word-new, $word-old], scope: Namespaced}]
objectSelector:
- {matchLabels: {team: $word}}
- {matchExpressions: [{key: {$: [example.com/skip, team]}, operator: {$: [Exists, DoesNotExist]}}]}
- {matchExpressions: [{key: app, operator: {$: [In, NotIn]}, values: [$word, $word]}]}
condition:
- (request.operation == 'CREATE')
- (oldObject != null)
- "!object.metadata.name.startsWith('$word')"
- has(object.metadata.labels)
- (object.metadata.labels.app != '$word')
- "!('example.com/skip' in object.metadata.?labels.orValue({}))"
- "!request.userInfo.username.startsWith('system:')"
- ('system:masters' in request.userInfo.groups)
- (request.kind.kind != 'Service' && request.resource.group != 'batch')
- (request.namespace == object.metadata.namespace && request.name == object.metadata.name)

anyCheck:
- (has(object.metadata.labels) && 'app' in object.metadata.labels)
- (object.metadata.labels.app in $teams)
- (object.metadata.?labels.?team.orValue($team) == $team)
- (size(variables.labels) <= $most)
- variables.labels.all(k, !k.contains('/') && variables.labels[k].matches('^[a-z]{3,4}$'))
- (!has(object.metadata.annotations) || object.metadata.annotations.all(k, object.metadata.annotations[k] != ''))
- (object.metadata.?annotations[?'example.com/owner'] == namespaceObject.metadata.?annotations[?'example.com/owner'])
- (!('stage' in namespaceObject.metadata.labels) || namespaceObject.metadata.labels.stage != 'prod' || has(object.metadata.annotations))
- (namespaceObject.status.phase == 'Active' && namespaceObject.metadata.name == request.namespace)
- (oldObject == null || object.metadata.?labels == oldObject.metadata.?labels)
- (oldObject == null || !has(object.spec) || object.spec == oldObject.spec)
- (!has(object.metadata.generation) || object.metadata.generation < 2)
- (!has(object.metadata.finalizers) || has(object.metadata.uid))
- (has(object.status) || object.kind == 'ConfigMap')
- (object.apiVersion.split('/').size() == 1 || request.requestKind.group in ['apps', 'networking.k8s.io'])
- (object.metadata.name.split('-')[0] != $team)
- (size(object.metadata.name) + $most < 12)
podCheck:
- $specCheck
- $specCheck
- $specCheck
- (object.spec.priority <= $most * 1000)
- (object.spec.serviceAccountName != 'default' || !has(object.spec.volumes))
- (size(object.spec.?tolerations.orValue([])) <= $most + 1)
- object.spec.tolerations.all(t, has(t.key) && t.?tolerationSeconds.orValue(0) <= 300)
- object.spec.?volumes.orValue([]).all(v, has(v.projected) || has(v.emptyDir))
- (object.status.qosClass != '$class')
- (!has(object.spec.overhead) || object.spec.overhead.cpu == '100m')
- (oldObject == null || object.spec.containers.map(c, c.image) == oldObject.spec.containers.map(c, c.image))
- (object.spec.enableServiceLinks && object.spec.preemptionPolicy != 'Never')
class: [BestEffort, Burstable, Guaranteed]
specCheck:
- $spec.containers.all(c, $containerCheck)
- $spec.containers.exists(c, $containerCheck)
- ($spec.containers + $spec.?initContainers.orValue([])).all(c, $containerCheck)
- (size($spec.containers.filter(c, !$containerCheck)) < $most)
- $: [(!has($spec.hostNetwork) || !$spec.hostNetwork), ($spec.securityContext.runAsNonRoot == true), "($spec.securityContext != {})", ($spec.terminationGracePeriodSeconds == 30),
    "($spec.?nodeSelector.?pool.orValue('general') == 'general')", "($spec.dnsPolicy == 'ClusterFirst' && !has($spec.serviceAccount))"]
containerCheck:
- c.image.startsWith($source + '/')
- (c.image.contains(':') && !c.image.endsWith(':latest'))
- (c.imagePullPolicy != 'Always')
- (has(c.resources.limits) && 'memory' in c.resources.limits)
- (!quantity(c.resources.limits.memory).isGreaterThan($bytes))
- (quantity(c.resources.?requests.?cpu.orValue('0')).compareTo(quantity('500m')) <= 0)
- (c.resources.?requests.?cpu.orValue('100m') in ['100m', '250m', '1'])
- (c.resources.?limits.?memory.orValue('512Mi').endsWith('Mi'))
- (c.?securityContext.?allowPrivilegeEscalation == optional.of(false))
- sets.contains(c.securityContext.capabilities.drop, ['ALL'])
- c.?ports.orValue([]).all(p, p.protocol == 'TCP' && p.containerPort > 1024)
- (!has(c.env) || c.env.all(e, has(e.value)))
- (size(c.?volumeMounts.orValue([])) < $most)
workloadCheck:
- $specCheck
- $specCheck
- $specCheck
- (object.spec.replicas <= $most)
- (!has(object.spec.replicas) || object.spec.replicas > 0)
- (oldObject == null || object.spec.?replicas.orValue(1) >= oldObject.spec.?replicas.orValue(1))
- (oldObject == null || object.spec.template == oldObject.spec.template)
- (object.spec.?strategy.?rollingUpdate.?maxSurge.orValue(1) in [dyn(1), dyn('25%')])
- ('team' in object.spec.template.metadata.?labels.orValue({}))
- object.spec.?volumeClaimTemplates.orValue([]).all(t, t.spec.volumeMode == 'Filesystem' && has(t.spec.storageClassName))
serviceCheck:
- (object.spec.type != '$exposure')
- (size(object.spec.ports) <= $most)
- object.spec.ports.all(p, type(p.targetPort) == int)
- object.spec.ports.all(p, p.protocol == 'TCP' && p.targetPort != 80)
- object.spec.ports.all(p, !has(p.nodePort))
- (object.spec.?clusterIP.orValue('') != 'None')
- (has(object.spec.selector) && object.spec.sessionAffinity == 'None')
- (object.spec.ipFamilies == ['IPv4'] && object.spec.ipFamilyPolicy == 'SingleStack')
- (oldObject == null || object.spec.type == oldObject.spec.type)
exposure: [NodePort, LoadBalancer, ClusterIP]
claimCheck:
- quantity(object.spec.resources.requests.storage).isLessThan(quantity(string($most * 4) + 'Gi'))
- object.spec.resources.requests.storage.endsWith('Gi')
- object.spec.storageClassName.endsWith('fast')
- has(object.spec.storageClassName)
- (!('ReadWriteMany' in object.spec.accessModes))
- (size(object.metadata.finalizers) == 1 && object.status.phase == 'Pending')
- (oldObject == null || quantity(object.spec.resources.requests.storage).sub(quantity(oldObject.spec.resources.requests.storage)).asInteger() < 10000000000)
otherCheck:
- (object.kind != 'Ingress' || has(object.spec.tls))
- (!has(object.spec) || object.spec.rules.all(r, r.host.endsWith('.example.com')))
- (has(object.spec.ingressClassName))
- (!has(object.data) || !('password' in object.data))
- (object.kind == 'Ingress' || object.data.all(k, object.data[k] != ''))
- (int(object.?data.?size.orValue('0')) <= $most * 10)
- (object.?immutable.orValue(false) == false)
