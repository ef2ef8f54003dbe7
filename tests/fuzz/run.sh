#!/usr/bin/env bash
# Usage: run.sh [SECONDS]. Builds the fuzz targets and runs each for that long (default 600), all
# at once. Corpora, logs and the inputs that fail are kept in build/fuzz/runs.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-600}

cmake --preset fuzz >/dev/null
cmake --build --preset fuzz

declare -A pids
for seed in tests/fuzz/seeds/*; do
  name=${seed##*/}
  run=build/fuzz/runs/$name
  mkdir -p "$run/corpus"
  cp "$seed" "$run/corpus/seed"
  "build/fuzz/bin/fuzz_$name" -max_total_time="$seconds" -close_fd_mask=2 \
    -artifact_prefix="$run/" "$run/corpus" 2>"$run/log" &
  pids[$name]=$!
done

status=0
for name in "${!pids[@]}"; do
  if wait "${pids[$name]}"; then
    echo "$name: $(grep '^Done' "build/fuzz/runs/$name/log")"
  else
    echo "$name: FAILED; see build/fuzz/runs/$name/log"
    status=1
  fi
done
exit $status
