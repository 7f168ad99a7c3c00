#include "os/library_files.h"

const struct library_file cuda_driver_file = {{"nvcuda.dll"}, "install the NVIDIA driver"};
const struct library_file opencl_loader_file = {{"OpenCL.dll"}, "install the graphics card's driver, which brings it"};
const struct library_file lz4_file = {{"liblz4.dll", "lz4.dll"}, "put LZ4's DLL beside the program"};
const struct library_file zstd_file = {{"libzstd.dll", "zstd.dll"}, "put Zstandard's DLL beside the program"};

const struct opencl_drivers opencl_drivers = {"the registry", "Intel's CPU Runtime for OpenCL"};

const struct nvrtc_file nvrtc_files[] = {
    {13, "nvrtc64_130_0.dll"}, {12, "nvrtc64_120_0.dll"}, {11, "nvrtc64_112_0.dll"}};
const char nvrtc_builtins_format[] = "nvrtc-builtins64_%d%d.dll";

/* Up to CUDA 12 the DLLs are in bin. From 13 on they are one folder further down, in x64 or x86_64. */
/* clang-format off */
#define BIN_FOLDERS(variable, parent) {variable, NULL, parent "bin/x*"}, {variable, NULL, parent "bin"}
/* clang-format on */
#define PIP_FOLDERS "nvidia/cu*/" /* cu13 or cuda_nvrtc */
#define PYTHON_FOLDERS "Lib/site-packages/" PIP_FOLDERS

const struct library_place nvrtc_places[] = {
    BIN_FOLDERS("CUDA_HOME", ""),
    BIN_FOLDERS("CUDA_PATH", ""),
    BIN_FOLDERS("VIRTUAL_ENV", PYTHON_FOLDERS),
    BIN_FOLDERS("CONDA_PREFIX", "Library/"),
    BIN_FOLDERS("CONDA_PREFIX", ""),
    BIN_FOLDERS("CONDA_PREFIX", PYTHON_FOLDERS),
    BIN_FOLDERS("PYTHONPATH", PIP_FOLDERS),
    BIN_FOLDERS("ProgramFiles", "NVIDIA GPU Computing Toolkit/CUDA/v*/"),
    BIN_FOLDERS("APPDATA", "Python/Python3*/site-packages/" PIP_FOLDERS),
    BIN_FOLDERS("LOCALAPPDATA", "Programs/Python/Python3*/" PYTHON_FOLDERS),
    BIN_FOLDERS("LOCALAPPDATA", "Python/pythoncore-3*/" PYTHON_FOLDERS),
    BIN_FOLDERS("ProgramFiles", "Python3*/" PYTHON_FOLDERS),
    {0},
};
