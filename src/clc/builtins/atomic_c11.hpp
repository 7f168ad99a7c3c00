/* The atomics of OpenCL C 2.0 and 3.0. Each is a relaxed operation, between the fences that its order asks for. */
#pragma once
#include "atomic.hpp"
#include "sync.hpp"

/* Orders and scopes are nearly always constants, so only the fences that are needed remain. */
template <class Operation>
__device__ __forceinline__ auto in_order(const void *address, uint order, uint scope, Operation operation) {
  uint memory = order != relaxed && ::__isShared(address) ? 0 : global_memory;
  if (order >= release) atomic_work_item_fence(memory, order, scope);
  auto result = operation();
  if (order != relaxed && order != release) atomic_work_item_fence(memory, acquire, scope);
  return result;
}

#if __CUDA_ARCH__ >= 600
#define AT_SCOPE(function, ...) \
  (scope == all_devices_scope ? ::function##_system(__VA_ARGS__) : ::function(__VA_ARGS__))
#else
#define AT_SCOPE(function, ...) ::function(__VA_ARGS__)
#endif

template <class T> __device__ inline void atomic_init(T *address, T value) { *address = value; }

template <class T> __device__ inline T atomic_load_explicit(T *address, uint order, uint scope = device_scope) {
  return in_order(address, order, scope, [=] { return T(*(volatile T *)address); });
}
template <class T> __device__ inline T atomic_load(T *address) { return atomic_load_explicit(address, sequential); }

template <class T>
__device__ inline void atomic_store_explicit(T *address, T value, uint order, uint scope = device_scope) {
  if (order != relaxed) atomic_work_item_fence(::__isShared(address) ? 0 : global_memory, order, scope);
  *(volatile T *)address = value;
}
template <class T> __device__ inline void atomic_store(T *address, T value) {
  atomic_store_explicit(address, value, sequential);
}

#define READ_MODIFY_WRITE(name, cuda_name, Word, operand)                                                              \
  template <class T> __device__ inline T name##_explicit(T *address, T value, uint order, uint scope = device_scope) { \
    return bit_cast<T>(                                                                                                \
        in_order(address, order, scope, [=] { return AT_SCOPE(cuda_name, (Word *)address, Word(operand)); }));         \
  }                                                                                                                    \
  template <class T> __device__ inline T name(T *address, T value) {                                                   \
    return name##_explicit(address, value, sequential);                                                                \
  }
READ_MODIFY_WRITE(atomic_exchange, atomicExch, unsigned_like<T>, bit_cast<unsigned_like<T>>(value))
READ_MODIFY_WRITE(atomic_fetch_add, atomicAdd, unsigned_like<T>, value)
READ_MODIFY_WRITE(atomic_fetch_sub, atomicAdd, unsigned_like<T>, -unsigned_like<T>(value))
READ_MODIFY_WRITE(atomic_fetch_and, atomicAnd, unsigned_like<T>, value)
READ_MODIFY_WRITE(atomic_fetch_or, atomicOr, unsigned_like<T>, value)
READ_MODIFY_WRITE(atomic_fetch_xor, atomicXor, unsigned_like<T>, value)
READ_MODIFY_WRITE(atomic_fetch_min, atomicMin, T, value)
READ_MODIFY_WRITE(atomic_fetch_max, atomicMax, T, value)

/* Compares bits, as C does. It never fails spuriously, so the weak form is the same. */
template <class T>
__device__ inline bool atomic_compare_exchange_strong_explicit(T *address, T *expected, T desired, uint on_success,
                                                               uint on_failure, uint scope = device_scope) {
  using Bits = unsigned_like<T>;
  uint order = on_success == release && on_failure == acquire ? acquire_release
               : on_success > on_failure                      ? on_success
                                                              : on_failure;
  Bits wanted = bit_cast<Bits>(*expected);
  Bits found = in_order(address, order, scope,
                        [=] { return AT_SCOPE(atomicCAS, (Bits *)address, wanted, bit_cast<Bits>(desired)); });
  if (found != wanted) *expected = bit_cast<T>(found);
  return found == wanted;
}
template <class T> __device__ inline bool atomic_compare_exchange_strong(T *address, T *expected, T desired) {
  return atomic_compare_exchange_strong_explicit(address, expected, desired, sequential, sequential);
}
template <class... Arguments> __device__ inline bool atomic_compare_exchange_weak_explicit(Arguments... arguments) {
  return atomic_compare_exchange_strong_explicit(arguments...);
}
template <class T> __device__ inline bool atomic_compare_exchange_weak(T *address, T *expected, T desired) {
  return atomic_compare_exchange_strong(address, expected, desired);
}

__device__ inline bool atomic_flag_test_and_set_explicit(int *flag, uint order, uint scope = device_scope) {
  return atomic_exchange_explicit(flag, 1, order, scope);
}
__device__ inline bool atomic_flag_test_and_set(int *flag) { return atomic_exchange(flag, 1); }
__device__ inline void atomic_flag_clear_explicit(int *flag, uint order, uint scope = device_scope) {
  atomic_store_explicit(flag, 0, order, scope);
}
__device__ inline void atomic_flag_clear(int *flag) { atomic_store(flag, 0); }
