#!/bin/sh
# heat_test.sh MPIEXEC HEAT: two ranks must draw the very picture that one rank draws.
set -eu
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

# Open MPI 4 and 5: run as root and on few cores too, and stay on this machine.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
# MPI keeps memory past MPI_Finalize.
export ASAN_OPTIONS="${ASAN_OPTIONS:-}:detect_leaks=0"

for ranks in 1 2; do
  "$1" -n $ranks "$2" "$folder/$ranks.ppm"
done
cmp "$folder/1.ppm" "$folder/2.ppm"
