apiVersion: v1
kind: Namespace
metadata:
  name: kratchet
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kratchet
  namespace: kratchet
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      app.kubernetes.io/name: kratchet
  template:
    metadata:
      labels:
        app.kubernetes.io/name: kratchet
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: kratchet
      containers:
        - name: kratchet
          # Build it from the Dockerfile here, and name the place to which you pushed it.
          image: registry.example.com/kratchet:0.1.0
          args:
            - serve
            - --listen=0.0.0.0:8443
            - --tls-cert=/tls/tls.crt
            - --tls-key=/tls/tls.key
            - --drain-delay=5
            - --pack=karmada
            - --pack=cluster-api
            # Goes with the entries for /status in registration.yaml.
            - --feature-gates=KarmadaStatusWebhook=true
          ports:
            - {name: https, containerPort: 8443}
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            periodSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 50m, memory: 48Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            # With a subPath the files would never be updated.
            - {name: tls, mountPath: /tls, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: kratchet-tls}
---
apiVersion: v1
kind: Service
metadata:
  name: kratchet
  namespace: kratchet
spec:
  selector:
    app.kubernetes.io/name: kratchet
  ports:
    - {name: https, port: 443, targetPort: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kratchet
  namespace: kratchet
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: kratchet
