# Stored before the pack existed, with a concurrency and a peer that it refuses.
apiVersion: example.com/v1
kind: Worker
metadata:
  name: mailer
  resourceVersion: "7"
spec:
  queue: mail
  concurrency: 200
  peers:
    - ip: gateway
  template:
    spec:
      containers:
        - name: mailer
          image: example.com/mailer:1.0
