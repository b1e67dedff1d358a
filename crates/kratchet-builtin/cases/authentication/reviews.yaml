apiVersion: authentication.k8s.io/v1
kind: TokenReview
spec: {token: example}
---
case: metadata is not judged
new: {metadata: {labels: {"-": "-"}}}
causes: []
---
case: there is no token
new: {spec: null}
causes: ["Required spec.token"]
---
case: a review of oneself needs nothing
new: {kind: SelfSubjectReview, spec: null}
causes: []
