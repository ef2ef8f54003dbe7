#!/usr/bin/env bash
# Prints the production manifests for one site, ready for `kubectl apply -f -`.
set -euo pipefail

if (($# != 3)) || [[ ! $1 =~ ^https://([a-z0-9.-]+)/?$ ]]; then
  echo "Usage: $0 https://HOST IMAGE_PREFIX TAG" >&2
  echo "HOST is in lower case, with no port or path. The images are IMAGE_PREFIX/gateway:TAG etc." >&2
  exit 2
fi
host=${BASH_REMATCH[1]}

site=$(mktemp -d)
trap 'rm -rf "$site"' EXIT
cp -R "$(dirname "$0")"/{base,production} "$site"
cat >"$site/kustomization.yaml" <<YAML
namespace: gridworks
resources: [production]
images:
$(for program in gateway grid game payments; do
  echo "  - { name: gridworks/$program, newName: '$2/$program', newTag: '$3' }"
done)
configMapGenerator:
  - { name: gridworks, behavior: merge, literals: ['GRIDWORKS_PUBLIC_URL=https://$host'] }
patches:
  - target: { kind: Ingress }
    patch: |
      - { op: replace, path: /spec/rules/0/host, value: '$host' }
      - { op: replace, path: /spec/tls/0/hosts/0, value: '$host' }
YAML
kubectl kustomize "$site"
