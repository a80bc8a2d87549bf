// A functor that is awkward for a GPU in each way that a plain `parallel_for` puts up with.
#pragma once

#include "support.hpp"

#include <winnow/accumulate/sink.hpp>

namespace test {

/// Zero, by way of over a hundred registers.
KOKKOS_INLINE_FUNCTION int crowded_zero(Index i, int rounds) {
  constexpr int count = 56;
  std::uint64_t live[count];
  WINNOW_UNROLL
  for (int j = 0; j < count; ++j) live[j] = i + j;
  for (int round = 0; round < rounds; ++round) {
    WINNOW_UNROLL
    for (int j = 0; j < count; ++j) live[j] = live[j] * live[(j + 1) % count] | 1U;
  }
  return static_cast<int>(~live[0] & 1U);
}

/// The same, as a call: into another file, where Kokkos links device code.
#if defined(KOKKOS_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE)
KOKKOS_FUNCTION int called_zero(Index i, int rounds);
#else
WINNOW_DO_NOT_INLINE KOKKOS_INLINE_FUNCTION int called_zero(Index i, int rounds) {
  return crowded_zero(i, rounds);
}
#endif

/// Counts to n in the first entry of each View, in the first kernel of its file. The second View
/// has three entries, which the body adds to as one.
void count_twice(Index n, const Vector<int, Device>& by_sink,
                 const Vector<Index, Device>& by_locks);

/// Looks up item i in a table of 40000 bytes that it carries.
struct Heavy {
  static constexpr int length = 10'000;
  int table[length];
  int rounds = 1;

  Heavy() {
    const auto items = random_items<int>(length, 0, length - 1);
    std::copy(items.begin(), items.end(), table);
  }

  KOKKOS_FUNCTION int operator()(Index i) const {
    return table[i % length] + called_zero(i, rounds);
  }

  std::vector<int> first(Index n) const {
    std::vector<int> items(n);
    for (Index i = 0; i < n; ++i) items[i] = table[i % length];
    return items;
  }
};

}  // namespace test
