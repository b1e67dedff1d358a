apiVersion: v1
kind: Endpoints
metadata: {name: db}
subsets:
  - addresses: [{ip: 192.0.2.1}]
    ports: [{port: 5432}]
---
case: plain endpoints
causes: []
---
case: a subset has no address
new: {subsets: {0: {addresses: []}}}
causes: ["Required subsets[0]"]
---
case: an address is link-local, with bad names
new: {subsets: {0: {notReadyAddresses: [{ip: 169.254.1.1, hostname: a.b, nodeName: ""}]}}}
causes:
  - Invalid subsets[0].notReadyAddresses[0].hostname
  - Invalid subsets[0].notReadyAddresses[0].nodeName
  - Invalid subsets[0].notReadyAddresses[0].ip
---
case: two ports have no names
new: {subsets: {0: {ports: {1: {port: 0}}}}}
causes: ["Required subsets[0].ports[0].name", "Required subsets[0].ports[1].name", "Invalid subsets[0].ports[1].port"]
---
case: bad subsets stay as they are
old: {subsets: {0: {addresses: [{ip: 127.0.0.1}]}}}
new: {metadata: {labels: {a: b}}}
causes: []
forgiven: [endpoints-kept-subsets]
---
case: bad subsets were not yet forgiven
release: "1.32"
old: {subsets: {0: {addresses: [{ip: 127.0.0.1}]}}}
new: {metadata: {labels: {a: b}}}
causes: ["Invalid subsets[0].addresses[0].ip"]
