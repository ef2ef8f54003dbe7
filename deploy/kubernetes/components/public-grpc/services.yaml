# The programs' own Services are headless, which not every controller takes as a backend.
apiVersion: v1
kind: Service
metadata:
  name: grid-public
spec:
  selector: { app: grid }
  ports:
    - { name: grpc, port: 8081, appProtocol: kubernetes.io/h2c }
---
apiVersion: v1
kind: Service
metadata:
  name: game-public
spec:
  selector: { app: game }
  ports:
    - { name: grpc, port: 8082, appProtocol: kubernetes.io/h2c }
---
apiVersion: v1
kind: Service
metadata:
  name: payments-public
spec:
  selector: { app: payments }
  ports:
    - { name: grpc, port: 8083, appProtocol: kubernetes.io/h2c }
