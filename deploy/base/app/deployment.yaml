apiVersion: apps/v1
kind: Deployment
metadata:
  name: holdfast
spec:
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app.kubernetes.io/component: app }
  template:
    metadata:
      labels: { app.kubernetes.io/component: app }
      annotations: { prometheus.io/scrape: 'true', prometheus.io/port: '8080' }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      terminationGracePeriodSeconds: 30
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/component: app }
      containers:
        - name: app
          image: holdfast
          ports: [{ name: http, containerPort: 8080 }]
          envFrom:
            - configMapRef: { name: settings }
          env:
            - name: HOLDFAST_SECRET
              valueFrom: { secretKeyRef: { name: holdfast, key: HOLDFAST_SECRET } }
            - name: HOLDFAST_ADMIN_KEY
              valueFrom: { secretKeyRef: { name: holdfast, key: HOLDFAST_ADMIN_KEY } }
            - name: NATS_URL
              valueFrom: { secretKeyRef: { name: holdfast, key: NATS_URL } }
          # A service listens only once it has its database and has run its migrations.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 3
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
          # Requests keep coming until every node has heard that the pod is leaving.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
          resources:
            requests: { cpu: 500m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
