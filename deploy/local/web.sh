#!/usr/bin/env bash
# Builds the web client into build/web, unless nothing that it is made from has changed.
set -euo pipefail
cd "$(dirname "$0")/../.."

stamp=build/web.stamp
if [[ -f $stamp && -f build/web/index.html ]]; then
  changed=$(find clients/web proto package.json package-lock.json tsconfig.json \
    services/payments/rules/currencies.json \
    -path clients/web/src/gen -prune -o -newer "$stamp" -print -quit)
  [[ -n $changed ]] || exit 0
fi

deploy/local/node.sh
PATH="$PWD/build/node/bin:$PATH" npm run --no-update-notifier build
touch "$stamp"
