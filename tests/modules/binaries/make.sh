#!/bin/sh
# Makes the binaries of this folder, with the tools of CUDA 13 on the path.
set -e
cd "$(dirname "$0")"
ptxas -arch=sm_90 sample.ptx -o sample.cubin
images="-64 --image3=kind=elf,sm=90,file=sample.cubin --image3=kind=ptx,sm=50,file=sample.ptx"
fatbinary --create=plain.fatbin $images --compress=false
fatbinary --create=lz4.fatbin $images --compress-all --compress-mode=speed
fatbinary --create=zstd.fatbin $images --compress-all

# nvrtc-12.1.cubin is what NVRTC 12.1 makes of this for sm_90:
#   __device__ int t[3]; __constant__ int c = 3; extern "C" __global__ void k(int *p) { *p = t[*p] + c; printf("a"); }
