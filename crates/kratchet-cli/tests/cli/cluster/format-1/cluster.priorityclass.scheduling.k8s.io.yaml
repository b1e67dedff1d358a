# Saved by `kratchet snapshot` as cluster.priorityclass.scheduling.k8s.io.yaml, which it may rewrite or remove.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: high
  uid: high
value: 9
