// What one pass of a stable partition works on, whichever strategy runs it.
#pragma once

#include <winnow/detail/base/numbers.hpp>

namespace winnow::detail {

/// A pass reads unsigned words from a source, and calls `store(word, tile_first, slot)` for each.
/// The slots follow the order of the words' bins, and within a bin that of the source. `tile_first`
/// is the word's index, rounded down to a multiple of `partition_tile`.
template <class Words, class Store>
struct DigitPass {
  using Word = typename Words::value_type;

  Words words;
  int shift;  ///< where a word's bin starts
  int bins;
  Store store;
  index_t* bin_firsts;  ///< gets each bin's first slot, and then the number of words
  std::uint32_t mask = low_bits(bit_width(bins - 1));

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t bin_of(Word word) const {
    return static_cast<std::uint32_t>(word >> shift) & mask;
  }
};

inline constexpr int partition_tile_bits = 13;
inline constexpr int partition_tile = 1 << partition_tile_bits;

/// Calls `pass(shift, width)` for digits of near-equal width that cover `bits` bits, lowest first.
template <class Pass>
void for_each_digit(int bits, int widest, Pass&& pass) {
  const index_t digits = ceil_div(bits, widest);
  for (index_t digit = 0; digit < digits; ++digit) {
    const Range own = share_of(bits, digit, digits);
    pass(static_cast<int>(own.first), static_cast<int>(own.last - own.first));
  }
}

}  // namespace winnow::detail
