#!/usr/bin/env bash
# Prints the production manifests for one site, ready for `kubectl apply -f -`.
set -euo pipefail

usage() {
  cat >&2 <<TEXT
Usage: $0 [--gateway-class CLASS] [--gke | --grpc] https://HOST IMAGE_PREFIX TAG
HOST is in lower case, with no port or path. The images are IMAGE_PREFIX/gateway:TAG etc.
  --gateway-class CLASS   Use the Gateway API, with this GatewayClass, in place of an Ingress
  --gke                   Add what Google's load balancer needs to keep websockets open
  --grpc                  With --gateway-class, carry native gRPC on HOST too
TEXT
  exit 2
}

class='' gke='' grpc=''
while [[ ${1:-} == -* ]]; do
  case $1 in
    --gateway-class) [[ ${2:-} =~ ^[a-z0-9][a-z0-9.-]*$ ]] || usage; class=$2; shift 2 ;;
    --gke) gke=yes; shift ;;
    --grpc) grpc=yes; shift ;;
    *) usage ;;
  esac
done
[[ -z $grpc || ( -n $class && -z $gke ) ]] || usage
[[ $# == 3 && $1 =~ ^https://([a-z0-9.-]+)/?$ ]] || usage
host=${BASH_REMATCH[1]}

if [[ -n $class ]]; then
  components="components/gateway-api${gke:+, components/gke-gateway-api}${grpc:+, components/public-grpc}"
else
  components=${gke:+components/gke-ingress}
fi

site=$(mktemp -d)
trap 'rm -rf "$site"' EXIT
cp -R "$(dirname "$0")"/{base,components,production} "$site"
cat >"$site/kustomization.yaml" <<YAML
namespace: gridworks
resources: [production]
components: [$components]
images:
$(sed -n 's|^ *image: gridworks/||p' "$site"/base/*.yaml | while read -r program; do
  echo "  - { name: gridworks/$program, newName: '$2/$program', newTag: '$3' }"
done)
configMapGenerator:
  - { name: gridworks, behavior: merge, literals: ['GRIDWORKS_PUBLIC_URL=https://$host'] }
patches:
  - target: { kind: Ingress }
    patch: |
      - { op: replace, path: /spec/rules/0/host, value: '$host' }
      - { op: replace, path: /spec/tls/0/hosts/0, value: '$host' }
  - target: { kind: Gateway }
    patch: |
      - { op: replace, path: /spec/gatewayClassName, value: '$class' }
      - { op: replace, path: /spec/listeners/0/hostname, value: '$host' }
      - { op: replace, path: /spec/listeners/1/hostname, value: '$host' }
YAML
kubectl kustomize "$site"
