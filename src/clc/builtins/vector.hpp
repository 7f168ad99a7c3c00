/* Vectors: literals, swizzles, operators, and the vector forms of scalar functions. */

#define FOR_EACH_LANE(index, count) _Pragma("unroll") for (int index = 0; index < (count); index++)

template <class T, int N> __device__ constexpr vec<T, N> splat(T value) {
  vec<T, N> result = {};
  FOR_EACH_LANE(i, N) result.lane[i] = value;
  return result;
}

template <class T> __device__ constexpr T *append_lanes(T *next, T scalar) {
  *next = scalar;
  return next + 1;
}
template <class T, int N> __device__ constexpr T *append_lanes(T *next, vec<T, N> part) {
  FOR_EACH_LANE(i, N) next[i] = part.lane[i];
  return next + N;
}

/* A literal with vectors among its parts. Braces make the parts run from left to right. */
template <class T, int N> struct joined {
  vec<T, N> vector = {};
  template <class... Parts> __device__ constexpr joined(Parts... parts) {
    T *next = vector.lane;
    ((next = append_lanes<T>(next, parts)), ...);
  }
};

template <int... Lanes, class T, int N> __device__ constexpr vec<T, sizeof...(Lanes)> swizzle(vec<T, N> from) {
  return {{from.lane[Lanes]...}};
}

/* Assigns to a private vector. Copied whole, it would stay a struct in NVVM's eyes, and loops would unroll less. */
template <int... Lanes, class T, int N> __device__ inline vec<T, N> set_lanes(vec<T, N> from, vec<T, N> &to) {
  ((to.lane[Lanes] = from.lane[Lanes]), ...);
  return from;
}

/* Where a comparison holds, every bit of the lane is set. */
template <class T, int N> using mask = vec<signed_like<T>, N>;

#define UNARY_OPERATOR(symbol, Result, expression)                                           \
  template <class T, int N> __device__ constexpr Result<T, N> operator symbol(vec<T, N> v) { \
    Result<T, N> result = {};                                                                \
    FOR_EACH_LANE(i, N) {                                                                    \
      T x = v.lane[i];                                                                       \
      result.lane[i] = expression;                                                           \
    }                                                                                        \
    return result;                                                                           \
  }
UNARY_OPERATOR(-, vec, -x)
UNARY_OPERATOR(~, vec, ~x)
UNARY_OPERATOR(!, mask, -(x == 0))

#define BINARY_OPERATOR(symbol, Result, expression)                                                       \
  template <class T, int N> __device__ constexpr Result<T, N> operator symbol(vec<T, N> a, vec<T, N> b) { \
    Result<T, N> result = {};                                                                             \
    FOR_EACH_LANE(i, N) {                                                                                 \
      T x = a.lane[i], y = b.lane[i];                                                                     \
      result.lane[i] = expression;                                                                        \
    }                                                                                                     \
    return result;                                                                                        \
  }
BINARY_OPERATOR(+, vec, x + y)
BINARY_OPERATOR(-, vec, x - y)
BINARY_OPERATOR(*, vec, 1u * x * y) /* two ushorts would overflow an int */
BINARY_OPERATOR(/, vec, x / y)
BINARY_OPERATOR(%, vec, x % y)
BINARY_OPERATOR(&, vec, x &y)
BINARY_OPERATOR(|, vec, x | y)
BINARY_OPERATOR(^, vec, x ^ y)
BINARY_OPERATOR(<<, vec, unsigned_like<T>(x) << (y & (8 * sizeof(T) - 1)))
BINARY_OPERATOR(>>, vec, x >> (y & (8 * sizeof(T) - 1)))
BINARY_OPERATOR(==, mask, -(x == y))
BINARY_OPERATOR(!=, mask, -(x != y))
BINARY_OPERATOR(<, mask, -(x < y))
BINARY_OPERATOR(>, mask, -(x > y))
BINARY_OPERATOR(<=, mask, -(x <= y))
BINARY_OPERATOR(>=, mask, -(x >= y))
BINARY_OPERATOR(&&, mask, -(x != 0 && y != 0))
BINARY_OPERATOR(||, mask, -(x != 0 || y != 0))

/* A C cast between two types of number. fp16.hpp adds those to and from half. */
template <class To, class From> struct caster {
  __device__ static constexpr To cast(From x) { return To(x); }
};
template <class To, class From> __device__ constexpr To number_cast(From x) { return caster<To, From>::cast(x); }

template <class To, class From, int N> __device__ constexpr vec<To, N> cast_lanes(vec<From, N> from) {
  vec<To, N> result = {};
  FOR_EACH_LANE(i, N) result.lane[i] = number_cast<To>(from.lane[i]);
  return result;
}

/* `condition ? yes : no` on vectors goes by each lane's top bit. */
template <class C, class T, int N>
__device__ constexpr vec<T, N> choose(vec<C, N> condition, vec<T, N> yes, vec<T, N> no) {
  FOR_EACH_LANE(i, N) no.lane[i] = signed_like<C>(condition.lane[i]) < 0 ? yes.lane[i] : no.lane[i];
  return no;
}

template <class T> __device__ constexpr T lane_of(T scalar, int) { return scalar; }
template <class T, int N> __device__ constexpr T lane_of(vec<T, N> vector, int i) { return vector.lane[i]; }
template <class T, int N> __device__ constexpr T *lane_of(vec<T, N> *vector, int i) { return &vector->lane[i]; }

/* Defines name_by_lane<Result>(vectors...) from the scalar function `name`. The translator writes one of these lines
 * for each such function that a program calls on vectors. */
#define BY_LANE(name)                                                                                     \
  template <class Result, class... Vectors> __device__ inline Result name##_by_lane(Vectors... vectors) { \
    Result result = {};                                                                                   \
    FOR_EACH_LANE(i, Result::lanes) result.lane[i] = name(lane_of(vectors, i)...);                        \
    return result;                                                                                        \
  }
