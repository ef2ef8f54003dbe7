apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  template:
    spec:
      containers:
        - name: program
          env:
            - name: GRIDWORKS_GITHUB_CLIENT_ID
              valueFrom:
                secretKeyRef: { name: gridworks-github, key: GRIDWORKS_GITHUB_CLIENT_ID }
            - name: GRIDWORKS_GITHUB_CLIENT_SECRET
              valueFrom:
                secretKeyRef: { name: gridworks-github, key: GRIDWORKS_GITHUB_CLIENT_SECRET }
