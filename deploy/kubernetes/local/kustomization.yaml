# For kind, minikube and the like, with PostgreSQL and the GitHub stand-in in the cluster. Anyone
# who reaches the stand-in can sign in under any name, so the only way in is `kubectl port-forward`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: gridworks
resources:
  - ../base
  - postgres.yaml
  - dev-github.yaml
configMapGenerator:
  - name: gridworks
    behavior: merge
    literals:
      - GRIDWORKS_PUBLIC_URL=http://127.0.0.1:8080
      - GRIDWORKS_GITHUB_URL=http://dev-github:8084
      - GRIDWORKS_GITHUB_BROWSER_URL=http://127.0.0.1:8084
