#!/bin/bash
# Checks the format and lints of all C and Python that isn't generated, the includes' direction, and the docs.
# Usage: scripts/lint.sh BUILD_FOLDER
set -euo pipefail
cd "$(dirname "$0")/.."
build=${1:?usage: $0 BUILD_FOLDER}

# The programs of past releases may not be edited, whatever a newer tool thinks of them.
sources() {
  git ls-files --cached --others --exclude-standard -- "$@" ':!*/generated/*' ':!tests/*/cases/*' ':!tests/compat/*/*'
}

# clang-tidy needs a file's flags, so it sees those that this machine can build.
built() { while read -r file; do if grep -qF "/$file\"" "$build/compile_commands.json"; then echo "$file"; fi; done; }

status=0
check() {
  echo "== $1"
  xargs --no-run-if-empty -d '\n' "${@:2}" || status=1
}

check clang-format clang-format --dry-run --Werror < <(sources '*.c' '*.h' '*.cpp')
check ruff ruff check --quiet < <(sources '*.py')
check 'ruff format' ruff format --check --quiet < <(sources '*.py')
check mypy mypy --strict < <(sources '*.py')
check links python3 scripts/check_links.py < <(sources '*.md')
echo '== includes and docs/api.md'
python3 scripts/check_includes.py || status=1
python3 -B scripts/generate_api_docs.py --check || status=1
check clang-tidy -n 1 -P "$(nproc)" clang-tidy -p "$build" --quiet --extra-arg=-fno-caret-diagnostics \
  < <(sources '*.c' | built)
exit $status
