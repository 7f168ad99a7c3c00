/* Atomics of 32 and 64 bits, in global or local memory. The translator spells atom_add as atomic_add, and so on. */
#pragma once

/* `Word` is the type that CUDA's function is declared for. */
#define ATOMIC(name, cuda_name, Word) \
  template <class T> __device__ inline T name(T *address, T value) { return ::cuda_name((Word *)address, Word(value)); }
ATOMIC(atomic_add, atomicAdd, unsigned_like<T>)
ATOMIC(atomic_and, atomicAnd, unsigned_like<T>)
ATOMIC(atomic_or, atomicOr, unsigned_like<T>)
ATOMIC(atomic_xor, atomicXor, unsigned_like<T>)
ATOMIC(atomic_xchg, atomicExch, unsigned_like<T>)
ATOMIC(atomic_min, atomicMin, T)
ATOMIC(atomic_max, atomicMax, T)

template <class T> __device__ inline T atomic_sub(T *address, T value) {
  return atomic_add(address, T(-unsigned_like<T>(value)));
}
template <class T> __device__ inline T atomic_inc(T *address) { return atomic_add(address, T(1)); }
template <class T> __device__ inline T atomic_dec(T *address) { return atomic_add(address, T(-1)); }

template <class T> __device__ inline T atomic_cmpxchg(T *address, T expected, T value) {
  using Word = unsigned_like<T>;
  return ::atomicCAS((Word *)address, Word(expected), Word(value));
}

__device__ inline float atomic_xchg(float *address, float value) { return ::atomicExch(address, value); }

/* For <kiln/kernel.h>. */
__device__ inline float __kiln_atomic_add_float(float *address, float value) { return ::atomicAdd(address, value); }
