// An item as selection sees it: its key and its index.
#pragma once

#include <winnow/detail/base/numbers.hpp>

namespace winnow::detail {

/// No two items are equal candidates, so "the k best" has one answer on every back end.
template <class Key>
struct Candidate {
  Key key;
  index_t index;

  /// Worse than every item.
  KOKKOS_FORCEINLINE_FUNCTION static Candidate none() { return {highest<Key>, highest<index_t>}; }

  KOKKOS_FORCEINLINE_FUNCTION bool exists() const { return index != highest<index_t>; }

  KOKKOS_FORCEINLINE_FUNCTION bool beats(const Candidate& other) const {
    return key == other.key ? index < other.index : key < other.key;
  }
};

/// A candidate from a list of at most 2^31 items, as it lies in a buffer.
template <class Key>
struct alignas(2 * sizeof(Key)) ListEntry {
  std::uint32_t index;
  Key key;

  KOKKOS_FORCEINLINE_FUNCTION static ListEntry none() {
    return {highest<std::uint32_t>, highest<Key>};
  }

  KOKKOS_FORCEINLINE_FUNCTION bool beats(const ListEntry& other) const {
    if constexpr (sizeof(Key) == sizeof(index)) {
      return (std::uint64_t{key} << word_bits | index) <
             (std::uint64_t{other.key} << word_bits | other.index);
    } else {
      return key == other.key ? index < other.index : key < other.key;
    }
  }
};

}  // namespace winnow::detail
