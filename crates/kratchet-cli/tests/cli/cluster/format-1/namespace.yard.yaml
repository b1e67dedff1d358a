# Saved by `kratchet snapshot` as namespace.yard.yaml, which it may rewrite or remove.
apiVersion: v1
kind: Namespace
metadata:
  name: yard
  uid: yard
