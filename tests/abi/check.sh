#!/bin/bash
# Holds libkiln.so to what has been released. Usage: tests/abi/check.sh exports|abi|update LIBRARY
#   exports   it exports just the names in exports.txt
#   abi       it differs from libkiln.abi only by additions; build it with gcc and -g
#   update    after that check, records its additions in both files
set -euo pipefail
usage="usage: $0 exports|abi|update LIBRARY"
library=$(realpath "${2:?$usage}")
cd "$(dirname "$0")"

fail() { echo "$*" >&2; exit 1; }

# Linkers and sanitizers add reserved names of their own.
exports() { nm --dynamic --defined-only --format=just-symbols "$library" | grep -v '^_' | LC_ALL=C sort; }

describe() {
  abidw --suppressions rules.abignore --exported-interfaces-only --type-id-style hash --no-show-locs --short-locs \
    --no-corpus-path --no-comp-dir-path --no-architecture --no-elf-needed --no-parameter-names "$library"
}

check_nothing_is_gone() {
  local gone
  gone=$(LC_ALL=C comm -23 exports.txt <(exports))
  [[ -z $gone ]] || fail "Released names are no longer exported:"$'\n'"$gone"
}

check_abi() {
  current=$(mktemp)
  trap 'rm "$current"' EXIT
  describe >"$current"
  grep -q "<class-decl name='kiln_grid'" "$current" || fail "$library describes no types; build it with -g"
  abidiff --no-added-syms --suppressions rules.abignore libkiln.abi "$current" ||
    fail 'That would break programs built for an earlier release; see docs/compatibility.md'
}

case $1 in
  exports)
    check_nothing_is_gone
    diff exports.txt <(exports) || fail "If those names are to be public for good, run: $0 update LIBRARY"
    ;;
  abi) check_abi ;;
  update)
    check_nothing_is_gone
    check_abi
    cat "$current" >libkiln.abi
    exports >exports.txt
    ;;
  *) echo "$usage" >&2; exit 2 ;;
esac
