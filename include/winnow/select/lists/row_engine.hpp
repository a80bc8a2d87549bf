// Chooses the strategy of a selection per row.
#pragma once

#include <winnow/select/engine.hpp>
#include <winnow/select/lists/staged_rows.hpp>

namespace winnow::detail {

/// Large teams take the rows whose buffers would leave a multiprocessor too few small ones.
template <class Order, class Exec, class Items>
void run_in_fitting_teams(const Exec& exec, const Items& items, const TeamRows& tasks,
                          const Lines<typename Order::Value>& out,
                          const PieceWinners<typename Order::Value>& pieces = {}) {
  using Small = task_team_t<Exec>;
  constexpr index_t least_small_teams = 3;
  constexpr index_t entry_bytes = sizeof(Entry<typename Order::Key>);
  if (least_small_teams * buffer_entries(tasks.k) * entry_bytes >
      largest_team_memory<Small>(exec)) {
    run_in_teams<Order, large_task_team_t<Exec>>(exec, items, tasks, tasks.load(), out, pieces);
  } else {
    run_in_teams<Order, Small>(exec, items, tasks, tasks.load(), out, pieces);
  }
}

/// Runs `run_pieces(pieces)`, and then the tasks that merge the pieces if there are several.
template <class Order, class Exec, class RunPieces>
void run_and_merge(const Exec& exec, const Rows& rows, const Lines<typename Order::Value>& out,
                   RunPieces&& run_pieces) {
  using T = typename Order::Value;
  const PieceScratch<T, Exec> scratch(exec, rows.piece_winners());
  const PieceWinners<T> pieces = scratch.winners();
  run_pieces(pieces);
  if (rows.pieces == 1) return;
  const TeamRows merging{rows.merging()};
  run_in_fitting_teams<Order>(exec, FlatSource<T>{pieces.values, rows.piece_winners()}, merging,
                              pieces.leading_to(out));
}

/// One row after another, each by all teams.
template <class Order, class Exec, class Items>
void select_row_by_row(const Exec& exec, const Items& items, const Rows& rows,
                       const Lines<typename Order::Value>& out) {
  for (index_t row = 0; row < rows.rows; ++row) {
    const auto list = slice<true>(items, row * rows.length, rows.length);
    const auto line = out.from(row);
    const Winners<Order, std::remove_const_t<decltype(list)>> winners{list, line.values,
                                                                      line.indices};
    select_by_radix(exec, winners, rows.k, bracket_for<Exec>(list, rows.k, Goal::bound));
  }
}

/// Enqueues the selection from at least one row, for a k from 1 to the rows' length.
template <class Order, class Exec, class Items>
void select_rows(const Exec& exec, const Items& items, Rows rows,
                 const Lines<typename Order::Value>& out) {
  using T = typename Order::Value;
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
  constexpr bool may_stage = Items::may_be_columnar && warp_buffer_entries<Team> != 0;
  bool staged = false;
  if constexpr (may_stage) staged = columnar && is_worth_staging<Order, Items>(exec, rows);
  if (routing.to_warp(any_row) && !staged) {
    return run_in_warps<Order>(exec, items, WarpRows{rows}, rows.rows, routing, out);
  }

  const int turns = (staged ? band_rows<Team, typename Order::Key> : 1) * (Team::size == 1 ? 4 : 1);
  rows.pieces =
      choose_splitting<T, task_team_t<Exec>>(exec, n, rows.k, turns).pieces(rows.length, rows.k);
  run_and_merge<Order>(exec, rows, out, [&](const PieceWinners<T>& pieces) {
    if constexpr (may_stage) {
      if (staged)
        return run_staged<Order>(exec, items, rows, rows.pieces == 1 ? out : pieces.as_output());
    }
    run_in_fitting_teams<Order>(exec, items, TeamRows{rows}, out, pieces);
  });
}

}  // namespace winnow::detail
