# Not named "gateway": a controller may give its proxy's Deployment and Service the same name.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: gridworks
spec:
  gatewayClassName: example
  listeners:
    - { name: http, protocol: HTTP, port: 80, hostname: gridworks.example.com }
    - name: https
      protocol: HTTPS
      port: 443
      hostname: gridworks.example.com
      tls:
        mode: Terminate
        certificateRefs: [{ name: gridworks-tls }]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: site
spec:
  parentRefs: [{ name: gridworks, sectionName: https }]
  rules:
    - backendRefs: [{ name: gateway, port: 8080 }]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: to-https
spec:
  parentRefs: [{ name: gridworks, sectionName: http }]
  rules:
    - filters:
        - type: RequestRedirect
          requestRedirect: { scheme: https, statusCode: 301 }
---
# Some controllers end a response after 15 s, streams included. One that knows no timeouts refuses
# this route alone, and "site" serves /api.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: api
spec:
  parentRefs: [{ name: gridworks, sectionName: https }]
  rules:
    - matches: [{ path: { type: PathPrefix, value: /api } }]
      backendRefs: [{ name: gateway, port: 8080 }]
      timeouts: { request: 0s }
