// What the classes share.
#ifndef KILN_CXX_HANDLE_HPP
#define KILN_CXX_HANDLE_HPP

#include <kiln/cxx/error.hpp>

namespace kiln {

// Names the constructors that take over a C handle: `kiln::event done(kiln::adopt, handle)`.
inline constexpr struct adopt_t {
} adopt{};

namespace detail {

// Holds a handle without owning it.
template <class Handle> class reference {
public:
  using handle_type = Handle;

  reference(Handle handle = {}) noexcept : handle_(handle) {}
  operator Handle() const noexcept { return handle_; }
  Handle handle() const noexcept { return handle_; }
  explicit operator bool() const noexcept { return handle_.id != 0; }

protected:
  Handle handle_;
};

// Destroys the handle of a `Reference`. It can be moved, which leaves it empty, but not copied.
template <class Reference, kiln_status (*destroy)(typename Reference::handle_type)> class owner : public Reference {
public:
  using handle_type = typename Reference::handle_type;

  owner() noexcept = default;
  owner(adopt_t, handle_type handle) noexcept : Reference(handle) {}
  owner(owner &&other) noexcept : Reference(other.release()) {}
  owner &operator=(owner &&other) noexcept {
    destroy(std::exchange(this->handle_, other.release()));
    return *this;
  }
  ~owner() { destroy(this->handle_); }

  // Leaves it to the caller to destroy the handle.
  handle_type release() noexcept { return std::exchange(this->handle_, handle_type{}); }
};

// Makes a call whose last parameter receives the result.
template <class Result, class Function, class... Arguments>
Result result_of(Function function, Arguments... arguments) {
  Result result{};
  check(function(arguments..., &result));
  return result;
}

// The same for a struct that starts with its size.
template <class Info, class Function, class... Arguments> Info info_of(Function function, Arguments... arguments) {
  Info info{};
  info.struct_size = sizeof info;
  check(function(arguments..., &info));
  return info;
}

// Users leave the size of an option struct to us.
template <class Desc> const Desc *sized(Desc &desc) noexcept {
  desc.struct_size = sizeof desc;
  return &desc;
}

} // namespace detail

} // namespace kiln

#endif
