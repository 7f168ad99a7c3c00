/* The sizes, offsets, types and constants that are baked into programs built for 1.0. Compiling this file is the test.
 */
#include <kiln/kiln.h>

#define NEVER_GROWS(type, bytes) _Static_assert(sizeof(type) == (bytes), #type " has changed its size")
#define MAY_GROW(type, bytes) _Static_assert(sizeof(type) >= (bytes), #type " has shrunk")
#define FIELD(type, name, offset, its_type)                                                 \
  _Static_assert(offsetof(type, name) == (offset) &&                                        \
                     __builtin_types_compatible_p(__typeof__(((type *)0)->name), its_type), \
                 #type "." #name " has changed")
#define VALUE(name, value) _Static_assert((name) == (value), #name " has changed its value")

MAY_GROW(kiln_buffer_desc, 32);
FIELD(kiln_buffer_desc, struct_size, 0, size_t);
FIELD(kiln_buffer_desc, bytes, 8, uint64_t);
FIELD(kiln_buffer_desc, type, 16, uint32_t);
FIELD(kiln_buffer_desc, memory, 20, uint32_t);
FIELD(kiln_buffer_desc, label, 24, const char *);

MAY_GROW(kiln_buffer_info, 32);
FIELD(kiln_buffer_info, struct_size, 0, size_t);
FIELD(kiln_buffer_info, bytes, 8, uint64_t);
FIELD(kiln_buffer_info, type, 16, uint32_t);
FIELD(kiln_buffer_info, memory, 20, uint32_t);
FIELD(kiln_buffer_info, label, 24, const char *);

MAY_GROW(kiln_bundle, 32);
FIELD(kiln_bundle, struct_size, 0, size_t);
FIELD(kiln_bundle, data, 8, const void *);
FIELD(kiln_bundle, bytes, 16, size_t);
FIELD(kiln_bundle, log, 24, const char *);

MAY_GROW(kiln_cache_info, 48);
FIELD(kiln_cache_info, struct_size, 0, size_t);
FIELD(kiln_cache_info, folder, 8, const char *);
FIELD(kiln_cache_info, problem, 16, const char *);
FIELD(kiln_cache_info, entries, 24, uint64_t);
FIELD(kiln_cache_info, bytes, 32, uint64_t);
FIELD(kiln_cache_info, limit_bytes, 40, uint64_t);

MAY_GROW(kiln_context_desc, 40);
FIELD(kiln_context_desc, struct_size, 0, size_t);
FIELD(kiln_context_desc, device, 8, const char *);
FIELD(kiln_context_desc, cache_folder, 16, const char *);
FIELD(kiln_context_desc, pool_limit_bytes, 24, uint64_t);
FIELD(kiln_context_desc, wait, 32, uint32_t);
FIELD(kiln_context_desc, transfer_threads, 36, int32_t);

MAY_GROW(kiln_pool_info, 48);
FIELD(kiln_pool_info, struct_size, 0, size_t);
FIELD(kiln_pool_info, used_bytes, 8, uint64_t);
FIELD(kiln_pool_info, idle_bytes, 16, uint64_t);
FIELD(kiln_pool_info, peak_used_bytes, 24, uint64_t);
FIELD(kiln_pool_info, limit_bytes, 32, uint64_t);
FIELD(kiln_pool_info, driver_allocations, 40, uint64_t);

MAY_GROW(kiln_backend, 48);
FIELD(kiln_backend, struct_size, 0, size_t);
FIELD(kiln_backend, name, 8, const char *);
FIELD(kiln_backend, library, 16, const char *);
FIELD(kiln_backend, problem, 24, const char *);
FIELD(kiln_backend, compiler, 32, const char *);
FIELD(kiln_backend, compiler_problem, 40, const char *);

MAY_GROW(kiln_platform, 56);
FIELD(kiln_platform, struct_size, 0, size_t);
FIELD(kiln_platform, backend, 8, const char *);
FIELD(kiln_platform, name, 16, const char *);
FIELD(kiln_platform, vendor, 24, const char *);
FIELD(kiln_platform, version, 32, const char *);
FIELD(kiln_platform, profile, 40, const char *);
FIELD(kiln_platform, extensions, 48, const char *const *);

MAY_GROW(kiln_device, 120);
FIELD(kiln_device, struct_size, 0, size_t);
FIELD(kiln_device, platform, 8, const kiln_platform *);
FIELD(kiln_device, id, 16, const char *);
FIELD(kiln_device, kind, 24, const char *);
FIELD(kiln_device, name, 32, const char *);
FIELD(kiln_device, extensions, 40, const char *const *);
FIELD(kiln_device, uuid, 48, uint8_t[16]);
FIELD(kiln_device, features, 64, uint64_t);
FIELD(kiln_device, memory_bytes, 72, uint64_t);
FIELD(kiln_device, max_buffer_bytes, 80, uint64_t);
FIELD(kiln_device, max_shared_bytes, 88, uint64_t);
FIELD(kiln_device, compute_units, 96, uint32_t);
FIELD(kiln_device, max_block_threads, 100, uint32_t);
FIELD(kiln_device, warp_size, 104, uint32_t);
FIELD(kiln_device, offset_alignment, 108, uint32_t);
FIELD(kiln_device, major, 112, uint32_t);
FIELD(kiln_device, minor, 116, uint32_t);

MAY_GROW(kiln_kernel_info, 88);
FIELD(kiln_kernel_info, struct_size, 0, size_t);
FIELD(kiln_kernel_info, name, 8, const char *);
FIELD(kiln_kernel_info, symbol, 16, const char *);
FIELD(kiln_kernel_info, parameters, 24, const kiln_parameter *const *);
FIELD(kiln_kernel_info, parameter_count, 32, size_t);
FIELD(kiln_kernel_info, static_shared_bytes, 40, uint64_t);
FIELD(kiln_kernel_info, max_dynamic_shared_bytes, 48, uint64_t);
FIELD(kiln_kernel_info, private_bytes, 56, uint64_t);
FIELD(kiln_kernel_info, registers, 64, uint32_t);
FIELD(kiln_kernel_info, max_block_threads, 68, uint32_t);
FIELD(kiln_kernel_info, block_multiple, 72, uint32_t);
FIELD(kiln_kernel_info, required_block, 76, uint32_t[3]);

MAY_GROW(kiln_occupancy, 24);
FIELD(kiln_occupancy, struct_size, 0, size_t);
FIELD(kiln_occupancy, block_threads, 8, uint32_t);
FIELD(kiln_occupancy, blocks_per_unit, 12, uint32_t);
FIELD(kiln_occupancy, fraction, 16, double);

NEVER_GROWS(kiln_grid, 48);
FIELD(kiln_grid, dimensions, 0, uint32_t);
FIELD(kiln_grid, flags, 4, uint32_t);
FIELD(kiln_grid, threads, 8, uint64_t[3]);
FIELD(kiln_grid, block, 32, uint32_t[3]);
FIELD(kiln_grid, shared_bytes, 44, uint32_t);

NEVER_GROWS(kiln_arg, 24);
FIELD(kiln_arg, kind, 0, uint32_t);
FIELD(kiln_arg, bytes, 4, uint32_t);
FIELD(kiln_arg, value.u, 8, uint64_t[2]);
FIELD(kiln_arg, value.f, 8, double);

MAY_GROW(kiln_launch_desc, 16);
FIELD(kiln_launch_desc, struct_size, 0, size_t);
FIELD(kiln_launch_desc, flags, 8, uint64_t);

NEVER_GROWS(kiln_header, 16);
FIELD(kiln_header, name, 0, const char *);
FIELD(kiln_header, text, 8, const char *);

MAY_GROW(kiln_module_desc, 64);
FIELD(kiln_module_desc, struct_size, 0, size_t);
FIELD(kiln_module_desc, path, 8, const char *);
FIELD(kiln_module_desc, source, 16, const void *);
FIELD(kiln_module_desc, source_bytes, 24, size_t);
FIELD(kiln_module_desc, options, 32, const char *const *);
FIELD(kiln_module_desc, language, 40, uint32_t);
FIELD(kiln_module_desc, flags, 44, uint32_t);
FIELD(kiln_module_desc, headers, 48, const kiln_header *);
FIELD(kiln_module_desc, kernels, 56, const char *const *);

MAY_GROW(kiln_module_info, 48);
FIELD(kiln_module_info, struct_size, 0, size_t);
FIELD(kiln_module_info, name, 8, const char *);
FIELD(kiln_module_info, log, 16, const char *);
FIELD(kiln_module_info, kernels, 24, const char *const *);
FIELD(kiln_module_info, kernel_count, 32, size_t);
FIELD(kiln_module_info, language, 40, uint32_t);
FIELD(kiln_module_info, from_cache, 44, uint32_t);

MAY_GROW(kiln_parameter, 40);
FIELD(kiln_parameter, struct_size, 0, size_t);
FIELD(kiln_parameter, name, 8, const char *);
FIELD(kiln_parameter, declaration, 16, const char *);
FIELD(kiln_parameter, kind, 24, uint32_t);
FIELD(kiln_parameter, type, 28, uint32_t);
FIELD(kiln_parameter, bytes, 32, uint64_t);

MAY_GROW(kiln_stream_desc, 16);
FIELD(kiln_stream_desc, struct_size, 0, size_t);
FIELD(kiln_stream_desc, priority, 8, int32_t);
FIELD(kiln_stream_desc, flags, 12, uint32_t);

NEVER_GROWS(kiln_layout, 24);
FIELD(kiln_layout, offset, 0, uint64_t);
FIELD(kiln_layout, row_pitch, 8, uint64_t);
FIELD(kiln_layout, slice_pitch, 16, uint64_t);
NEVER_GROWS(kiln_context, 8);
FIELD(kiln_context, id, 0, uint64_t);
NEVER_GROWS(kiln_stream, 8);
FIELD(kiln_stream, id, 0, uint64_t);
NEVER_GROWS(kiln_event, 8);
FIELD(kiln_event, id, 0, uint64_t);
NEVER_GROWS(kiln_buffer, 8);
FIELD(kiln_buffer, id, 0, uint64_t);
NEVER_GROWS(kiln_module, 8);
FIELD(kiln_module, id, 0, uint64_t);
NEVER_GROWS(kiln_kernel, 8);
FIELD(kiln_kernel, id, 0, uint64_t);
NEVER_GROWS(kiln_graph, 8);
FIELD(kiln_graph, id, 0, uint64_t);

NEVER_GROWS(kiln_version, 12);
FIELD(kiln_version, major, 0, uint32_t);
FIELD(kiln_version, minor, 4, uint32_t);
FIELD(kiln_version, patch, 8, uint32_t);

VALUE(KILN_MEMORY_DEVICE, 0);
VALUE(KILN_MEMORY_HOST, 1);
VALUE(KILN_MEMORY_MANAGED, 2);

VALUE(KILN_WAIT_DEFAULT, 0);
VALUE(KILN_WAIT_SPIN, 1);
VALUE(KILN_WAIT_SLEEP, 2);

VALUE(KILN_TRANSFER_THREADS_OFF, -1);

VALUE(KILN_FEATURE_MANAGED_MEMORY, 1);
VALUE(KILN_FEATURE_HOST_BUFFER_ARGUMENTS, 2);
VALUE(KILN_FEATURE_CUDA_SOURCE, 4);
VALUE(KILN_FEATURE_COOPERATIVE_LAUNCH, 8);
VALUE(KILN_FEATURE_STREAM_PRIORITY, 16);
VALUE(KILN_FEATURE_MODULE_GLOBALS, 32);
VALUE(KILN_FEATURE_OCCUPANCY, 64);
VALUE(KILN_FEATURE_CACHE_PREFERENCE, 128);
VALUE(KILN_FEATURE_EARLY_LAUNCH, 256);
VALUE(KILN_FEATURE_LINKING, 512);

VALUE(KILN_PREFER_DEFAULT, 0);
VALUE(KILN_PREFER_SHARED, 1);
VALUE(KILN_PREFER_L1, 2);
VALUE(KILN_PREFER_EQUAL, 3);

VALUE(KILN_GRID_ROUND_UP, 1);

VALUE(KILN_LAUNCH_COOPERATIVE, 1);

VALUE(KILN_LANGUAGE_AUTO, 0);
VALUE(KILN_LANGUAGE_OPENCL_C, 1);
VALUE(KILN_LANGUAGE_CUDA, 2);
VALUE(KILN_LANGUAGE_BINARY, 3);

VALUE(KILN_MODULE_NO_CACHE, 1);
VALUE(KILN_MODULE_VENDOR_SOURCE, 2);

VALUE(KILN_PARAMETER_NUMBER, 0);
VALUE(KILN_PARAMETER_POINTER, 1);
VALUE(KILN_PARAMETER_SHARED, 2);
VALUE(KILN_PARAMETER_BYTES, 3);
VALUE(KILN_PARAMETER_UNKNOWN, 4);

VALUE(KILN_OK, 0);
VALUE(KILN_ERROR_INVALID_ARGUMENT, 1);
VALUE(KILN_ERROR_INVALID_HANDLE, 2);
VALUE(KILN_ERROR_OUT_OF_RANGE, 3);
VALUE(KILN_ERROR_OUT_OF_MEMORY, 4);
VALUE(KILN_ERROR_NO_DEVICE, 5);
VALUE(KILN_ERROR_NOT_FOUND, 6);
VALUE(KILN_ERROR_COMPILE, 7);
VALUE(KILN_ERROR_UNSUPPORTED, 8);
VALUE(KILN_ERROR_DEVICE_LOST, 9);
VALUE(KILN_ERROR_IO, 10);
VALUE(KILN_ERROR_DRIVER, 11);

VALUE(KILN_UNTYPED, 0);
VALUE(KILN_I8, 1);
VALUE(KILN_U8, 2);
VALUE(KILN_I16, 3);
VALUE(KILN_U16, 4);
VALUE(KILN_I32, 5);
VALUE(KILN_U32, 6);
VALUE(KILN_I64, 7);
VALUE(KILN_U64, 8);
VALUE(KILN_F16, 9);
VALUE(KILN_F32, 10);
VALUE(KILN_F64, 11);
