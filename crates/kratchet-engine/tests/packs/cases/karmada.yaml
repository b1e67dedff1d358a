apiVersion: networking.karmada.io/v1alpha1
kind: MultiClusterIngress
metadata: {name: shop}
spec:
  rules:
    - host: shop.example.org
      http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: shop, port: {number: 80}}}}]}
---
case: a create drops a bad status
new: {status: {loadBalancer: {ingress: [{ip: pending}]}}}
---
case: a backend with a bad name and no port
new: {spec: {defaultBackend: {service: {name: 1shop}}}}
causes: [Invalid spec.defaultBackend.service.name, Required spec.defaultBackend]
---
case: unlike in an Ingress, an old secret name and old paths under a wildcard are not forgiven
old: {spec: {tls: [{secretName: Cert}], rules: [{host: "*.example.org", http: {paths: []}}]}}
causes: ["Invalid spec.tls[0].secretName", "Required spec.rules[0].http.paths"]
---
case: a finalizer is added to an object with a bad stored address
old: {status: {loadBalancer: {ingress: [{ip: pending}]}}}
new: {metadata: {finalizers: [example.org/cleanup]}}
karmada@unfixed: ["Invalid status.loadBalancer.ingress[0].ip"]
---
case: a plain update cannot repair the address
old: {status: {loadBalancer: {ingress: [{ip: pending}]}}}
new: {status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}}
karmada@unfixed: ["Invalid status.loadBalancer.ingress[0].ip"]
---
case: a bad stored address excuses no bad host
old: {status: {loadBalancer: {ingress: [{ip: pending}]}}}
new: {spec: {rules: [{host: 192.0.2.1}]}}
causes: ["Invalid spec.rules[0].host"]
karmada@unfixed: ["Invalid spec.rules[0].host", "Invalid status.loadBalancer.ingress[0].ip"]
---
case: a bad stored address moves
old: {status: {loadBalancer: {ingress: [{ip: pending}]}}}
new: {status: {loadBalancer: {ingress: [{ip: 192.0.2.1}, {ip: pending}]}}}
subresource: status
gates: [KarmadaStatusWebhook]
karmada@unfixed: ["Invalid status.loadBalancer.ingress[1].ip"]
---
case: a bad stored address is repeated
old: {status: {loadBalancer: {ingress: [{ip: pending}]}}}
new: {status: {loadBalancer: {ingress: [{ip: pending}, {ip: pending}]}}}
subresource: status
gates: [KarmadaStatusWebhook]
karmada@unfixed: ["Invalid status.loadBalancer.ingress[0].ip", "Invalid status.loadBalancer.ingress[1].ip"]
---
case: a bad stored address excuses no fresh one
old: {status: {loadBalancer: {ingress: [{ip: pending}]}}}
new: {status: {loadBalancer: {ingress: [{ip: pending}, {ip: 192.0.2.256}]}}}
subresource: status
gates: [KarmadaStatusWebhook]
causes: ["Invalid status.loadBalancer.ingress[1].ip"]
karmada@unfixed: ["Invalid status.loadBalancer.ingress[0].ip", "Invalid status.loadBalancer.ingress[1].ip"]
---
case: by default a fresh bad address is stored, with a warning
old: {}
new: {status: {loadBalancer: {ingress: [{ip: 192.0.2.010}, {ip: pending}]}}}
subresource: status
warnings: ["Invalid status.loadBalancer.ingress[1].ip"]
---
case: a bad stored hostname still blocks
old: {status: {loadBalancer: {ingress: [{hostname: LB_1}]}}}
causes: ["Invalid status.loadBalancer.ingress[0].hostname"]
---
apiVersion: networking.karmada.io/v1alpha1
kind: MultiClusterService
metadata: {name: shop}
spec: {types: [LoadBalancer], ports: [{name: http, port: 80}]}
---
case: a service with a bad stored address is labelled
old: {status: {loadBalancer: {ingress: [{ip: pending}]}}}
new: {metadata: {labels: {team: shop}}}
karmada@unfixed: ["Invalid status.loadBalancer.ingress[0].ip"]
---
case: the type changes
old: {}
new: {spec: {types: [CrossCluster]}}
causes: [Invalid spec.types]
---
case: a service with bad names, ports and types
new:
  metadata: {name: shop.eu}
  spec:
    types: [LoadBalancer, NodePort]
    ports: [{name: http, port: 0}, {name: http, port: 80}]
    consumerClusters: [{name: member-1}, {name: a-name-of-forty-nine-characters-is-one-too-many-x}]
causes:
  - Invalid metadata.name
  - Invalid spec.types
  - Invalid spec.types[1]
  - Invalid spec.ports[0].port
  - Duplicate spec.ports[1].name
  - Invalid spec.consumerClusters[1].name
