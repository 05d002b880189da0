apiVersion: apps/v1
kind: Deployment
metadata:
  name: firstcome-api
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxUnavailable: 0 }
  selector:
    matchLabels:
      app.kubernetes.io/name: firstcome-api
  template:
    metadata:
      labels:
        app.kubernetes.io/name: firstcome-api
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9100"
    spec:
      # The pause before SIGTERM, and then time to answer whoever is waiting.
      terminationGracePeriodSeconds: 50
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: firstcome-api
      automountServiceAccountToken: false
      # They would add variables that start with FIRSTCOME_.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: api
          image: firstcome
          command: [firstcome-api]
          envFrom:
            - configMapRef: { name: firstcome }
            - secretRef: { name: firstcome }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          ports:
            - { name: http, containerPort: 8080 }
            - { name: ops, containerPort: 9100 }
          resources:
            requests: { cpu: 500m, memory: 128Mi }
            limits: { memory: 512Mi }
          startupProbe:
            httpGet: { path: /healthz, port: ops }
            periodSeconds: 2
            failureThreshold: 60
          # It asks nothing of the servers, so their outage restarts no pod.
          livenessProbe:
            httpGet: { path: /healthz, port: ops }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: ops }
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # Keeps serving until every load balancer has dropped this pod.
            preStop:
              sleep: { seconds: 5 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: firstcome-api
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: firstcome-api
---
# The public port alone: health and metrics stay inside the cluster.
apiVersion: v1
kind: Service
metadata:
  name: firstcome-api
spec:
  selector:
    app.kubernetes.io/name: firstcome-api
  ports:
    - { name: http, port: 80, targetPort: http }
