#!/bin/bash
# Prepares build-tools/windows for testing the Windows build under Wine. scripts/setup.sh calls this, once it has
# installed Wine and MinGW-w64. Each part is made under another name first, so an interrupted run is taken up again.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=$PWD/build-tools
windows=$tools/windows

# make_part FOLDER FUNCTION: the function fills the folder that it is given.
make_part() {
  [[ ! -d $windows/$1 ]] || return 0
  echo "Making $windows/$1"
  rm -rf "$windows/partial" "$windows/scratch"
  mkdir -p "$windows/partial" "$windows/scratch"
  "$2" "$windows/partial"
  mv "$windows/partial" "$windows/$1"
  rm -rf "$windows/scratch"
}

install_wheels() {
  "$tools/bin/pip" install --quiet --disable-pip-version-check --no-deps --no-compile --platform win_amd64 \
    --only-binary :all: --target "$@"
}

make_nvrtc() { install_wheels "$1" nvidia-cuda-nvrtc==13.0.88; }

# Intel's OpenCL for CPUs. Its licence is proprietary, so it serves only these tests.
make_opencl() {
  install_wheels "$windows/scratch" 'intel-opencl-rt==2026.*' 'tbb==2023.*'
  mv "$windows"/scratch/Library/bin/* "$1"
}

# Debian has no cmocka for MinGW, so this builds the source of the package that the Linux tests use.
make_cmocka() {
  local scratch=$windows/scratch repository suite
  mkdir -p "$scratch/lists/partial"
  [[ $(apt-cache madison libcmocka-dev) ]] || { echo "apt has no list of packages; run apt-get update" >&2; exit 1; }
  read -r repository suite _ < <(apt-cache madison libcmocka-dev | cut -d '|' -f 3)
  echo "deb-src $repository ${suite%/*} ${suite##*/}" >"$scratch/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$scratch/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  (cd "$scratch" && "${apt[@]}" source --download-only cmocka && tar -xf cmocka_*.orig.tar.?z)
  cmake -S "$scratch"/cmocka-*/ -B "$scratch/build" -G Ninja --toolchain "$PWD/cmake/mingw.cmake" --log-level=ERROR \
    -DWITH_EXAMPLES=OFF -DCMAKE_SHARED_LINKER_FLAGS=-static -DCMAKE_INSTALL_PREFIX="$1" \
    -DCMAKE_C_FLAGS='-w -D__USE_MINGW_ANSI_STDIO=1' >/dev/null
  cmake --build "$scratch/build" --target install >/dev/null
}

# A Windows with no desktop, in which a crash ends the program and Intel's OpenCL is the one driver.
make_wine() {
  local -x WINEPREFIX=$1 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml='
  wine wineboot --init 2>/dev/null
  wine reg add 'HKLM\Software\Microsoft\Windows NT\CurrentVersion\AeDebug' /v Debugger /d '' /f >/dev/null
  wine reg add 'HKLM\Software\Khronos\OpenCL\Vendors' /v "Z:${windows//\//\\}\\opencl\\intelocl64.dll" \
    /t REG_DWORD /d 0 /f >/dev/null
  wine reg add 'HKCU\Software\Wine\Drivers' /v Graphics /d null /f >/dev/null
  wineserver --wait
}

make_part nvrtc make_nvrtc
make_part opencl make_opencl
make_part cmocka make_cmocka
make_part wine make_wine
