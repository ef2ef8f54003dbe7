apiVersion: networking.gke.io/v1
kind: GCPBackendPolicy
metadata:
  name: gateway
spec:
  targetRef: { group: "", kind: Service, name: gateway }
  default: { timeoutSec: 86400 }
---
# Unlike its Ingress, GKE's Gateway does not take this from the readiness probe.
apiVersion: networking.gke.io/v1
kind: HealthCheckPolicy
metadata:
  name: gateway
spec:
  targetRef: { group: "", kind: Service, name: gateway }
  default:
    config:
      type: HTTP
      httpHealthCheck: { requestPath: /readyz }
