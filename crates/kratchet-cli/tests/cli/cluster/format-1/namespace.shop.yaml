# Saved by `kratchet snapshot` as namespace.shop.yaml, which it may rewrite or remove.
apiVersion: v1
kind: Namespace
metadata:
  labels:
    pod-security.kubernetes.io/enforce: baseline
  name: shop
  uid: shop
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: team
  namespace: shop
  uid: team
spec:
  hard:
    count/deployments.apps: '1'
    pods: '2'
    secrets: '1'
status:
  hard:
    count/deployments.apps: '1'
    pods: '2'
    secrets: '1'
  used:
    count/deployments.apps: '1'
    pods: '2'
    secrets: '1'
