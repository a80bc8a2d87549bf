// Chooses the strategy of a selection per row.
#pragma once

#include <winnow/detail/select/engine.hpp>
#include <winnow/detail/select/lists/staged_rows.hpp>
#include <winnow/detail/select/lists/transpose.hpp>

namespace winnow::detail {

/// Cuts the rows into `turns` pieces per team, or fewer. Runs `run_pieces(cut_rows, winners)`, and
/// then the tasks that merge the pieces if a row has several.
template <class Order, class Exec, class RunPieces>
void run_and_merge(const Exec& exec, Rows rows, int turns, const Lines<typename Order::Value>& out,
                   RunPieces&& run_pieces) {
  using T = typename Order::Value;
  // The threads of a CPU differ more in their pace.
  const int all_turns = turns * (is_cpu<Exec> ? 4 : 1);
  rows.pieces =
      choose_splitting<T, task_team_t<Exec>>(exec, rows.rows * rows.length, rows.k, all_turns)
          .pieces(rows.length, rows.k);
  const PieceScratch<T, Exec> scratch(exec, rows.piece_winners());
  const PieceWinners<T> pieces = scratch.winners();
  run_pieces(rows, pieces);
  if (rows.pieces == 1) return;
  const TeamRows merging{rows.merging()};
  run_in_fitting_teams<Order>(exec, FlatSource<T>{pieces.values, rows.piece_winners()}, merging,
                              merging.load(), pieces.leading_to(out));
}

template <class Order, class Exec, class Items>
void select_in_teams(const Exec& exec, const Items& items, const Rows& rows,
                     const Lines<typename Order::Value>& out) {
  run_and_merge<Order>(exec, rows, 1, out, [&](const Rows& cut, const auto& pieces) {
    run_in_fitting_teams<Order>(exec, items, TeamRows{cut}, cut.load(), out, pieces);
  });
}

/// The rows of a column-major source that the bound on scratch lets be copied at once, or zero if
/// they are too few to fill its sectors or to keep the teams busy.
template <class T, class Exec>
index_t rows_per_copy(const Exec& exec, const Rows& rows) {
  using Team = large_task_team_t<Exec, FlatSource<T>>;
  // Longer rows may need large buffers too.
  constexpr index_t longest_reread =
      items_worth_rereading<Team, FlatSource<T>>() * most_shortlisted;
  const index_t bytes_per_winner = rows.length <= longest_reread ? 40 : 16;
  constexpr index_t most_bytes = 256 << 20;
  constexpr index_t granule = 8;
  const index_t row_bytes = rows.length * index_t{sizeof(T)};
  const index_t bytes = rows.rows * (row_bytes / 64 + rows.k * bytes_per_winner) + (4 << 20);
  const index_t affordable = min(bytes, most_bytes) / row_bytes;
  if (affordable >= rows.rows) return rows.rows < granule ? 0 : rows.rows;
  const index_t most = affordable / granule * granule;
  if (most < max(granule, Team::resident(exec) * 3 / 4)) return 0;
  return ceil_div(ceil_div(rows.rows, ceil_div(rows.rows, most)), granule) * granule;
}

/// Spares a column-major source the fetching of each sector once for every row in it.
template <class Order, class Exec, class Items>
void select_from_copies(const Exec& exec, const Items& items, const Rows& rows, index_t at_once,
                        const Lines<typename Order::Value>& out) {
  using T = typename Order::Value;
  const Scratch<T, Exec> copy(exec, at_once * rows.length);
  for (index_t first = 0; first < rows.rows; first += at_once) {
    const Rows band{min(at_once, rows.rows - first), rows.length, rows.k};
    transpose_rows(exec, items, {first, first + band.rows}, rows.length, copy.data());
    select_in_teams<Order>(exec, FlatSource<T>{copy.data(), band.rows * rows.length}, band,
                           out.from(first));
  }
}

/// One row after another, each by all teams.
template <class Order, class Exec, class Items>
void select_row_by_row(const Exec& exec, const Items& items, const Rows& rows,
                       const Lines<typename Order::Value>& out) {
  for (index_t row = 0; row < rows.rows; ++row) {
    const auto list = row_of(items, row, rows.length);
    const auto line = out.from(row);
    const Winners<Order, std::remove_const_t<decltype(list)>> winners{list, line.values,
                                                                      line.indices};
    select_by_radix(exec, winners, rows.k, bracket_for<Exec>(list, rows.k, Goal::bound));
  }
}

/// Enqueues the selection from at least one row, for a k from 1 to the rows' length.
template <class Order, class Exec, class Items>
void select_rows(const Exec& exec, const Items& items, const Rows& rows,
                 const Lines<typename Order::Value>& out) {
  using Team = warp_task_team_t<Exec, Order>;
  // A team sorts this many winners in the time that the launches for one row take.
  constexpr index_t winners_worth_launches = 700;
  if (rows.k > most_shortlisted &&
      rows.k >= min(rows.rows * winners_worth_launches, most_winners_of_huge_list)) {
    return select_row_by_row<Order>(exec, items, rows, out);
  }

  bool columnar = false;
  if constexpr (Items::may_be_columnar) columnar = items.grid.fastest == 0 && rows.rows > 1;
  // A lane's time grows with k. It reads a column-major source in memory order, so it keeps its
  // lead there for longer.
  const index_t lane_length = (rows.k <= most_inserted / 2 ? 256 : 170) * (columnar ? 2 : 1);
  // Half of a GPU's warps are enough to keep its memory busy.
  const double shares = Team::size == 1 ? 0.25 : 2;
  const index_t n = rows.rows * rows.length;
  const Task any_row = rows.whole(0);
  const Routing routing = choose_routing<Team, typename Order::Key>(
      exec, rows.rows, n, rows.k, shares, rows.k <= most_inserted ? lane_length : 0);
  if constexpr (!is_cpu<Exec>) {
    if (routing.to_lane(any_row))
      return run_in_lanes<Order>(exec, items, WarpRows{rows}, rows.rows, lane_length, out);
  }
  [[maybe_unused]] const index_t at_once =
      columnar ? rows_per_copy<typename Order::Value>(exec, rows) : 0;
  if constexpr (Items::may_be_columnar && warp_buffer_entries<Team> != 0) {
    if (columnar && is_worth_staging<Order, Items>(exec, rows, at_once > 0)) {
      constexpr int band = band_rows<Team, typename Order::Key>;
      return run_and_merge<Order>(exec, rows, band, out, [&](const Rows& cut, const auto& pieces) {
        run_staged<Order>(exec, items, cut, cut.pieces == 1 ? out : pieces.as_output());
      });
    }
  }
  if (routing.to_warp(any_row))
    return run_in_warps<Order>(exec, items, WarpRows{rows}, rows.rows, routing, out);
  if constexpr (Items::may_be_columnar) {
    if (at_once > 0) return select_from_copies<Order>(exec, items, rows, at_once, out);
  }
  select_in_teams<Order>(exec, items, rows, out);
}

}  // namespace winnow::detail
