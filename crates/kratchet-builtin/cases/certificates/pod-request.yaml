apiVersion: certificates.k8s.io/v1beta1
kind: PodCertificateRequest
metadata: {name: web}
spec:
  signerName: example.com/serving
  podName: web
  podUID: pod-1
  serviceAccountName: default
  serviceAccountUID: account-1
  nodeName: worker-1
  nodeUID: node-1
  stubPKCS10Request: MIGNMEECAQAwDjEMMAoGA1UEAwwDd2ViMCowBQYDK2VwAyEAB5vZKxZN1l6HeFwhotuc1RTO3JcA6AE3kadeG/YWtGqgADAFBgMrZXADQQDPKO0W4p2TyZ/saI+n2PLfGilxRgAV1zS40wsag38HzJzy9d11LnS2R6UfRuk4WN/tb5vfQ1nN+urxfOtj7ZsH
---
case: a request with a stub
release: "1.36"
source: Go source
causes: []
---
case: the stub's signature is wrong
release: "1.36"
source: Go source
new: {spec: {stubPKCS10Request: MIGNMEECAQAwDjEMMAoGA1UEAwwDd2ViMCowBQYDK2VwAyEAB5vZKxZN1l6HeFwhotuc1RTO3JcA6AE3kadeG/YWtGqgADAFBgMrZXADQQDPKO0W4p2TyZ/saI+n2PLfGilxRgAV1zS40wsag38HzJzy9d11LnS2R6UfRuk4WN/tb5vfQ1nN++rxfOtj7ZsH}}
causes: ["Invalid spec.stubPKCS10Request"]
---
case: there is no key
release: "1.37"
source: changelog and API types
new: {apiVersion: certificates.k8s.io/v1, spec: {stubPKCS10Request: null}}
causes: ["Invalid spec"]
---
case: a key is proven
release: "1.35"
source: Go source
new: {spec: {stubPKCS10Request: null, pkixPublicKey: MCowBQYDK2VwAyEAB5vZKxZN1l6HeFwhotuc1RTO3JcA6AE3kadeG/YWtGo=, proofOfPossession: i8ycS7cFgUfPAb9s/LH9Pm0fkMqtvIutwiw7xWG16vSKYfI8Nk2tcnj/27R1Hr1hNNavijzmefHqvzWeQgAqCQ==}}
causes: []
---
case: the proof is for another pod
release: "1.35"
source: Go source
new: {spec: {podUID: pod-2, stubPKCS10Request: null, pkixPublicKey: MCowBQYDK2VwAyEAB5vZKxZN1l6HeFwhotuc1RTO3JcA6AE3kadeG/YWtGo=, proofOfPossession: i8ycS7cFgUfPAb9s/LH9Pm0fkMqtvIutwiw7xWG16vSKYfI8Nk2tcnj/27R1Hr1hNNavijzmefHqvzWeQgAqCQ==}}
causes: ["Invalid spec.proofOfPossession"]
---
case: a signer of Kubernetes is asked for two days
release: "1.36"
source: Go source
new: {spec: {signerName: kubernetes.io/pods, maxExpirationSeconds: 172800}}
causes: ["Invalid spec.maxExpirationSeconds"]
---
case: the spec changes
release: "1.36"
source: Go source
manifest: true
old: {}
new: {spec: {podName: db}}
causes: ["Invalid spec"]
---
case: a condition is no outcome
release: "1.36"
source: Go source
subresource: status
manifest: true
old: {}
new: {status: {conditions: [{type: Ready, status: "True", reason: Done, lastTransitionTime: "2026-01-01T00:00:00Z"}]}}
causes: ["NotSupported status.conditions.[0].type"]
---
case: a certificate is issued
release: "1.36"
source: Go source
subresource: status
manifest: true
old: {}
new: {status: {conditions: [{type: Issued, status: "True", reason: Done, lastTransitionTime: "2026-01-01T00:00:00Z"}], notBefore: "2026-01-01T00:00:00Z", notAfter: "2026-01-01T12:00:00Z", beginRefreshAt: "2026-01-01T06:00:00Z", certificateChain: "-----BEGIN CERTIFICATE-----\nMIHaMIGNoAMCAQICAQEwBQYDK2VwMA4xDDAKBgNVBAMMA3dlYjAeFw0yNjAxMDEw\nMDAwMDBaFw0yNjAxMDExMjAwMDBaMA4xDDAKBgNVBAMMA3dlYjAqMAUGAytlcAMh\nAAeb2SsWTdZeh3hcIaLbnNUUztyXAOgBN5GnXhv2FrRqoxAwDjAMBgNVHRMBAf8E\nAjAAMAUGAytlcANBAEfIahNg4OcjyXX6qfqoq2ds+SY4fddKgdyKvFF1XNBWBrQ8\n+y1aX8Q0NyBHg7zBqNPmQZDDJqKPhb7caRuz1AY=\n-----END CERTIFICATE-----\n"}}
causes: []
---
case: the refresh comes too late
release: "1.36"
source: Go source
subresource: status
manifest: true
old: {}
new: {status: {conditions: [{type: Issued, status: "True", reason: Done, lastTransitionTime: "2026-01-01T00:00:00Z"}], notBefore: "2026-01-01T00:00:00Z", notAfter: "2026-01-01T12:00:00Z", beginRefreshAt: "2026-01-01T11:55:00Z", certificateChain: "-----BEGIN CERTIFICATE-----\nMIHaMIGNoAMCAQICAQEwBQYDK2VwMA4xDDAKBgNVBAMMA3dlYjAeFw0yNjAxMDEw\nMDAwMDBaFw0yNjAxMDExMjAwMDBaMA4xDDAKBgNVBAMMA3dlYjAqMAUGAytlcAMh\nAAeb2SsWTdZeh3hcIaLbnNUUztyXAOgBN5GnXhv2FrRqoxAwDjAMBgNVHRMBAf8E\nAjAAMAUGAytlcANBAEfIahNg4OcjyXX6qfqoq2ds+SY4fddKgdyKvFF1XNBWBrQ8\n+y1aX8Q0NyBHg7zBqNPmQZDDJqKPhb7caRuz1AY=\n-----END CERTIFICATE-----\n"}}
causes: ["Invalid status.beginRefreshAt"]
---
case: the certificate has another key
release: "1.36"
source: Go source
subresource: status
manifest: true
old: {}
new: {status: {conditions: [{type: Issued, status: "True", reason: Done, lastTransitionTime: "2026-01-01T00:00:00Z"}], notBefore: "2026-01-01T00:00:00Z", notAfter: "2026-01-01T12:00:00Z", beginRefreshAt: "2026-01-01T06:00:00Z", certificateChain: "-----BEGIN CERTIFICATE-----\nMIHaMIGNoAMCAQICAQEwBQYDK2VwMA4xDDAKBgNVBAMMA3dlYjAeFw0yNjAxMDEw\nMDAwMDBaFw0yNjAxMDExMjAwMDBaMA4xDDAKBgNVBAMMA3dlYjAqMAUGAytlcAMh\nAFRsNXoOXq9xiJd+9t08CIxi4ByH8DkpdGH6TJlfHiLXoxAwDjAMBgNVHRMBAf8E\nAjAAMAUGAytlcANBABZXFAfWyhJ7nsHjEfbQhvQZZwIpQcirMGPgvikA1JYyGObB\nRN+oFO231HQoU1zj0+Re0J7nu2QksRdvlbKr/w4=\n-----END CERTIFICATE-----\n"}}
causes: ["Invalid status.certificateChain"]
