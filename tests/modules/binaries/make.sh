#!/bin/sh
# Makes the binaries of this folder, with the tools of CUDA 13 on the path.
set -e
cd "$(dirname "$0")"
ptxas -arch=sm_90 sample.ptx -o sample.cubin
images="-64 --image3=kind=elf,sm=90,file=sample.cubin --image3=kind=ptx,sm=50,file=sample.ptx"
fatbinary --create=plain.fatbin $images --compress=false
fatbinary --create=lz4.fatbin $images --compress-all --compress-mode=speed
fatbinary --create=zstd.fatbin $images --compress-all
