apiVersion: v1
kind: LimitRange
metadata:
  name: team
  namespace: shop
spec:
  limits:
    - type: Container
      max: {memory: 1Gi}
