#!/bin/bash
# Runs the named benchmarks, or all of them, against the built programs. `./dev bench` calls it.
set -euo pipefail

# Every simulated browser is a descriptor, in the load generator and in the baselines.
ulimit -n "$(ulimit -Hn)"
exec node "$(dirname "$0")/main.ts" "$@"
