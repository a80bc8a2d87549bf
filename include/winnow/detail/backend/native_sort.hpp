// The vendor's stable radix sort, where a back end has one.
#pragma once

#include <winnow/detail/backend/backend.hpp>

namespace winnow::detail {

/// Two arrays of equal length.
template <class Key, class Value>
struct Pairs {
  Key* keys;
  Value* values;
};

template <class Exec>
inline constexpr bool has_native_sort = false;

/// Enqueues a stable sort by the low `key_bits` bits, which overwrites both `pairs` and `spare`.
/// Returns the one that holds the result. Compiled once, in the library.
template <class Exec, class Key, class Value>
Pairs<Key, Value> native_sort(const Exec& exec, Pairs<Key, Value> pairs, Pairs<Key, Value> spare,
                              index_t count, int key_bits);

#if defined(WINNOW_NATIVE_CUDA)
template <>
inline constexpr bool has_native_sort<Kokkos::Cuda> = true;
#endif

}  // namespace winnow::detail
