// Rows of a column-major source. A team reads a band of neighbouring rows together, through a tile
// in shared memory. Each warp sieves one of them, and a CPU thread all.
#pragma once

#include <winnow/detail/select/lists/plan.hpp>
#include <winnow/detail/select/lists/warp_tasks.hpp>

namespace winnow::detail {

template <AnyTeam Team, class Order, class Items>
struct StagedRowsKernel {
  using T = typename Order::Value;
  using Group = WarpGroup<typename Team::Warp>;
  using C = Chunk<T, tuned::staged_per_thread(Team::is_serial)>;
  static constexpr int lanes = Group::size;
  static constexpr std::uint32_t span = C::count * lanes;
  static constexpr int band = StagedShape(Team::size, lanes, sizeof(typename Order::Key)).band;
  static constexpr int pitch = StagedShape(Team::size, lanes, sizeof(typename Order::Key)).pitch;
  static constexpr int rows_per_warp = band / warps_of<Team>;
  using Entry = ListEntry<typename Order::Key>;

  /// The team's memory holds this, and then a buffer for each row.
  struct alignas(Entry) Shared {
    T tile[band][pitch];
  };

  Items items;
  Rows rows;
  int room;
  OutputRows<T> out;
  WorkCounter* work_counter;

  static index_t bytes(index_t room) {
    return index_t{sizeof(Shared)} + index_t{sizeof(Entry)} * band * room;
  }

  KOKKOS_FORCEINLINE_FUNCTION index_t bands() const { return ceil_div(rows.rows, band); }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, std::byte* memory) const {
    auto& shared = *reinterpret_cast<Shared*>(memory);
    for_each_claimed(team, bands() * rows.pieces, work_counter, [&](index_t unit) {
      const index_t piece = rows.pieces == 1 ? 0 : unit / bands();
      run_band(team, shared, (unit - piece * bands()) * band, piece);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void run_band(const Team& team, Shared& shared, index_t first_row,
                                            index_t piece) const {
    const Group group;
    const Task columns = rows.piece(first_row, piece);
    const auto length = static_cast<std::uint32_t>(columns.length);
    const int own_first = team.rank() / lanes * rows_per_warp;
    const auto for_own_rows = [&](const auto& use) {
      for (int own = 0; own < rows_per_warp; ++own) {
        if (first_row + own_first + own < rows.rows) use(own, own_first + own);
      }
    };

    Sieve<Group, Order> sieves[rows_per_warp];
    bool ended[rows_per_warp]{};
    for_own_rows([&](int own, int in_band) {
      sieves[own] = {group, reinterpret_cast<Entry*>(&shared + 1) + in_band * room, room,
                     static_cast<int>(rows.k)};
      if constexpr (Group::is_serial)
        sieves[own].sample(piece_in_row(first_row + in_band, columns), room);
    });
    for (std::uint32_t first = 0; first < length; first += span) {
      stage(team, shared, first_row, columns, first, static_cast<int>(min(length - first, span)));
      for_own_rows([&](int own, int in_band) {
        if (ended[own]) return;
        ended[own] = !sieves[own].template offer<C::count>(first, length, [&](int, C& chunk) {
          chunk.template for_rounds<Group>(
              [&](int j) { chunk.items[j] = shared.tile[in_band][j * lanes + group.rank()]; });
        });
      });
    }
    for_own_rows([&](int own, int in_band) {
      store_winners<Order>(group, rows.piece(first_row + in_band, piece), items,
                           sieves[own].winners(), out);
    });
  }

  /// Fills the tile with `left` of the task's columns from `first` on.
  KOKKOS_FORCEINLINE_FUNCTION void stage(const Team& team, Shared& shared, index_t first_row,
                                         const Task& columns, index_t first, int left) const {
    if constexpr (Team::is_serial) {
      const auto count = static_cast<int>(min(rows.rows - first_row, band));
      cursor_t<decltype(items.item_at), 2> cursors[band];
      for (int in_band = 0; in_band < count; ++in_band)
        cursors[in_band] = cursor_of(first_row + in_band, columns);
      for (int column = 0; column < left; ++column) {
        for (int in_band = 0; in_band < count; ++in_band)
          shared.tile[in_band][column] =
              item_after(items.item_at, cursors[in_band], first + column);
      }
    } else {
      const int in_band = team.rank() % band;
      const int column = team.rank() / band;
      C chunk;
      chunk.rounds = (left + lanes - 1) / lanes;
      load_chunk<Group>(piece_in_row(min(first_row + in_band, rows.rows - 1), columns),
                        first + column, left - column, chunk);
      team.barrier();
      chunk.template for_rounds<Group>(
          [&](int j) { shared.tile[in_band][j * lanes + column] = chunk.items[j]; });
      team.barrier();
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION auto cursor_of(index_t row, const Task& task) const {
    return cursor_at(items.item_at, Point<2>{{row, task.first_index}});
  }

  /// The columns of `task` in any row.
  KOKKOS_FORCEINLINE_FUNCTION auto piece_in_row(index_t row, const Task& task) const {
    using Along = ItemsAlongRow<local_t<decltype(items.item_at)>, 2>;
    return GridSource<T, 1, Along, false>{{{task.length}}, {items.item_at, cursor_of(row, task)}};
  }
};

/// Enqueues all pieces of all rows, with buffers of `room` entries.
template <class Order, class Exec, class Items>
void run_staged(const Exec& exec, const Items& items, const Rows& rows, int room,
                const OutputRows<typename Order::Value>& out) {
  using Team = warp_task_team_t<Exec, Order>;
  const ZeroedScratch<WorkCounter, Exec> work_counter(exec, 1);
  using Kernel = StagedRowsKernel<Team, Order, Items>;
  const Kernel kernel{items, rows, room, out, work_counter.data()};
  launch_with_memory<Team>(exec, "winnow::select::staged_rows",
                           claiming_teams<Team>(exec, kernel.bands() * rows.pieces),
                           Kernel::bytes(room), kernel);
}

}  // namespace winnow::detail
