# For the cluster's default ingress class. No sticky routing is needed.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: gateway
  annotations:
    # A websocket lasts as long as its page. The gateway also pings a silent one every 30 s, which
    # keeps it open through controllers that ignore these.
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
spec:
  tls:
    - hosts: [gridworks.example.com]
      secretName: gridworks-tls
  rules:
    - host: gridworks.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: gateway, port: { name: http } }
