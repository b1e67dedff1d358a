apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: db-1}
addressType: IPv4
endpoints: [{addresses: [192.0.2.1]}]
ports: [{port: 5432}]
---
case: a plain slice
causes: []
---
case: an address has the other family
new: {endpoints: [{addresses: ["2001:db8::1"]}]}
causes: ["Invalid endpoints[0].addresses"]
---
case: an address has the other family, reported at its index
release: "1.32"
new: {endpoints: [{addresses: ["2001:db8::1"]}]}
causes: ["Invalid endpoints[0].addresses[0]"]
---
case: an IPv6 address is in upper case
new: {addressType: IPv6, endpoints: [{addresses: ["2001:DB8::1"]}]}
causes: ["Invalid endpoints[0].addresses[0]"]
---
case: upper case was still allowed
release: "1.32"
new: {addressType: IPv6, endpoints: [{addresses: ["2001:DB8::1"]}]}
causes: []
---
case: a domain has one part
new: {addressType: FQDN, endpoints: [{addresses: [db]}]}
causes: ["Invalid endpoints[0].addresses[0]"]
---
case: two ports have no name
new: {ports: {1: {port: 5433}}}
causes: ["Duplicate ports[1].name"]
---
case: hints repeat a zone and name no node
new: {endpoints: {0: {hints: {forZones: [{name: a}, {name: a}], forNodes: [{name: A}]}}}}
causes: ["Duplicate endpoints[0].hints.forZones[1].name", "Invalid endpoints[0].hints.forNodes[0].name"]
---
case: hints for nodes are dropped
release: "1.33"
new: {endpoints: {0: {hints: {forNodes: [{name: A}]}}}}
causes: []
warnings: [dropped-field]
---
case: the address type changes, and the same endpoints are forgiven
manifest: true
old: {}
new: {addressType: IPv6}
causes: ["Invalid addressType"]
forgiven: [endpoint-slice-kept-endpoints]
