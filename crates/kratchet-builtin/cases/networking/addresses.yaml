apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: extra}
spec: {cidrs: [172.31.250.0/28]}
---
case: one range
causes: []
---
case: a range has host bits
new: {spec: {cidrs: [172.31.250.1/28]}}
causes: ["Invalid spec.cidrs[0]"]
---
case: two ranges have one family
new: {spec: {cidrs: {1: 172.31.251.0/28}}}
causes: ["Invalid spec.cidrs"]
---
case: the second family is added
manifest: true
old: {}
new: {spec: {cidrs: {1: "2001:db8::/120"}}}
causes: []
---
case: the range changes
manifest: true
old: {}
new: {spec: {cidrs: [172.31.251.0/28]}}
causes: ["Invalid spec.cidrs[0]"]
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: "2001:db8::1"}
spec:
  parentRef: {resource: services, name: web}
---
case: an address
causes: []
---
case: the name is not in its shortest form
new: {metadata: {name: "2001:db8:0::1"}}
causes: ["Invalid metadata.name"]
---
case: there is no parent
new: {spec: {parentRef: null}}
causes: ["Required spec.parentRef"]
---
case: the parent changes
manifest: true
old: {}
new: {spec: {parentRef: {name: db}}}
causes: ["Invalid spec.parentRef"]
