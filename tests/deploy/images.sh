#!/usr/bin/env bash
# Usage: images.sh [BUILDAH_BUILD_OPTION...]
# Builds every image with buildah, on a base made by debootstrap, so that neither an engine nor a
# registry is needed. Then runs the Compose file's services from them.
set -euo pipefail
cd "$(dirname "$0")/../.."

if ((EUID != 0)); then
  echo "debootstrap and buildah's chroot isolation need root: run this as root." >&2
  exit 1
fi
# In namespaces of its own, this leaves no process or mount behind, however it ends.
(($$ == 1)) || exec unshare --pid --fork --kill-child --mount-proc tests/deploy/images.sh "$@"

deploy/local/tools.sh docker-compose
export PATH="$PATH:$PWD/build/tools/bin" BUILDAH_ISOLATION=chroot

# The images stay in build/images, apart from any others on the machine.
store=$PWD/build/images
mkdir -p "$store"
export CONTAINERS_STORAGE_CONF=$store/storage.conf
cat >"$CONTAINERS_STORAGE_CONF" <<TOML
[storage]
driver = "${STORAGE_DRIVER:-overlay}"
graphroot = "$store/storage"
runroot = "$store/run"
[storage.options.overlay]
skip_mount_home = "true"
TOML

trap 'buildah rm --all >/dev/null' EXIT

if ! buildah inspect --type image gridworks-base >/dev/null 2>&1; then
  echo "==> Making the base image"
  rm -rf --one-file-system "$store/base"
  debootstrap --variant=minbase bookworm "$store/base" >"$store/debootstrap.log"
  rm "$store"/base/var/cache/apt/archives/*.deb
  container=$(buildah from scratch)
  buildah add --quiet "$container" "$store/base" /
  buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin "$container"
  buildah commit --quiet --rm "$container" gridworks-base
  rm -rf --one-file-system "$store/base"
fi

for target in $(deploy/images.sh); do
  echo "==> Building gridworks/$target"
  buildah build --layers --pull-never --build-arg BUILD_BASE=gridworks-base \
    --file deploy/Dockerfile --target "$target" --tag "gridworks/$target" "$@" .
done
buildah images

# In a network of their own the services have their usual ports, and reach nothing outside.
npm run --silent generate
unshare --net bash -ec \
  'ip link set lo up; npx vitest run --config tests/deploy/vitest.config.ts images.check'
