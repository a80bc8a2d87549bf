// Turns a word into the list of its set bits.
#pragma once

#include <winnow/detail/backend/intrinsics.hpp>

namespace winnow::detail {

#if defined(WINNOW_HOST_CODE)
/// For each byte, the positions and the number of its set bits.
struct BitLists {
  alignas(vector_bytes) std::uint16_t positions[256][8]{};
  std::uint8_t counts[256]{};

  constexpr BitLists() {
    for (unsigned byte = 0; byte < 256; ++byte) {
      for (std::uint16_t bit = 0; bit < 8; ++bit) {
        if (((byte >> bit) & 1U) != 0) positions[byte][counts[byte]++] = bit;
      }
    }
  }
};

inline constexpr BitLists bit_lists;
#endif

/// Writes `first` plus the position of each set bit, and returns their number. It may overwrite all
/// of `out[0, 32)`: a CPU stores one vector per byte, with no branch.
KOKKOS_FORCEINLINE_FUNCTION int list_bits(std::uint32_t word, std::uint16_t first,
                                          std::uint16_t* out) {
  int count = 0;
#if defined(WINNOW_HOST_CODE)
  using Positions = std::uint16_t __attribute__((vector_size(vector_bytes)));
  Positions firsts = Positions{} + first;
  for (unsigned shift = 0; shift < word_bits; shift += 8, firsts += 8) {
    const auto byte = static_cast<std::uint8_t>(word >> shift);
    Positions positions;
    memcpy(&positions, bit_lists.positions[byte], sizeof(positions));
    positions += firsts;
    memcpy(out + count, &positions, sizeof(positions));
    count += bit_lists.counts[byte];
  }
#else
  for (; word != 0; word &= word - 1) {
    out[count++] = static_cast<std::uint16_t>(first + lowest_bit(word));
  }
#endif
  return count;
}

}  // namespace winnow::detail
