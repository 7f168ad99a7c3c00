#!/bin/sh
# sharpen_test.sh [EMULATOR...] SHARPEN: enlarges a picture, and shrinks the result. The program checks each against the CPU.
set -eu
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

"$@" --draw "$folder/drawn.png"
"$@" "$folder/drawn.png" "$folder/large.png" 333
"$@" "$folder/large.png" "$folder/small.png" 100
