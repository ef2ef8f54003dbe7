#!/usr/bin/env bash
# Prints the Dockerfile's targets, of which there is one for each program.
set -euo pipefail
sed -n 's/^FROM runtime AS //p' "$(dirname "$0")/Dockerfile"
