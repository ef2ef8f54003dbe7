# Some controllers run their proxy in this namespace, where all else is denied. It must be open to
# the world, and reach its controller. The programs' own policies keep it from all but the gateway.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gateway-api-proxy
spec:
  podSelector: { matchLabels: { gateway.networking.k8s.io/gateway-name: gridworks } }
  policyTypes: [Ingress, Egress]
  ingress: [{}]
  egress: [{}]
