#include "os/library_files.h"

/* Never plain libcuda.so, which is often the toolkit's stub. */
const struct library_file cuda_driver_file = {{"libcuda.so.1"}, "install the NVIDIA driver"};
const struct library_file opencl_loader_file = {{"libOpenCL.so.1", "libOpenCL.so"},
                                                "install an OpenCL loader and a driver (on Debian and Ubuntu, "
                                                "ocl-icd-libopencl1, and pocl-opencl-icd for the CPU)"};
const struct library_file lz4_file = {{"liblz4.so.1"}, "install the package liblz4-1"};
const struct library_file zstd_file = {{"libzstd.so.1"}, "install the package libzstd1"};

const struct opencl_drivers opencl_drivers = {"/etc/OpenCL/vendors", "pocl-opencl-icd"};

const struct nvrtc_file nvrtc_files[] = {{13, "libnvrtc.so.13"}, {12, "libnvrtc.so.12"}, {11, "libnvrtc.so.11.2"}};
const char nvrtc_builtins_format[] = "libnvrtc-builtins.so.%d.%d";

#define PIP_FOLDERS "nvidia/cu*/lib" /* cu13 or cuda_nvrtc */
#define PYTHON_FOLDERS "lib/python3*/*-packages/" PIP_FOLDERS

const struct library_place nvrtc_places[] = {
    {"CUDA_HOME", NULL, "lib*"},
    {"CUDA_PATH", NULL, "lib*"},
    {"VIRTUAL_ENV", NULL, PYTHON_FOLDERS},
    {"CONDA_PREFIX", NULL, "lib"},
    {"CONDA_PREFIX", NULL, PYTHON_FOLDERS},
    {"PYTHONPATH", NULL, PIP_FOLDERS},
    {NULL, "/usr/local/cuda:/opt/cuda", "lib64"},
    {NULL, "/usr/local", "cuda-*/lib64"},
    {"HOME", NULL, ".local/" PYTHON_FOLDERS},
    {NULL, "/usr/local", PYTHON_FOLDERS},
    {0},
};
