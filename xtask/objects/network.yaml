apiVersion: v1
kind: Service
metadata: {name: inner-a0a0}
spec:
  selector: {app: shop}
  ports:
    - {name: http, port: 80, targetPort: http, appProtocol: http}
    - {name: dns, port: 53, targetPort: 5353, protocol: UDP}
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
  internalTrafficPolicy: Local
  trafficDistribution: PreferClose
  externalIPs: [192.0.2.10]
---
apiVersion: v1
kind: Service
metadata: {name: balanced-a0a0}
spec:
  type: LoadBalancer
  selector: {app: shop}
  ports: [{port: 443, targetPort: 8443}]
  externalTrafficPolicy: Local
  loadBalancerClass: example.com/edge
  loadBalancerSourceRanges: [192.0.2.0/24]
  allocateLoadBalancerNodePorts: true
  ipFamilyPolicy: SingleStack
  ipFamilies: [IPv4]
status:
  loadBalancer: {ingress: [{ip: 192.0.2.20, ipMode: VIP, ports: [{port: 443, protocol: TCP}]}, {hostname: lb.example.com}]}
---
apiVersion: v1
kind: Service
metadata: {name: exposed-a0a0}
spec: {type: NodePort, selector: {app: shop}, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: headless-a0a0}
spec: {clusterIP: None, selector: {app: db}, publishNotReadyAddresses: true}
---
apiVersion: v1
kind: Service
metadata: {name: alias-a0a0}
spec: {type: ExternalName, externalName: db.example.com}
---
apiVersion: v1
kind: Endpoints
metadata: {name: db-a0a0}
subsets:
  - addresses: [{ip: 10.1.0.4, hostname: db-0, nodeName: node-1, targetRef: {kind: Pod, name: db-0}}]
    notReadyAddresses: [{ip: 10.1.0.5}]
    ports: [{name: sql, port: 5432, protocol: TCP, appProtocol: postgresql}, {name: metrics, port: 9187}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: db-a0a0, labels: {kubernetes.io/service-name: db}}
addressType: IPv4
endpoints:
  - addresses: [10.1.0.4]
    conditions: {ready: true}
    hostname: db-0
    nodeName: node-1
    zone: a
    hints: {forZones: [{name: a}], forNodes: [{name: node-1}]}
ports: [{name: sql, port: 5432, protocol: TCP, appProtocol: postgresql}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop-a0a0}
spec:
  ingressClassName: edge
  defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: static}}
  tls: [{hosts: [shop.example.com, "*.example.com"], secretName: shop-tls}]
  rules:
    - host: shop.example.com
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: web, port: {name: http}}}}
          - {path: /api, pathType: ImplementationSpecific, backend: {service: {name: api, port: {number: 8080}}}}
status:
  loadBalancer: {ingress: [{ip: 192.0.2.20, ports: [{port: 443, protocol: TCP}]}, {hostname: lb.example.com}]}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: edge-a0a0}
spec:
  controller: example.com/edge
  parameters: {apiGroup: example.com, kind: EdgeSettings, name: main, scope: Namespace, namespace: edge}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: db-a0a0}
spec:
  podSelector: {matchLabels: {app: db}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{podSelector: {matchLabels: {app: shop}}, namespaceSelector: {}}]
      ports: [{port: sql, protocol: TCP}]
  egress:
    - to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]
      ports: [{port: 8000, endPort: 8100}]
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: "2001:db8::a0a0"}
spec: {parentRef: {group: example.com, resource: gateways, namespace: default, name: edge}}
---
# IPv6, so that the servers of this fuzzer allocate nothing from it.
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: extra-a0a0}
spec: {cidrs: ["2001:db8:a0a0::/112"]}
status:
  conditions: [{type: Ready, status: "False", reason: Unused, message: "", lastTransitionTime: "2024-01-31T12:00:00Z"}]
