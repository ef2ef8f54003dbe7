# The Gateway API in place of production's Ingress.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - routes.yaml
  - network.yaml
patches:
  - patch: |
      { $patch: delete, apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: { name: gateway, namespace: gridworks } }
  # Some controllers pass a websocket on only to a port that asks for it.
  - target: { kind: Service, name: gateway }
    patch: '[{ "op": "add", "path": "/spec/ports/0/appProtocol", "value": "kubernetes.io/ws" }]'
