/* Between CUDA's generic pointers and the addresses within a state space that inline PTX takes. */
#pragma once

__device__ inline ulong shared_offset(void *pointer) { return ::__cvta_generic_to_shared(pointer); }
__device__ inline void *shared_pointer(ulong offset) { return ::__cvta_shared_to_generic(offset); }
__device__ inline ulong private_offset(void *pointer) { return ::__cvta_generic_to_local(pointer); }
