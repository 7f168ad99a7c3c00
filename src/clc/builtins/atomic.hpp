/* Atomics of 32 and 64 bits, in global or local memory. The translator spells atom_add as atomic_add, and so on. */
#pragma once

/* The types that CUDA's atomics are declared for. */
template <class T> struct atomic_types {
  using bits = uint;
  using ordered = T;
};
template <> struct atomic_types<long> {
  using bits = unsigned long long;
  using ordered = long long;
};
template <> struct atomic_types<ulong> {
  using bits = unsigned long long;
  using ordered = unsigned long long;
};

#define ATOMIC(name, cuda_name, kind)                                \
  template <class T> __device__ inline T name(T *address, T value) { \
    using Word = typename atomic_types<T>::kind;                     \
    return ::cuda_name((Word *)address, Word(value));                \
  }
ATOMIC(atomic_add, atomicAdd, bits)
ATOMIC(atomic_and, atomicAnd, bits)
ATOMIC(atomic_or, atomicOr, bits)
ATOMIC(atomic_xor, atomicXor, bits)
ATOMIC(atomic_xchg, atomicExch, bits)
ATOMIC(atomic_min, atomicMin, ordered)
ATOMIC(atomic_max, atomicMax, ordered)

template <class T> __device__ inline T atomic_sub(T *address, T value) {
  return atomic_add(address, T(-unsigned_like<T>(value)));
}
template <class T> __device__ inline T atomic_inc(T *address) { return atomic_add(address, T(1)); }
template <class T> __device__ inline T atomic_dec(T *address) { return atomic_add(address, T(-1)); }

template <class T> __device__ inline T atomic_cmpxchg(T *address, T expected, T value) {
  using Word = typename atomic_types<T>::bits;
  return ::atomicCAS((Word *)address, Word(expected), Word(value));
}

__device__ inline float atomic_xchg(float *address, float value) { return ::atomicExch(address, value); }

/* For <kiln/kernel.h>. */
__device__ inline float __kiln_atomic_add_float(float *address, float value) { return ::atomicAdd(address, value); }
