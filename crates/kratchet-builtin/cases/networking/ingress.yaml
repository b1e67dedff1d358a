apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  rules:
    - host: shop.example.com
      http:
        paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]
---
case: a plain Ingress
causes: []
---
case: there is nothing to route
new: {spec: {rules: []}}
causes: ["Invalid spec"]
---
case: hosts are an address and a misplaced wildcard
new: {spec: {rules: {0: {host: 192.0.2.1}, 1: {host: "a.*.example.com"}}}}
causes: ["Invalid spec.rules[0].host", "Invalid spec.rules[1].host"]
---
case: a path has no type
new: {spec: {rules: {0: {http: {paths: {0: {pathType: null, path: api}}}}}}}
causes: ["Required spec.rules[0].http.paths[0].pathType"]
---
case: a prefix is relative
new: {spec: {rules: {0: {http: {paths: {0: {path: api}}}}}}}
causes: ["Invalid spec.rules[0].http.paths[0].path"]
---
case: a prefix climbs up
new: {spec: {rules: {0: {http: {paths: {0: {path: /a/..}}}}}}}
causes: ["Invalid spec.rules[0].http.paths[0].path"]
---
case: a port has a name and a number
new: {spec: {defaultBackend: {service: {name: web, port: {name: http, number: 80}}}}}
causes: ["Invalid spec.defaultBackend"]
---
case: a backend has no port, and its name starts with a digit
new: {spec: {defaultBackend: {service: {name: 1web}}}}
causes: ["Invalid spec.defaultBackend.service.name", "Required spec.defaultBackend"]
---
case: a resource backend is incomplete
new: {spec: {defaultBackend: {resource: {apiGroup: "", name: a/b}}}}
causes:
  - Invalid spec.defaultBackend.resource.apiGroup
  - Required spec.defaultBackend.resource.kind
  - Invalid spec.defaultBackend.resource.name
---
case: both ways name one class
release: "1.29"
new: {metadata: {annotations: {kubernetes.io/ingress.class: nginx}}, spec: {ingressClassName: nginx}}
causes: []
---
case: both ways could not be used
release: "1.25"
new: {metadata: {annotations: {kubernetes.io/ingress.class: nginx}}, spec: {ingressClassName: nginx}}
causes: ["Invalid annotations.kubernetes.io/ingress.class"]
---
case: the classes differ
new: {metadata: {annotations: {kubernetes.io/ingress.class: nginx}}, spec: {ingressClassName: envoy}}
causes: ["Invalid annotations.kubernetes.io/ingress.class"]
---
case: an update may make them differ
manifest: true
old: {spec: {ingressClassName: envoy}}
new: {metadata: {annotations: {kubernetes.io/ingress.class: nginx}}}
causes: []
---
case: a bad secret name is added
manifest: true
old: {}
new: {spec: {tls: [{secretName: Web_TLS}]}}
causes: ["Invalid spec.tls[0].secretName"]
---
case: an old bad secret name excuses a new one
old: {spec: {tls: [{secretName: Web_TLS}]}}
new: {spec: {tls: [{secretName: Other_TLS}]}}
causes: []
forgiven: [ingress-secret-name]
---
case: a stored name with a digit first excuses another
old: {spec: {rules: {0: {http: {paths: {0: {backend: {service: {name: 1web}}}}}}}}}
new: {spec: {defaultBackend: {service: {name: 2web, port: {number: 80}}}}}
causes: []
forgiven: [ingress-kept-service-name]
---
case: such a default backend is not excused
old: {spec: {defaultBackend: {service: {name: 2web, port: {number: 80}}}}}
causes: ["Invalid spec.defaultBackend.service.name"]
---
case: such a default backend is excused a release later
release: "1.35"
source: Go source
old: {spec: {defaultBackend: {service: {name: 2web, port: {number: 80}}}}}
causes: []
---
case: the status has a bad address
subresource: status
manifest: true
old: {}
new: {status: {loadBalancer: {ingress: [{ip: pending}, {hostname: 192.0.2.1}]}}}
causes: ["Invalid status.loadBalancer.ingress[0].ip", "Invalid status.loadBalancer.ingress[1].hostname"]
---
case: an old bad address moves, and excuses no other
subresource: status
old: {status: {loadBalancer: {ingress: [{ip: pending}]}}}
new: {status: {loadBalancer: {ingress: [{ip: unknown}, {ip: pending}]}}}
causes: ["Invalid status.loadBalancer.ingress[0].ip"]
forgiven: [listed-ip]
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: edge}
spec: {controller: example.com/edge}
---
case: a plain class
causes: []
---
case: the controller has no path
new: {spec: {controller: edge}}
causes: ["Invalid spec.controller"]
---
case: parameters of the cluster have a namespace
new: {spec: {parameters: {kind: Settings, name: edge, namespace: shop}}}
causes: ["Forbidden spec.parameters.namespace"]
---
case: parameters of a namespace have none
new: {spec: {parameters: {kind: Settings, name: edge, scope: Namespace}}}
causes: ["Required spec.parameters.namespace"]
---
case: the controller changes
manifest: true
old: {}
new: {spec: {controller: example.com/other}}
causes: ["Invalid spec.controller"]
