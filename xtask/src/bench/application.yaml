- apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: '2025-01-01T00:00:00Z'
    labels:
      app: web-NUMBER
    name: web-NUMBER
    namespace: shop
    resourceVersion: '1234567'
    uid: 6f1c2d3e-0001-4000-8000-NUMBER
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: web-NUMBER
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: web-NUMBER
      spec:
        containers:
        - env:
          - name: MODE
            value: production
          image: example.com/web:1.4.2
          imagePullPolicy: IfNotPresent
          name: web
          ports:
          - containerPort: 8080
            protocol: TCP
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              tier: TIER
          maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
  status:
    availableReplicas: 1
    readyReplicas: 1
    replicas: 1
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    creationTimestamp: '2025-01-01T00:00:00Z'
    labels:
      app: web-NUMBER
    name: web-NUMBER
    namespace: shop
    resourceVersion: '1234567'
    uid: 6f1c2d3e-0002-4000-8000-NUMBER
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: web-NUMBER
    template:
      metadata:
        labels:
          app: web-NUMBER
      spec:
        containers:
        - env:
          - name: MODE
            value: production
          image: example.com/web:1.4.2
          imagePullPolicy: IfNotPresent
          name: web
          ports:
          - containerPort: 8080
            protocol: TCP
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              tier: TIER
          maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
  status:
    availableReplicas: 1
    readyReplicas: 1
    replicas: 1
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2025-01-01T00:00:00Z'
    labels:
      app: web-NUMBER
    name: web-NUMBER
    namespace: shop
    resourceVersion: '1234567'
    uid: 6f1c2d3e-0003-4000-8000-NUMBER
  spec:
    containers:
    - env:
      - name: MODE
        value: production
      image: example.com/web:1.4.2
      imagePullPolicy: IfNotPresent
      name: web
      ports:
      - containerPort: 8080
        protocol: TCP
      resources:
        requests:
          cpu: 100m
          memory: 128Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: node-1
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    topologySpreadConstraints:
    - labelSelector:
        matchLabels:
          tier: TIER
      maxSkew: 1
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: ScheduleAnyway
  status:
    conditions:
    - lastTransitionTime: '2025-01-01T00:00:00Z'
      status: 'True'
      type: Initialized
    - lastTransitionTime: '2025-01-01T00:00:00Z'
      status: 'True'
      type: Ready
    - lastTransitionTime: '2025-01-01T00:00:00Z'
      status: 'True'
      type: PodScheduled
    containerStatuses:
    - image: example.com/web:1.4.2
      imageID: ''
      name: web
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: '2025-01-01T00:00:00Z'
    phase: Running
    podIP: 10.1.2.3
    podIPs:
    - ip: 10.1.2.3
    qosClass: Burstable
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: '2025-01-01T00:00:00Z'
    labels:
      app: web-NUMBER
    name: web-NUMBER
    namespace: shop
    resourceVersion: '1234567'
    uid: 6f1c2d3e-0004-4000-8000-NUMBER
  spec:
    clusterIP: 10.96.1.2
    clusterIPs:
    - 10.96.1.2
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web-NUMBER
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  data:
    level: info
    settings.ini: '[server]

      port = 8080

      workers = 4

      '
  kind: ConfigMap
  metadata:
    creationTimestamp: '2025-01-01T00:00:00Z'
    labels:
      app: web-NUMBER
    name: web-NUMBER
    namespace: shop
    resourceVersion: '1234567'
    uid: 6f1c2d3e-0005-4000-8000-NUMBER
