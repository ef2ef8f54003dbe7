#!/usr/bin/env bash
# Usage: tools.sh PROGRAM...
# Makes sure of programs that Debian does not package. Those not on PATH are installed from
# conda-forge into build/tools, where micromamba is at hand; otherwise they are reported.
set -euo pipefail
cd "$(dirname "$0")/../.."

missing=()
packages=()
for program in "$@"; do
  ! PATH="$PATH:build/tools/bin" command -v "$program" >/dev/null || continue
  missing+=("$program")
  case $program in
    kubectl) packages+=(kubernetes-client) ;;
    kube-apiserver) packages+=(kubernetes-server) ;;
    *) packages+=("$program") ;;
  esac
done
((${#missing[@]} > 0)) || exit 0

if ! command -v micromamba >/dev/null; then
  echo "Not on PATH: ${missing[*]}. Install them, or install micromamba, which fetches them." >&2
  exit 1
fi

echo "==> Installing ${packages[*]} into build/tools"
if [[ -d build/tools/conda-meta ]]; then verb=install; else verb=create; fi
micromamba "$verb" --yes --quiet --prefix "$PWD/build/tools" --channel conda-forge "${packages[@]}"
