#!/usr/bin/env bash
# Usage: lint.sh [--changed [BASE] | --format]
# Runs every linter, also after one has failed. The quick ones go first.
set -euo pipefail
cd "$(dirname "$0")/../.."

mode=${1:-}
base=${2:-HEAD}
[[ $mode != --changed ]] || git rev-parse --verify "$base^{commit}" >/dev/null

# select_files PATHSPEC...: sets `files` to the files in scope, new ones included.
select_files() {
  local file
  files=()
  while IFS= read -r -d '' file; do
    [[ ! -f $file ]] || files+=("$file")
  done < <(
    git ls-files -z --others --exclude-standard -- "$@"
    if [[ $mode == --changed ]]; then
      git diff -z --name-only "$base" -- "$@"
    else
      git ls-files -z -- "$@"
    fi
  )
}

failed=()
# check NAME COMMAND...: runs the command unless no file is selected.
check() {
  ((${#files[@]} > 0)) || return 0
  local start=$SECONDS
  echo "==> $1"
  "${@:2}" || failed+=("$1")
  echo "==> $1 took $((SECONDS - start)) s"
}

# On top of .clang-tidy's, and too slow for every file. Those left out object to any two neighbouring
# parameters of one type, to std::optional's value(), which is checked, to an enum of four bytes, and
# to the sources that a unity build includes.
thorough_checks='bugprone-*,performance-*,-bugprone-easily-swappable-parameters'
thorough_checks+=',-bugprone-unchecked-optional-access,-performance-enum-size,-bugprone-suspicious-include'

# Replaces each source with the unit that includes it, if the build is one of whole libraries.
units() {
  local file unity
  mapfile -t unity < <(jq -r '.[].file | select(contains("/Unity/"))' build/release/compile_commands.json)
  while IFS= read -r file; do
    grep -lF "\"$PWD/$file\"" /dev/null "${unity[@]}" || echo "$file"
  done
}

# A header is checked through the sources that include it. Large files start first, so that no
# core is left waiting for one at the end.
tidy() {
  local file checks=''
  [[ $mode != --changed ]] || checks=$thorough_checks
  for file in "${files[@]}"; do
    if [[ $file == *.cc ]]; then
      echo "$file"
    else
      git grep --untracked -lF "#include \"$file\"" -- '*.cc' || true
    fi
  done | units | sort -u | xargs -r -d '\n' ls -S |
    xargs -r -d '\n' -n 1 -P "$(nproc)" clang-tidy-19 -p build/release --quiet --checks="$checks" \
      --warnings-as-errors='*' --extra-arg=-Wno-unknown-warning-option --extra-arg=-fno-caret-diagnostics
}

if [[ $mode == --format ]]; then
  select_files '*.cc' '*.h'
  clang-format-19 -i "${files[@]}"
  exec npm run --silent format
fi

select_files dev .ci/run '*.sh' 'deploy/package/p*'
check shellcheck shellcheck --external-sources "${files[@]}"

select_files '*.cc' '*.h'
check clang-format clang-format-19 --dry-run --Werror "${files[@]}"

# Types cross files, so these tools look at everything once anything of theirs has changed.
select_files ':!*.cc' ':!*.h' ':!*.sh' ':!*.sql' ':!*.cmake' ':!*CMakeLists.txt'
check 'buf, ESLint, Prettier and tsc' npm run --silent lint

select_files '*.cc' '*.h'
check clang-tidy tidy

if ((${#failed[@]} > 0)); then
  printf 'Failed: %s\n' "${failed[@]}" >&2
  exit 1
fi
