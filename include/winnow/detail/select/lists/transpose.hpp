// Copies rows of a column-major source to row-major memory, through a tile that each team has.
#pragma once

#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/primitives/across_teams.hpp>
#include <winnow/detail/tuning/lists.hpp>

namespace winnow::detail {

template <AnyTeam Team, class Items>
struct TransposeKernel {
  using T = typename Items::value_type;
  static constexpr int at_once = tuned::transposed_at_once;
  static constexpr int tile_items = tuned::transposed_tile_bytes / sizeof(bits_t<T>);
  static constexpr int most_height = tuned::most_transposed_rows;

  struct Shared {
    T tile[tile_items + most_height];
  };

  Items items;
  Range rows;
  index_t length;
  T* copy;
  WorkCounter* work_counter;
  int height_bits = min(bit_width(rows.last - rows.first), bit_width(most_height)) - 1;
  int width_bits = bit_width(tile_items) - 1 - height_bits;
  index_t tiles_down = ceil_div(rows.last - rows.first, 1 << height_bits);
  index_t tiles = tiles_down * ceil_div(length, 1 << width_bits);

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    for_each_claimed(team, tiles, work_counter, [&](index_t tile) {
      const index_t first_row = tile % tiles_down << height_bits;
      const index_t first_column = tile / tiles_down << width_bits;
      const auto height =
          static_cast<int>(min(rows.last - rows.first - first_row, 1 << height_bits));
      const auto width = static_cast<int>(min(length - first_column, 1 << width_bits));
      read_columns(team, shared, rows.first + first_row, first_column, height, width);
      team.barrier();
      T* corner = copy + first_row * length + first_column;
      for (int at = team.rank(); at < height << width_bits; at += Team::size) {
        const int row = at >> width_bits;
        const int column = at & ((1 << width_bits) - 1);
        if (column < width) corner[row * length + column] = shared.tile[place(row, column)];
      }
      team.barrier();
    });
  }

  /// Rows are padded, so that the lanes that hold a few columns meet in no bank.
  KOKKOS_FORCEINLINE_FUNCTION int place(int row, int column) const {
    return (row << width_bits) + row * (most_height >> height_bits) + column;
  }

  /// A batch spans many columns, whose cache misses then overlap. Past the edges of the source, the
  /// tile repeats its last row and column.
  KOKKOS_FORCEINLINE_FUNCTION void read_columns(const Team& team, Shared& shared, index_t first_row,
                                                index_t first_column, int height, int width) const {
    constexpr int batches = tile_items / at_once;
    const int last_row = (1 << height_bits) - 1;
    for (int first = team.rank(); first < batches; first += Team::size) {
      T loaded[at_once];
      WINNOW_UNROLL
      for (int j = 0; j < at_once; ++j) {
        const int at = first + j * batches;
        loaded[j] = items.item_at({{first_row + min(at & last_row, height - 1),
                                    first_column + min(at >> height_bits, width - 1)}});
      }
      WINNOW_UNROLL
      for (int j = 0; j < at_once; ++j) {
        const int at = first + j * batches;
        shared.tile[place(at & last_row, at >> height_bits)] = loaded[j];
      }
    }
  }
};

/// Enqueues the copying of at least one row of `length` items.
template <class Exec, class Items>
void transpose_rows(const Exec& exec, const Items& items, Range rows, index_t length,
                    typename Items::value_type* copy) {
  using Team = team_t<Exec, tuned::plain_team>;
  const ZeroedScratch<WorkCounter, Exec> work_counter(exec, 1);
  const TransposeKernel<Team, Items> kernel{items, rows, length, copy, work_counter.data()};
  Team::launch(exec, "winnow::select::transpose", claiming_teams<Team>(exec, kernel.tiles), kernel);
}

}  // namespace winnow::detail
