apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
case: a plain Service
causes: []
---
case: a name starts with a digit
new: {metadata: {name: 1web}}
causes: ["Invalid metadata.name"]
---
case: a name starts with a digit, once that is allowed
release: "1.36"
source: Go source
new: {metadata: {name: 1web}}
causes: []
---
case: there is no port
new: {spec: {ports: []}}
causes: ["Required spec.ports"]
---
case: a headless Service needs no port
new: {spec: {clusterIP: None, ports: []}}
causes: []
---
case: a second port has no name and repeats the number
new: {spec: {ports: {1: {port: 80}}}}
causes: ["Required spec.ports[1].name", "Duplicate spec.ports[1]"]
---
case: a port is out of range, and its target is no port name
new: {spec: {ports: {0: {port: 70000, targetPort: HTTP, protocol: tcp}}}}
causes: ["Invalid spec.ports[0].port", "NotSupported spec.ports[0].protocol", "Invalid spec.ports[0].targetPort"]
---
case: a ClusterIP Service has a node port
new: {spec: {ports: {0: {nodePort: 30080}}}}
causes: ["Forbidden spec.ports[0].nodePort"]
---
case: a node port is outside the usual range
new: {spec: {type: NodePort, ports: {0: {nodePort: 8080}}}}
causes: []
warnings: [service-node-port-range]
---
case: two ports ask for one node port
new: {spec: {type: NodePort, ports: {0: {nodePort: 32701}, 1: {name: https, port: 443, nodePort: 32701}}}}
causes: ["Invalid spec.ports[1].nodePort"]
---
case: TCP and UDP share a node port
new: {spec: {type: NodePort, ports: {0: {nodePort: 32701}, 1: {name: quic, port: 80, protocol: UDP, nodePort: 32701}}}}
causes: []
---
case: a NodePort Service is headless
new: {spec: {type: NodePort, clusterIP: None}}
causes: ["Invalid spec.clusterIPs[0]"]
---
case: a bad cluster IP hides the other faults
new: {spec: {clusterIP: none, sessionAffinity: Sticky}}
causes: ["Invalid spec.clusterIPs[0]"]
---
case: the list of cluster IPs stands alone
new: {spec: {clusterIPs: [None]}}
causes: ["Invalid spec.clusterIPs"]
---
case: a single stack has two families
new: {spec: {ipFamilyPolicy: SingleStack, ipFamilies: [IPv4, IPv6]}}
causes: ["Invalid spec.ipFamilyPolicy"]
---
case: both families are required
new: {spec: {ipFamilyPolicy: RequireDualStack}}
causes: []
warnings: [service-needs-ipv6]
---
case: an ExternalName has a cluster IP and no name
new: {spec: {type: ExternalName, clusterIP: None}}
causes: ["Forbidden spec.clusterIPs", "Required spec.externalName"]
---
case: an external name ends with a dot
new: {spec: {type: ExternalName, externalName: db.example.com.}}
causes: []
---
case: an external IP is a loopback address
new: {spec: {externalIPs: [127.0.0.1]}}
causes: ["Invalid spec.externalIPs[0]"]
---
case: an external IP has a leading zero
new: {spec: {externalIPs: [192.0.2.010]}}
causes: []
warnings: [service-ip-spelling]
---
case: an external IP has a leading zero under strict checks
release: "1.36"
source: Go source
new: {spec: {externalIPs: [192.0.2.010]}}
causes: ["Invalid spec.externalIPs[0]"]
---
case: an old external IP with a leading zero moves
release: "1.36"
source: Go source
old: {spec: {externalIPs: [192.0.2.010]}}
new: {spec: {externalIPs: [192.0.2.1, 192.0.2.010]}}
causes: []
forgiven: [listed-ip]
---
case: external IPs allow an external traffic policy
release: "1.29"
new: {spec: {externalIPs: [192.0.2.1], externalTrafficPolicy: Local}}
causes: []
---
case: external IPs do not yet allow that policy
release: "1.25"
new: {spec: {externalIPs: [192.0.2.1], externalTrafficPolicy: Local}}
causes: ["Invalid spec.externalTrafficPolicy"]
---
case: a session lasts more than a day
new: {spec: {sessionAffinity: ClientIP, sessionAffinityConfig: {clientIP: {timeoutSeconds: 90000}}}}
causes: ["Invalid spec.sessionAffinityConfig.clientIP.timeoutSeconds"]
---
case: a ClusterIP Service has the fields of a LoadBalancer
new: {spec: {loadBalancerClass: a, loadBalancerSourceRanges: [10.0.0.0/8], allocateLoadBalancerNodePorts: true, healthCheckNodePort: 32702}}
causes:
  - Forbidden spec.LoadBalancerSourceRanges
  - Forbidden spec.allocateLoadBalancerNodePorts
  - Forbidden spec.loadBalancerClass
  - Invalid spec.healthCheckNodePort
---
case: a source range is an address
new: {spec: {type: LoadBalancer, loadBalancerSourceRanges: [" 10.0.0.0/8 ", 10.0.0.1]}}
causes: ["Invalid spec.LoadBalancerSourceRanges[1]"]
---
case: a source range is an address, before indexes were reported
release: "1.29"
new: {spec: {type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.1]}}
causes: ["Invalid spec.LoadBalancerSourceRanges"]
---
case: the annotation has a bad source range
new: {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "10.0.0.0/8, all"}}, spec: {type: LoadBalancer}}
causes: ["Invalid metadata.annotations[service.beta.kubernetes.io/load-balancer-source-ranges]"]
---
case: a LoadBalancer exposes the kubelet's port
release: "1.32"
new: {spec: {type: LoadBalancer, ports: {0: {port: 10250}}}}
causes: ["Invalid spec.ports[0]"]
---
case: a LoadBalancer may expose the kubelet's port
release: "1.33"
new: {spec: {type: LoadBalancer, ports: {0: {port: 10250}}}}
causes: []
---
case: the topology annotations disagree
new: {metadata: {annotations: {service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: Disabled}}}
causes: ["Invalid metadata.annotations[service.kubernetes.io/topology-mode]"]
---
case: an unknown traffic distribution is dropped
release: "1.30"
new: {spec: {trafficDistribution: Nearest}}
causes: []
warnings: [dropped-field]
---
case: the distribution PreferSameNode comes too early
release: "1.33"
new: {spec: {trafficDistribution: PreferSameNode}}
causes: ["NotSupported spec.trafficDistribution"]
---
case: the distribution PreferSameNode
new: {spec: {trafficDistribution: PreferSameNode}}
causes: []
---
case: an update keeps the assigned address and node ports
manifest: true
old: {spec: {type: LoadBalancer, externalTrafficPolicy: Local}}
new: {spec: {ports: {0: {port: 81}}}}
causes: []
---
case: a Service becomes headless
manifest: true
old: {}
new: {spec: {clusterIP: None}}
causes: ["Invalid spec.clusterIPs[0]"]
---
case: the unspecified address replaces an assigned one
manifest: true
old: {}
new: {spec: {clusterIP: 0.0.0.0}}
causes: ["Invalid spec.clusterIPs[0]"]
---
case: the load balancer's address is a name
release: "1.32"
new: {spec: {type: LoadBalancer, loadBalancerIP: web}}
causes: []
warnings: [service-load-balancer-ip]
---
case: a headless Service gets an address
manifest: true
old: {spec: {clusterIP: None}}
new: {spec: {clusterIP: 10.99.77.1}}
causes: ["Invalid spec.clusterIPs[0]"]
---
case: a NodePort Service becomes an ExternalName
manifest: true
old: {spec: {type: NodePort}}
new: {spec: {type: ExternalName, externalName: db.example.com}}
causes: []
---
case: a change of type drops an unchanged node port
manifest: true
old: {spec: {type: NodePort, ports: {0: {nodePort: 32703}}}}
new: {spec: {type: ClusterIP}}
causes: []
---
case: a change of type keeps a changed node port
manifest: true
old: {spec: {type: NodePort, ports: {0: {nodePort: 32703}}}}
new: {spec: {type: ClusterIP, ports: {0: {nodePort: 32704}}}}
causes: ["Forbidden spec.ports[0].nodePort"]
---
case: the health check port is chosen after creation
manifest: true
old: {spec: {type: LoadBalancer, externalTrafficPolicy: Local}}
new: {spec: {healthCheckNodePort: 32705}}
causes: ["Forbidden spec.healthCheckNodePort"]
---
case: a LoadBalancer gains a class
manifest: true
old: {spec: {type: LoadBalancer}}
new: {spec: {loadBalancerClass: example.com/internal}}
causes: ["Invalid spec.loadBalancerClass"]
---
case: a ClusterIP Service gets a load balancer address
subresource: status
manifest: true
old: {}
new: {status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}}
causes: ["Forbidden status.loadBalancer.ingress"]
---
case: a ClusterIP Service could still get such an address
release: "1.25"
subresource: status
manifest: true
old: {}
new: {status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}}
causes: []
---
case: the load balancer entries are malformed
subresource: status
manifest: true
old: {spec: {type: LoadBalancer}}
new: {status: {loadBalancer: {ingress: [{ip: web, ipMode: NAT}, {hostname: 192.0.2.1, ipMode: VIP}]}}}
causes:
  - Invalid status.loadBalancer.ingress[0].ip
  - NotSupported status.loadBalancer.ingress[0].ipMode
  - Forbidden status.loadBalancer.ingress[1].ipMode
  - Invalid status.loadBalancer.ingress[1].hostname
