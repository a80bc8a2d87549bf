// Atomic updates under any operator.
#pragma once

#include <winnow/detail/backend/intrinsics.hpp>

namespace winnow::detail {

template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool same_bits(T left, T right) {
  return bit_cast<bits_t<T>>(left) == bit_cast<bits_t<T>>(right);
}

/// Combines atomically, by `compare_exchange(word, expected, desired)`. A value that would change
/// nothing, as most do under Min, Max and Or, costs only a read.
template <class Op, class T, class CompareExchange>
KOKKOS_FORCEINLINE_FUNCTION void combine_by_exchange(T* address, T value,
                                                     const CompareExchange& compare_exchange) {
  using Bits = bits_t<T>;
  auto* word = reinterpret_cast<Bits*>(address);
  for (Bits old = load_relaxed(word);;) {
    const auto next = bit_cast<Bits>(Op::combine(bit_cast<T>(old), value));
    if (next == old) return;
    const Bits seen = compare_exchange(word, old, next);
    if (seen == old) return;
    old = seen;
  }
}

}  // namespace winnow::detail
