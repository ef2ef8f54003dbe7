apiVersion: apps/v1
kind: Deployment
metadata:
  name: dev-github
spec:
  replicas: 1 # It keeps the codes that it has issued in memory.
  selector:
    matchLabels: { app: dev-github }
  template:
    metadata:
      labels: { app: dev-github }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: program
          image: gridworks/dev-github
          imagePullPolicy: IfNotPresent
          ports:
            - { name: http, containerPort: 8084 }
          envFrom:
            - configMapRef: { name: gridworks }
          readinessProbe:
            httpGet: { path: /healthz, port: 8084 }
          resources:
            requests: { cpu: 10m, memory: 32Mi }
            limits: { cpu: 500m, memory: 128Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: dev-github
spec:
  selector: { app: dev-github }
  ports:
    - { name: http, port: 8084 }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: dev-github
spec:
  podSelector: { matchLabels: { app: dev-github } }
  policyTypes: [Ingress]
  ingress:
    - from: [{ podSelector: { matchLabels: { app: gateway } } }]
      ports: [{ port: 8084 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-github
spec:
  podSelector: { matchLabels: { app: gateway } }
  policyTypes: [Egress]
  egress:
    - to: [{ podSelector: { matchLabels: { app: dev-github } } }]
      ports: [{ port: 8084 }]
