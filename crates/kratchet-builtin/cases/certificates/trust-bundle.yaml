apiVersion: certificates.k8s.io/v1beta1
kind: ClusterTrustBundle
metadata: {name: "example.com:serving:roots"}
spec:
  signerName: example.com/serving
  trustBundle: "-----BEGIN CERTIFICATE-----\nMIHdMIGQoAMCAQICAQEwBQYDK2VwMA4xDDAKBgNVBAMMA3dlYjAeFw0yNjAxMDEw\nMDAwMDBaFw0yNjAxMDExMjAwMDBaMA4xDDAKBgNVBAMMA3dlYjAqMAUGAytlcAMh\nAAeb2SsWTdZeh3hcIaLbnNUUztyXAOgBN5GnXhv2FrRqoxMwETAPBgNVHRMBAf8E\nBTADAQH/MAUGAytlcANBAB4/eWOq/0aa5pEY0huFCPpPJ3oOhGweOZbpPbcU9UBq\nV2UZTJ3YEukHgCGxo9auYfiFA9swyuy+6F8ZUJSRvw0=\n-----END CERTIFICATE-----\n"
---
case: a bundle of one authority
gates: {ClusterTrustBundle: true}
causes: []
---
case: the name is another signer's
gates: {ClusterTrustBundle: true}
new: {spec: {signerName: example.com/client}}
causes: ["Invalid metadata.name"]
---
case: a bundle without a signer has such a name
gates: {ClusterTrustBundle: true}
new: {spec: {signerName: null}}
causes: ["Invalid metadata.name"]
---
case: the bundle is empty
gates: {ClusterTrustBundle: true}
new: {spec: {trustBundle: none}}
causes: ["Invalid spec.trustBundle"]
---
case: the certificate is no authority's
gates: {ClusterTrustBundle: true}
new: {spec: {trustBundle: "-----BEGIN CERTIFICATE-----\nMIHaMIGNoAMCAQICAQEwBQYDK2VwMA4xDDAKBgNVBAMMA3dlYjAeFw0yNjAxMDEw\nMDAwMDBaFw0yNjAxMDExMjAwMDBaMA4xDDAKBgNVBAMMA3dlYjAqMAUGAytlcAMh\nAAeb2SsWTdZeh3hcIaLbnNUUztyXAOgBN5GnXhv2FrRqoxAwDjAMBgNVHRMBAf8E\nAjAAMAUGAytlcANBAEfIahNg4OcjyXX6qfqoq2ds+SY4fddKgdyKvFF1XNBWBrQ8\n+y1aX8Q0NyBHg7zBqNPmQZDDJqKPhb7caRuz1AY=\n-----END CERTIFICATE-----\n"}}
causes: ["Invalid spec.trustBundle"]
---
case: the authority stands twice
gates: {ClusterTrustBundle: true}
new: {spec: {trustBundle: "-----BEGIN CERTIFICATE-----\nMIHdMIGQoAMCAQICAQEwBQYDK2VwMA4xDDAKBgNVBAMMA3dlYjAeFw0yNjAxMDEw\nMDAwMDBaFw0yNjAxMDExMjAwMDBaMA4xDDAKBgNVBAMMA3dlYjAqMAUGAytlcAMh\nAAeb2SsWTdZeh3hcIaLbnNUUztyXAOgBN5GnXhv2FrRqoxMwETAPBgNVHRMBAf8E\nBTADAQH/MAUGAytlcANBAB4/eWOq/0aa5pEY0huFCPpPJ3oOhGweOZbpPbcU9UBq\nV2UZTJ3YEukHgCGxo9auYfiFA9swyuy+6F8ZUJSRvw0=\n-----END CERTIFICATE-----\n-----BEGIN CERTIFICATE-----\nMIHdMIGQoAMCAQICAQEwBQYDK2VwMA4xDDAKBgNVBAMMA3dlYjAeFw0yNjAxMDEw\nMDAwMDBaFw0yNjAxMDExMjAwMDBaMA4xDDAKBgNVBAMMA3dlYjAqMAUGAytlcAMh\nAAeb2SsWTdZeh3hcIaLbnNUUztyXAOgBN5GnXhv2FrRqoxMwETAPBgNVHRMBAf8E\nBTADAQH/MAUGAytlcANBAB4/eWOq/0aa5pEY0huFCPpPJ3oOhGweOZbpPbcU9UBq\nV2UZTJ3YEukHgCGxo9auYfiFA9swyuy+6F8ZUJSRvw0=\n-----END CERTIFICATE-----\n"}}
causes: ["Invalid spec.trustBundle"]
---
case: a bad bundle stays as it is
gates: {ClusterTrustBundle: true}
old: {spec: {trustBundle: none}}
new: {metadata: {labels: {a: b}}}
causes: []
forgiven: [trust-bundle-anchors]
