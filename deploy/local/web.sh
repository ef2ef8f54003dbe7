#!/usr/bin/env bash
# Builds the web client into build/web, unless nothing that it is made from has changed.
set -euo pipefail
cd "$(dirname "$0")/../.."

stamp=build/web.sha256
inputs=$(find clients/web proto package.json package-lock.json tsconfig.json \
  services/payments/rules/currencies.json -path clients/web/src/gen -prune -o -type f -print0 |
  LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum)
[[ ! -f build/web/index.html || ! -f $stamp || $(<"$stamp") != "$inputs" ]] || exit 0

deploy/local/node.sh
PATH="$PWD/build/node/bin:$PATH" npm run --no-update-notifier build
echo "$inputs" >"$stamp"
