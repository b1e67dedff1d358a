apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: web}
spec:
  ingress:
    - from: [{ipBlock: {cidr: 10.0.0.0/8}}]
      ports: [{port: 80}]
---
case: a plain policy
causes: []
---
case: a peer is empty, and another has a block and a selector
new: {spec: {egress: [{to: [{}, {podSelector: {}, ipBlock: {cidr: 10.0.0.0/8}}]}]}}
causes: ["Required spec.egress[0].to[0]", "Forbidden spec.egress[0].to[1]"]
---
case: exceptions are unreadable, outside and as large
new: {spec: {ingress: {0: {from: {0: {ipBlock: {except: [none, 11.0.0.0/16, 10.0.0.0/8]}}}}}}}
causes:
  - Invalid spec.ingress[0].from[0].ipBlock.except[0]
  - Invalid spec.ingress[0].from[0].ipBlock.except[1]
  - Invalid spec.ingress[0].from[0].ipBlock.except[2]
---
case: only the first unreadable exception was reported
release: "1.29"
new: {spec: {ingress: {0: {from: {0: {ipBlock: {except: [none, 11.0.0.0/16]}}}}}}}
causes: ["Invalid spec.ingress[0].from[0].ipBlock.except[0]"]
---
case: a range has host bits
new: {spec: {ingress: {0: {from: {0: {ipBlock: {cidr: 10.0.0.1/8}}}}}}}
causes: []
warnings: [ip-spelling]
---
case: a range has host bits under strict checks
release: "1.36"
source: Go source
new: {spec: {ingress: {0: {from: {0: {ipBlock: {cidr: 10.0.0.1/8}}}}}}}
causes: ["Invalid spec.ingress[0].from[0].ipBlock.cidr"]
---
case: such a range moves to the other direction
release: "1.36"
source: Go source
old: {spec: {ingress: {0: {from: {0: {ipBlock: {cidr: 10.0.0.1/8}}}}}}}
new: {spec: {ingress: null, egress: [{to: [{ipBlock: {cidr: 10.0.0.1/8}}]}]}}
causes: []
forgiven: [network-policy-kept-range]
---
case: port ranges end early or start at a name
new: {spec: {ingress: {0: {ports: [{port: 80, endPort: 79}, {port: http, endPort: 90}]}}}}
causes: ["Invalid spec.ingress[0].ports[0].endPort", "Invalid spec.ingress[0].ports[1].endPort"]
---
case: a policy type is in lower case
new: {spec: {policyTypes: [ingress]}}
causes: ["NotSupported spec.policyTypes[0]"]
---
case: a selector has a bad value
new: {spec: {podSelector: {matchExpressions: [{key: a, operator: In, values: ["x y"]}]}}}
causes: ["Invalid spec.podSelector.matchExpressions[0].values[0]"]
---
case: selector values were not yet checked
release: "1.25"
new: {spec: {podSelector: {matchExpressions: [{key: a, operator: In, values: ["x y"]}]}}}
causes: []
