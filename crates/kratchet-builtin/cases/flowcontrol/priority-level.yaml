apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: batch-of-mine}
spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}
---
case: the default queues
causes: []
---
case: fewer queues than the default hand
new: {spec: {limited: {limitResponse: {queuing: {queues: 4}}}}}
causes: ["Invalid spec.limited.limitResponse.queuing.handSize"]
---
case: a hand of exactly 60 bits
new: {spec: {limited: {limitResponse: {queuing: {handSize: 10}}}}}
causes: []
---
case: a hand of more
new: {spec: {limited: {limitResponse: {queuing: {handSize: 11}}}}}
causes: ["Invalid spec.limited.limitResponse.queuing.handSize"]
---
case: a second exempt level
new: {spec: {type: Exempt}}
causes: ["Invalid spec.type", "Forbidden spec.limited"]
---
case: no shares
release: "1.30"
new: {spec: {limited: {nominalConcurrencyShares: 0}}}
causes: []
---
case: shares are still needed
release: "1.29"
new: {spec: {limited: {nominalConcurrencyShares: 0}}}
causes: ["Invalid spec.limited.nominalConcurrencyShares"]
---
case: zero shares read as missing in v1beta3
release: "1.29"
new: {apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, spec: {limited: {nominalConcurrencyShares: 0}}}
causes: []
---
case: an annotation keeps them zero
release: "1.29"
new: {apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, metadata: {annotations: {flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares: ""}}}
causes: ["Invalid spec.limited.nominalConcurrencyShares"]
---
case: the annotation in v1
new: {metadata: {annotations: {flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares: ""}}}
causes: ["Forbidden metadata.annotations"]
---
case: the earlier name of the shares
release: "1.25"
new: {apiVersion: flowcontrol.apiserver.k8s.io/v1beta2, spec: {limited: {assuredConcurrencyShares: -1}}}
causes: ["Invalid spec.limited.assuredConcurrencyShares"]
---
case: the catch-all level in an earlier version
release: "1.25"
new: {apiVersion: flowcontrol.apiserver.k8s.io/v1beta2, metadata: {name: catch-all}, spec: {limited: {assuredConcurrencyShares: 5, limitResponse: {type: Reject, queuing: null}}}}
causes: []
---
case: a catch-all level that queues
new: {metadata: {name: catch-all}}
causes: ["Invalid spec"]
