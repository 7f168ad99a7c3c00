#!/bin/sh
# sharpen_test.sh SHARPEN: enlarges a picture, and shrinks the result. The program checks each against the CPU.
set -eu
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

"$1" --draw "$folder/drawn.png"
"$1" "$folder/drawn.png" "$folder/large.png" 333
"$1" "$folder/large.png" "$folder/small.png" 100
