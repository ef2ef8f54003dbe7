#!/usr/bin/env bash
# Usage: configure.sh PRESET [CMAKE_OPTION...]
# Warnings are errors in CI only: a newer compiler's opinions should not stop a user's build. CI
# also compiles each library as one unit, which is quicker from cold and slower after an edit.
set -euo pipefail
cd "$(dirname "$0")/../.."

[[ ${CI:-} != true ]] || set -- "$@" -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DCMAKE_UNITY_BUILD=ON
echo "==> Configuring build/$1"
cmake --log-level=WARNING --preset "$@"
