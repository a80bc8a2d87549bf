// Sorted lists of each rank's best items, and their merger into the best of all.
#pragma once

#include <winnow/detail/mpi/ranks.hpp>
#include <winnow/detail/primitives/candidate.hpp>

namespace winnow::detail {

/// An item on its way between ranks. It keeps the bits of its value, which a key would not.
template <class Order>
struct Finalist {
  using Value = typename Order::Value;
  using Key = typename Order::Key;

  std::uint64_t bits;
  index_t index;  ///< global, or `no_index` in the padding of a list

  /// For the result of a selection on the rank whose first item has the global index `first`.
  KOKKOS_FUNCTION static Finalist of(Value value, index_t own_index, index_t first) {
    return {to_bits(value), own_index == no_index ? own_index : first + own_index};
  }

  KOKKOS_FUNCTION Value value() const { return from_bits<Value>(static_cast<Key>(bits)); }

  bool beats(const Finalist& other) const { return candidate().beats(other.candidate()); }

  Candidate<Key> candidate() const {
    return index == no_index ? Candidate<Key>::none() : Candidate<Key>{Order::key(value()), index};
  }
};

/// Leaves in `into` the k best of two sorted lists of k. It counts each list's share first, so that
/// it can merge from the back without memory of its own.
template <class Order>
void merge_finalists(const Finalist<Order>* from, Finalist<Order>* into, index_t k) {
  index_t taken = 0;
  index_t kept = 0;
  while (taken + kept < k) ++(from[taken].beats(into[kept]) ? taken : kept);
  while (taken > 0) {
    const index_t last = taken + kept - 1;
    const bool ends_with_kept = kept > 0 && from[taken - 1].beats(into[kept - 1]);
    into[last] = ends_with_kept ? into[--kept] : from[--taken];
  }
}

/// The most finalists of a list: 1 GiB, since MPI counts a record's bytes in an `int`.
inline constexpr index_t most_finalists = index_t{1} << 26;

/// An exchange, which replaces a sorted list of k by the k best of all ranks' lists.
template <class Order>
void keep_best_of_all(Ranks& ranks, Finalist<Order>* list, index_t k) {
  ranks.combine(list, k * sizeof(*list), merge_records<Finalist<Order>, merge_finalists<Order>>);
}

}  // namespace winnow::detail
