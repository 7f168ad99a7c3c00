/* Part of <kiln/image.h>: addressing and filtering on CUDA, by the formulas of OpenCL C 1.2, section 8.2.
 * Translated OpenCL C uses it too. Nothing here is public. No coordinate, however wild, reaches outside the image. */
#ifndef KILN_IMAGE_SAMPLING_H
#define KILN_IMAGE_SAMPLING_H

#include "kiln/image_pixels.h"

namespace kiln_pixels_ {

/* A sampler, in the bits of OpenCL C's CLK_ constants. */
enum : unsigned { normalized = 1, addressing = 14, to_edge = 2, to_border = 4, repeat = 6, mirror = 8, linear = 0x20 };

/* A place along one axis. Off the image, the index is that of the nearest edge. */
struct tap {
  unsigned index;
  bool on_border;
};

/* The two places that a linear filter mixes along one axis. */
struct taps {
  tap place[2];
  float share; /* of the second */

  /* The part of `whole` that falls to one of the places. */
  __device__ float part(int which, float whole) const { return which ? whole * share : ::fmaf(-whole, share, whole); }
};

__device__ inline tap tap_at(int index, unsigned size, unsigned sampler) {
  int below_end = index < int(size - 1) ? index : int(size - 1);
  return {unsigned(below_end > 0 ? below_end : 0), (sampler & addressing) == to_border && unsigned(index) >= size};
}

/* The coordinate in pixels. */
__device__ inline float unnormalized(float s, unsigned size, unsigned sampler) {
  if ((sampler & addressing) == repeat) s = ::__fsub_rn(s, ::floorf(s));
  if ((sampler & addressing) == mirror) s = ::fabsf(::__fsub_rn(s, 2 * ::rintf(0.5f * s)));
  return sampler & normalized ? ::__fmul_rn(s, float(size)) : s;
}

__device__ inline tap wrapped_tap(int index, unsigned size, unsigned sampler) {
  if ((sampler & addressing) == repeat) index += index < 0 ? size : unsigned(index) >= size ? -size : 0;
  return tap_at(index, size, sampler);
}

__device__ inline tap nearest_tap(float s, unsigned size, unsigned sampler) {
  return wrapped_tap(::__float2int_rd(unnormalized(s, size, sampler)), size, sampler);
}

__device__ inline tap layer_tap(float layer, unsigned layers) {
  return tap_at(::__float2int_rn(layer), layers, to_edge);
}

__device__ inline taps linear_taps(float s, unsigned size, unsigned sampler) {
  float u = ::__fsub_rn(unnormalized(s, size, sampler), 0.5f), share = ::__saturatef(u - ::floorf(u));
  int low = ::__float2int_rd(u), high = int(low + 1u); /* where this wraps, its share is 0 */
  return {{wrapped_tap(low, size, sampler), wrapped_tap(high, size, sampler)}, share};
}

/* For an axis that isn't filtered. */
__device__ inline taps only(tap place) { return {{place}, 0}; }

__device__ inline unsigned index_of(const kiln_image_view &image, unsigned x, unsigned y, unsigned z) {
  return (z * image.height + y) * image.width + x;
}

/* The border is 0 in every channel that the format has. */
template <class As, class Format> __device__ inline color with_alpha(Format format, color c) {
  if (!format.has_alpha()) c.at[3] = ::__int_as_float(As::one);
  return c;
}

/* The three accesses to a format, as structs because NVRTC takes a generic lambda for host code. */

template <class As> struct nearest_read {
  unsigned char *pixels;
  unsigned index;
  bool on_border;

  template <class Format> __device__ __forceinline__ color operator()(Format format) const {
    color c = format.load(pixels, index);
    return with_alpha<As>(format, on_border ? color{} : c);
  }
};

template <class As, int Axes> struct linear_read {
  const kiln_image_view &image;
  taps x, y, z;

  template <class Format> __device__ __forceinline__ color operator()(Format format) const {
    color sum = {};
#pragma unroll
    for (int corner = 0; corner < 1 << Axes; corner++) {
      int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
      color c = format.load_raw(image.pixels, index_of(image, x.place[i].index, y.place[j].index, z.place[k].index));
      if (x.place[i].on_border || y.place[j].on_border || z.place[k].on_border) c = {};
      float weight = Format::raw_scale;
      if (Axes > 2) weight = z.part(k, weight);
      if (Axes > 1) weight = y.part(j, weight);
      weight = x.part(i, weight);
#pragma unroll
      for (int channel = 0; channel < 4; channel++)
        sum.at[channel] = ::__fmaf_ieee_rn(weight, c.at[channel], sum.at[channel]);
    }
    return with_alpha<As>(format, sum);
  }
};

struct pixel_write {
  unsigned char *pixels;
  unsigned index;
  color value;

  template <class Format> __device__ __forceinline__ void operator()(Format format) const {
    format.store(pixels, index, value);
  }
};

template <class As> __device__ __forceinline__ color read_nearest(const kiln_image_view &image, tap x, tap y, tap z) {
  bool on_border = x.on_border || y.on_border || z.on_border;
  return As::with_format(image.format,
                         nearest_read<As>{image.pixels, index_of(image, x.index, y.index, z.index), on_border});
}

/* Mixes along the first `Axes` axes. */
template <class As, int Axes>
__device__ __forceinline__ color read_linear(const kiln_image_view &image, taps x, taps y, taps z) {
  return As::with_format(image.format, linear_read<As, Axes>{image, x, y, z});
}

/* A write outside the image is dropped. */
template <class As> __device__ __forceinline__ void write(const kiln_image_view &image, int x, int y, int z, color c) {
  __builtin_assume(image.height > 0 && image.depth > 0);
  if (unsigned(x) < image.width && unsigned(y) < image.height && unsigned(z) < image.depth)
    As::with_format(image.format, pixel_write{image.pixels, index_of(image, x, y, z), c});
  else if (image.stray_write) *(channels<int, 4> *)image.stray_write = {{1, x, y, z}};
}

} // namespace kiln_pixels_

#endif
