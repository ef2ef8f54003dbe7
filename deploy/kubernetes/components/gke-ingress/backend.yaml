apiVersion: cloud.google.com/v1
kind: BackendConfig
metadata:
  name: gateway
spec:
  timeoutSec: 86400
