// Turns the arguments of a launch into kiln_args.
#ifndef KILN_CXX_ARGUMENTS_HPP
#define KILN_CXX_ARGUMENTS_HPP

#include <kiln/api/launch_macros.h>
#include <kiln/cxx/handle.hpp>

#include <cstddef>
#include <type_traits>

namespace kiln {

// Takes a buffer, an image, a number, an enum, nullptr, a kiln_arg, or a plain struct, which is passed as its bytes and
// must last until the launch returns.
template <class T> kiln_arg arg(const T &value) noexcept {
  kiln_arg made{};
  if constexpr (std::is_same_v<T, kiln_arg>) {
    made = value;
  } else if constexpr (std::is_convertible_v<const T &, kiln_buffer>) {
    made.kind = KILN_ARG_BUFFER_;
    made.value.u[0] = static_cast<kiln_buffer>(value).id;
  } else if constexpr (std::is_convertible_v<const T &, kiln_image>) {
    made = kiln_arg_image(value);
  } else if constexpr (std::is_null_pointer_v<T>) {
    made = kiln_arg_null();
  } else if constexpr (std::is_enum_v<T>) {
    made = arg(static_cast<std::underlying_type_t<T>>(value));
  } else if constexpr (std::is_integral_v<T> && sizeof(T) <= sizeof(uint64_t)) {
    made.kind = std::is_signed_v<T> ? KILN_ARG_INT_ : KILN_ARG_UINT_;
    made.value.u[0] = static_cast<uint64_t>(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    made.kind = KILN_ARG_FLOAT_;
    made.value.f = static_cast<double>(value);
  } else {
    static_assert(!std::is_pointer_v<std::decay_t<T>>, "a kernel can't take a host pointer; pass a kiln::buffer");
    static_assert(std::is_trivially_copyable_v<T>,
                  "a kernel can't take this type; pass a kiln::buffer or a plain struct");
    made = kiln_arg_bytes(&value, sizeof value);
  }
  return made;
}

// Room for `count` items, for a `local` pointer.
template <class T> kiln_arg shared(uint64_t count) noexcept {
  return kiln_arg_shared(count > UINT64_MAX / sizeof(T) ? UINT64_MAX : count * sizeof(T));
}

} // namespace kiln

#endif
