// Marks a column-major source in memory order, into a cleared mask in row-major order.
#pragma once

#include <winnow/detail/backend/launch.hpp>
#include <winnow/detail/compact/tiling.hpp>
#include <winnow/detail/source/walk.hpp>

namespace winnow::detail {

/// Adds the bits of the 32 items from `first` on, which may straddle two words of the mask.
KOKKOS_FORCEINLINE_FUNCTION void add_to_mask(std::uint32_t* words, index_t first,
                                             std::uint64_t bits) {
  if (bits == 0) return;
  const std::uint64_t shifted = bits << (first % word_bits);
  const auto low = static_cast<std::uint32_t>(shifted);
  const auto high = static_cast<std::uint32_t>(shifted >> word_bits);
  if (low != 0) Kokkos::atomic_or(words + first / word_bits, low);
  if (high != 0) Kokkos::atomic_or(words + first / word_bits + 1, high);
}

/// A thread tests 32 items along a row, and its neighbours those of the next rows.
template <AnyTeam Team, class Items, class Test>
struct MarkStripsKernel {
  using Shared = NoSharedMemory;
  using Walk = ColumnWalk<batch_shape_t<Team, Items, 1, tuned::mark_batch_bytes>, word_bits>;

  Items items;
  Test test;
  Walk walk;
  std::uint32_t* words;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    index_t tally = 0;
    for_own_batches(team, walk, [&](BatchStart start) {
      tally += with_run_test(test, start.first, [&](const auto& run_test) {
        add_to_mask(words, start.first, test_word<typename Walk::Shape>(items, start, run_test));
      });
    });
    report_tally<typename Team::Warp>(test, tally);
  }
};

/// Swaps bit j of word i with bit i of word j.
KOKKOS_INLINE_FUNCTION void transpose_bits(std::uint32_t (&words)[word_bits]) {
  for (int width = word_bits / 2; width > 0; width /= 2) {
    const std::uint32_t even_fields = ~0U / ((1U << width) + 1U);
    for (int pair = 0; pair < word_bits / 2; ++pair) {
      const int low = 2 * pair - (pair & (width - 1));
      const std::uint32_t changes = ((words[low] >> width) ^ words[low + width]) & even_fields;
      words[low] ^= changes << width;
      words[low + width] ^= changes;
    }
  }
}

/// A CPU cannot prefetch 32 columns at once. So it reads a block of 32 columns one long piece of a
/// column at a time, and transposes the bits afterwards. The first coordinate must run fastest.
template <class Items, class Test>
struct MarkBlock {
  using T = typename Items::value_type;
  static constexpr int squares = tuned::squares_per_block;
  static constexpr int block_rows = squares * word_bits;

  Items items;
  Test test;
  index_t rows;
  index_t columns;
  std::uint32_t* words;

  index_t blocks() const { return ceil_div(rows, block_rows) * ceil_div(columns, word_bits); }

  void operator()(index_t block) const {
    const index_t first_row = block % ceil_div(rows, block_rows) * block_rows;
    const index_t first_column = block / ceil_div(rows, block_rows) * word_bits;
    const index_t used = ceil_div(min(rows - first_row, block_rows), word_bits);
    std::uint32_t bits[squares][word_bits];
    std::uint32_t any[squares]{};
    memset(bits, 0, used * sizeof(bits[0]));
    for (int c = 0; c < min(columns - first_column, word_bits); ++c) {
      auto point = items.grid.locate(first_column + c);
      for (int square = 0; square < used; ++square) {
        point[0] = first_row + square * word_bits;
        any[square] |= bits[square][c] = test_down(point, first_column + c);
      }
    }
    for (int square = 0; square < used; ++square) {
      if (any[square] == 0) continue;
      transpose_bits(bits[square]);
      for (int r = 0; r < word_bits; ++r) {
        const index_t row = first_row + square * word_bits + r;
        add_to_mask(words, row * columns + first_column, bits[square][r]);
      }
    }
  }

  template <int Rank>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t test_down(const Point<Rank>& top,
                                                      index_t column) const {
    const auto passes = [&](int j) {
      Point<Rank> point = top;
      point[0] += j;
      return test(items.item_at(point), point[0] * columns + column);
    };
    const index_t count = rows - top[0];
    if (count >= word_bits) return gather_bits<word_bits, T>(passes);
    return gather_bits<word_bits, T>([&](int j) { return j < count && passes(j); });
  }
};

template <class Exec, class Items, class Test>
void mark_columns(const Exec& exec, const Items& items, const Test& test, std::uint32_t* words) {
  const index_t columns = items.row_length();
  const index_t rows = items.size() / columns;
  if constexpr (is_cpu<Exec> && !DeviceBoundTest<Test>) {
    if (items.grid.fastest == 0 && rows >= word_bits) {
      const MarkBlock<Items, Test> mark{items, test, rows, columns, words};
      return launch_range(exec, "winnow::compact::mark_blocks", mark.blocks(), mark);
    }
  }
  using Team = compact_team_t<Exec>;
  using Kernel = MarkStripsKernel<Team, Items, Test>;
  const typename Kernel::Walk walk{rows, columns};
  const int teams =
      is_cpu<Exec> ? walking_teams<Team>(exec, walk) : static_cast<int>(step_count<Team>(walk));
  Team::launch(exec, "winnow::compact::mark_strips", teams, Kernel{items, test, walk, words});
}

}  // namespace winnow::detail
