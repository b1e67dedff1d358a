# The serving certificate comes from a long-lived authority, so that renewing it leaves the caBundle as it is.
# A self-signed one would be distrusted from the moment of its renewal until the kubelet has updated the mount.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: self-signed
  namespace: kratchet
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: kratchet-authority
  namespace: kratchet
spec:
  isCA: true
  commonName: kratchet
  duration: 87600h
  privateKey: {rotationPolicy: Never}
  secretName: kratchet-authority
  issuerRef: {name: self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: kratchet-authority
  namespace: kratchet
spec:
  ca: {secretName: kratchet-authority}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: kratchet
  namespace: kratchet
spec:
  dnsNames: [kratchet.kratchet.svc]
  secretName: kratchet-tls
  issuerRef: {name: kratchet-authority}
