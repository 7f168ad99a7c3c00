// Reduce, scan, select and sort, over the whole of a buffer. For a part of one, pass a view.
#ifndef KILN_CXX_ALGORITHMS_HPP
#define KILN_CXX_ALGORITHMS_HPP

#include <kiln/cxx/buffer.hpp>

namespace kiln {

template <class To, class From>
void reduce(kiln_stream stream, const buffer<To> &to, const buffer<From> &from, kiln_fold_desc desc = {}) {
  check(kiln_reduce(stream, to, from, from.size(), detail::sized(desc)));
}

template <class To, class From>
void scan(kiln_stream stream, const buffer<To> &to, const buffer<From> &from, kiln_fold_desc desc = {}) {
  check(kiln_scan(stream, to, from, from.size(), detail::sized(desc)));
}

template <class To, class Count, class From>
void select(kiln_stream stream, const buffer<To> &to, const buffer<Count> &kept, const buffer<From> &from,
            kiln_select_desc desc = {}) {
  check(kiln_select(stream, to, kept, from, from.size(), detail::sized(desc)));
}

template <class Key> void sort(kiln_stream stream, const buffer<Key> &keys, kiln_sort_desc desc = {}) {
  check(kiln_sort(stream, keys, keys.size(), detail::sized(desc)));
}

} // namespace kiln

#endif
