// The words in which a mask keeps its bits.
#pragma once

#include <winnow/detail/backend/intrinsics.hpp>

namespace winnow::detail {

KOKKOS_FORCEINLINE_FUNCTION constexpr index_t word_count(index_t items) {
  return ceil_div(items, word_bits);
}

/// The bits of word `at` whose items lie before item `end`.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t bits_below(index_t end, index_t at) {
  return low_bits(static_cast<int>(clamp(end - at * word_bits, 0, word_bits)));
}

/// Asks a constructor to leave its memory unwritten.
struct Uninitialized {};

/// Reading first keeps threads that hit a word with those bits already set off the atomic unit.
KOKKOS_FORCEINLINE_FUNCTION void set_bits(std::uint32_t* word, std::uint32_t bits) {
  if ((load_relaxed(word) & bits) != bits) Kokkos::atomic_or(word, bits);
}

}  // namespace winnow::detail
