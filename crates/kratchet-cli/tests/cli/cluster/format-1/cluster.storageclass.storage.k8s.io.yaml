# Saved by `kratchet snapshot` as cluster.storageclass.storage.k8s.io.yaml, which it may rewrite or remove.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
  uid: fast
parameters:
  tier: a
provisioner: example.com/disk
