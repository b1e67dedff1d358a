apiVersion: example.com/v1
kind: Worker
metadata:
  name: mailer
spec:
  queue: mail
  concurrency: 200
  peers:
    - ip: 10.0.0.300
    - ip: gateway
  template:
    spec:
      containers:
        - name: mailer
          image: example.com/mailer:1.1
          resources:
            requests: {memory: 2Gi}
            limits: {memory: 1Gi}
