apiVersion: v1
items:
- apiVersion: example.com/v1
  kind: Widget
  metadata:
    name: cart
    namespace: shop
    resourceVersion: "812"
  spec:
    high: 2
    low: 5
- apiVersion: example.com/v1
  kind: Widget
  metadata:
    name: search
    namespace: shop
    resourceVersion: "815"
  spec:
    high: 9
    low: 1
kind: List
