#!/bin/bash
# Shows that bundles made on Windows give the same results on Linux, with the translator's cases.
#   bundles.sh make WINDOWS_BUILD FOLDER   makes them under Wine, after `make test-windows`
#   bundles.sh compare BUILD FOLDER        they must equal, byte for byte, what this build makes with that NVRTC's version
#   bundles.sh run BUILD FOLDER            runs them on the devices that KILN_TEST_TARGET picks; BUILD may be a pack's build/
# TARGET is the architecture to compile for; the default is sm_90, whose PTX serves newer cards too.
set -euo pipefail
usage() {
  echo "usage: $0 make|compare|run BUILD_FOLDER BUNDLE_FOLDER" >&2
  exit 2
}
(($# == 3)) || usage
verb=$1 build=$(realpath "$2") folder=$(realpath -m "$3")
targets=("${TARGET:-sm_90}" opencl)
cd "$(dirname "$0")/../.."

case $verb in
  make)
    mkdir -p "$folder"
    command="$build/bin/translate_bundled.exe;save;Z:$folder$(printf ';%s' "${targets[@]}")"
    cmake -DBUILD="$build" -DCOMMAND="$command" -P tests/platform/windows/run.cmake
    ;;
  compare)
    own=$(mktemp -d)
    trap 'rm -r "$own"' EXIT
    "$build/bin/translate_bundled" save "$own" "${targets[@]}"
    if ! diff -r --exclude='*.cu.kiln' "$own" "$folder"; then # CUDA C++ has each system's own long
      echo "The bundles differ. These versions of NVRTC made them:" >&2
      grep -ahro 'Cuda compilation tools, release [0-9., V]*' "$own" "$folder" | sort -u >&2
      exit 1
    fi
    echo "Windows and Linux make the same bundles."
    ;;
  run)
    export LD_LIBRARY_PATH=$build/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    KILN_TEST_BUNDLES=$folder "$build/bin/translate_bundled"
    ;;
  *) usage ;;
esac
