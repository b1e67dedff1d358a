snapshot:
  - {kind: Namespace}
  - {kind: PriorityClass, metadata: {name: batch}, value: 10, preemptionPolicy: Never}
  - {kind: RuntimeClass, metadata: {name: plain}, handler: plain}
  - kind: RuntimeClass
    metadata: {name: vm}
    handler: vm
    overhead: {podFixed: {cpu: 250m}}
    scheduling: {nodeSelector: {vm: "yes"}, tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists}]}
---
case: a pod gets the priority of its class
new: {kind: Pod, spec: {priorityClassName: batch}}
admitted: {spec: {priority: 10, preemptionPolicy: Never}}
---
case: Kubernetes has two classes of its own
new: {kind: Pod, spec: {priorityClassName: system-node-critical}}
admitted: {spec: {priority: 2000001000}}
---
case: a pod without a class gets the default
stored: [{kind: PriorityClass, metadata: {name: usual}, value: 5, globalDefault: true}]
new: {kind: Pod}
admitted: {spec: {priority: 5, priorityClassName: usual}}
---
case: a second default
stored: [{kind: PriorityClass, metadata: {name: usual}, value: 5, globalDefault: true}]
new: {kind: PriorityClass, value: 6, globalDefault: true}
causes: [Priority priority-class-one-default globalDefault]
---
case: a priority of its own
new: {kind: Pod, spec: {priority: 7}}
causes: [Priority priority-from-class spec.priority]
---
case: which may be that of a default that is not seen
open: true
new: {kind: Pod, spec: {priority: 7}}
---
case: a preemption policy that contradicts the class
new: {kind: Pod, spec: {priorityClassName: batch, preemptionPolicy: PreemptLowerPriority}}
causes: [Priority priority-from-class spec.preemptionPolicy]
---
case: a priority class that the cluster lacks
new: {kind: Pod, spec: {priorityClassName: other}}
causes: [Priority priority-class-exists spec.priorityClassName]
---
case: classes that are not seen may exist
open: true
new: {kind: Pod, spec: {priorityClassName: other, runtimeClassName: other, overhead: {cpu: 1}}}
---
case: a runtime class that the cluster lacks
new: {kind: Pod, spec: {runtimeClassName: other}}
causes: [RuntimeClass runtime-class-exists spec.runtimeClassName]
---
case: a pod gets overhead and placement, and the wider of two tolerations
new: {kind: Pod, spec: {runtimeClassName: vm, nodeSelector: {zone: a}}}
admitted:
  spec:
    overhead: {cpu: 250m}
    nodeSelector: {zone: a, vm: "yes"}
    tolerations: [{key: node.kubernetes.io/unreachable}, {key: node.kubernetes.io/not-ready, effect: null}]
---
case: the same overhead in another spelling
new: {kind: Pod, spec: {runtimeClassName: vm, overhead: {cpu: "0.25"}}}
---
case: an overhead that the class does not have
new: {kind: Pod, spec: {runtimeClassName: plain, overhead: {cpu: 1}}}
causes: [RuntimeClass runtime-class-overhead spec.overhead]
---
case: validation comes before that
new: {kind: Pod, spec: {runtimeClassName: plain, overhead: {cpu: 1}, dnsPolicy: None}}
causes: [dns-config spec.dnsConfig]
---
case: a selector that contradicts the class
new: {kind: Pod, spec: {runtimeClassName: vm, nodeSelector: {vm: "no"}}}
causes: ["RuntimeClass runtime-class-selector spec.nodeSelector[vm]"]
---
case: an Ingress gets the default class
stored: [{kind: IngressClass, metadata: {annotations: {ingressclass.kubernetes.io/is-default-class: "true"}}, spec: {controller: a.io/b}}]
new: {kind: Ingress, spec: {defaultBackend: {service: {name: a, port: {number: 80}}}}}
admitted: {spec: {ingressClassName: web}}
---
case: unless it names one in the old way
release: "1.26"
stored: [{kind: IngressClass, metadata: {annotations: {ingressclass.kubernetes.io/is-default-class: "true"}}, spec: {controller: a.io/b}}]
new: {kind: Ingress, metadata: {annotations: {kubernetes.io/ingress.class: a}}, spec: {defaultBackend: {service: {name: a, port: {number: 80}}}}}
admitted: {spec: {ingressClassName: null}}
---
case: an old pod may have the priority of a default that is not seen
open: true
old: {kind: Pod}
new: {kind: Pod, spec: {priority: 7}}
warnings: [depends-on-cluster spec.priority]
