apiVersion: example.com/v1
kind: Backup
metadata:
  name: orders
  namespace: shop
spec:
  bucket: shop-backups
