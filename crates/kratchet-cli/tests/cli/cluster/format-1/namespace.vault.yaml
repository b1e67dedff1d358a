# Saved by `kratchet snapshot` as namespace.vault.yaml, which it may rewrite or remove.
apiVersion: v1
data:
  most: '3'
kind: ConfigMap
metadata:
  name: limits
  namespace: vault
  uid: limits
---
apiVersion: v1
kind: Namespace
metadata:
  name: vault
  uid: vault
---
apiVersion: v1
kind: Service
metadata:
  name: door
  namespace: vault
  uid: door
spec:
  clusterIP: '10.96.0.9'
  clusterIPs:
  - '10.96.0.9'
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: http
    nodePort: 30080
    port: 80
  type: NodePort
