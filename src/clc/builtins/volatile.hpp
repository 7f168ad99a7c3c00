/* C++ can't copy a volatile struct, and so no volatile vector either. These copy one in the widest pieces that fit. */
#pragma once

template <class T> using piece_of = typename integers<(alignof(T) < 8 ? alignof(T) : 8)>::without_sign;

template <class T> struct pieces {
  enum : int { count = sizeof(T) / sizeof(piece_of<T>) };
  piece_of<T> piece[count];
};

template <class T> __device__ inline T load_volatile(volatile T &from) {
  pieces<T> copy;
  for (int i = 0; i < copy.count; i++) copy.piece[i] = ((volatile piece_of<T> *)&from)[i];
  return bit_cast<T>(copy);
}

template <class T> __device__ inline T store_volatile(volatile T &to, T value) {
  auto copy = bit_cast<pieces<T>>(value);
  for (int i = 0; i < copy.count; i++) ((volatile piece_of<T> *)&to)[i] = copy.piece[i];
  return value;
}
