/* cl_khr_extended_bit_ops, on scalars. A field that passes the end of its type gives what the implementation likes. */
#pragma once
#include "integer.hpp"

template <class T> __device__ inline T bit_reverse(T x) {
  if constexpr (sizeof(T) == 8) return ::__brevll(x);
  else return ::__brev(x) >> (32 - width_of<T>);
}

template <class T> __device__ inline unsigned_like<T> low_bits(uint count) {
  return count ? highest<unsigned_like<T>> >> (width_of<T> - count) : 0;
}

template <class T> __device__ inline T bitfield_insert(T base, T field, uint offset, uint count) {
  if (!count) return base;
  return T((base & ~(low_bits<T>(count) << offset)) | (field & low_bits<T>(count)) << offset);
}

template <class T> __device__ inline unsigned_like<T> bitfield_extract_unsigned(T base, uint offset, uint count) {
  return count ? unsigned_like<T>(base) >> offset & low_bits<T>(count) : 0;
}

template <class T> __device__ inline signed_like<T> bitfield_extract_signed(T base, uint offset, uint count) {
  if (!count) return 0;
  return signed_like<T>(unsigned_like<T>(base) << (width_of<T> - offset - count)) >> (width_of<T> - count);
}
