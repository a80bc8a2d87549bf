// Runs a selection per row as planned.
#pragma once

#include <winnow/detail/select/by_radix.hpp>
#include <winnow/detail/select/lists/bundled_rows.hpp>
#include <winnow/detail/select/lists/insertion.hpp>
#include <winnow/detail/select/lists/row_bests.hpp>
#include <winnow/detail/select/lists/staged_rows.hpp>
#include <winnow/detail/select/lists/swept_rows.hpp>
#include <winnow/detail/select/lists/team_tasks.hpp>
#include <winnow/detail/select/lists/transpose.hpp>

namespace winnow::detail {

/// Runs `run_pieces(piece_winners)`, and then the tasks that merge the pieces if a row has several.
template <class Order, class Exec, class RunPieces>
void run_and_merge(const Exec& exec, const Rows& rows, const OutputRows<typename Order::Value>& out,
                   RunPieces&& run_pieces) {
  using T = typename Order::Value;
  const PieceScratch<T, Exec> scratch(exec, rows.piece_winners());
  const PieceWinners<T> pieces = scratch.winners();
  run_pieces(pieces);
  if (rows.pieces == 1) return;
  const TeamRows merging{rows.merging()};
  run_in_fitting_teams<Order>(exec, FlatSource<T>{pieces.values, rows.piece_winners()}, merging,
                              merging.load(), pieces.leading_to(out));
}

template <class Order, class Exec, class Items>
void select_in_teams(const Exec& exec, const Items& items, const Rows& rows,
                     const OutputRows<typename Order::Value>& out) {
  run_and_merge<Order>(exec, rows, out, [&](const auto& pieces) {
    run_in_fitting_teams<Order>(exec, items, TeamRows{rows}, rows.load(), out, pieces);
  });
}

template <class Order, class Exec, class Items>
void select_staged(const Exec& exec, const Items& items, const Rows& rows, int room,
                   const OutputRows<typename Order::Value>& out) {
  run_and_merge<Order>(exec, rows, out, [&](const auto& pieces) {
    run_staged<Order>(exec, items, rows, room, rows.pieces == 1 ? out : pieces.as_output());
  });
}

/// Spares a column-major source the fetching of each sector once for every row in it.
template <class Order, class Exec, class Items>
void select_from_copies(const Exec& exec, const Items& items, const Rows& rows, index_t at_once,
                        const OutputRows<typename Order::Value>& out) {
  using T = typename Order::Value;
  const Scratch<T, Exec> copy(exec, at_once * rows.length);
  for (index_t first = 0; first < rows.rows; first += at_once) {
    const Rows band{min(at_once, rows.rows - first), rows.length, rows.k, rows.pieces};
    transpose_rows(exec, items, {first, first + band.rows}, rows.length, copy.data());
    select_in_teams<Order>(exec, FlatSource<T>{copy.data(), band.rows * rows.length}, band,
                           out.from(first));
  }
}

/// For a k so large that a whole source takes a radix search.
template <class Order, class Exec, class Items>
void select_row_by_row(const Exec& exec, const Items& items, const Rows& rows,
                       const OutputRows<typename Order::Value>& out) {
  for (index_t row = 0; row < rows.rows; ++row) {
    const auto list = row_of(items, row, rows.length);
    const auto out_row = out.from(row);
    const Winners<Order, std::remove_const_t<decltype(list)>> winners{list, out_row.values,
                                                                      out_row.indices};
    select_by_radix(exec, winners, rows.k, plan_selection(exec, list, rows.k));
  }
}

/// Enqueues the selection from at least one row, for a k from 1 to the rows' length.
template <class Order, class Exec, class Items>
void select_rows(const Exec& exec, const Items& items, Rows rows,
                 const OutputRows<typename Order::Value>& out) {
  RowsProblem problem{traits_of<Items>, rows};
  if constexpr (Items::may_be_columnar)
    problem.is_columnar = items.grid.fastest == 0 && rows.rows > 1;
  const RowsPlan plan = plan_for(exec, problem);
  rows.pieces = plan.pieces;
  switch (plan.strategy) {
    case RowStrategy::best_by_lanes:
      return select_row_bests<Order, false>(exec, items, rows, out);
    case RowStrategy::best_by_warps:
      if constexpr (team_t<Exec, tuned::best_item_team>::has_warps)
        return select_row_bests<Order, true>(exec, items, rows, out);
      break;
    case RowStrategy::lanes:
      if constexpr (!is_cpu<Exec>)
        return run_in_lanes<Order>(exec, items, WarpRows{rows}, rows.rows, rows.length, out);
      break;
    case RowStrategy::bundled:
      if constexpr (!OnlyReads<Items> && team_t<Exec, tuned::bundle_team>::has_warps)
        return select_bundled<Order>(exec, items, rows, out);
      break;
    case RowStrategy::warps:
      return run_in_warps<Order>(exec, items, WarpRows{rows}, rows.rows, plan.routing, out);
    case RowStrategy::teams:
      return select_in_teams<Order>(exec, items, rows, out);
    case RowStrategy::swept:
      if constexpr (Items::may_be_columnar && is_cpu<Exec>)
        return select_swept<Order>(exec, items, rows, plan.rows_per_band, out);
      break;
    case RowStrategy::staged:
      if constexpr (Items::may_be_columnar && has_warp_buffers<warp_task_team_t<Exec, Order>>)
        return select_staged<Order>(exec, items, rows, plan.staged_room, out);
      break;
    case RowStrategy::copied:
      if constexpr (Items::may_be_columnar)
        return select_from_copies<Order>(exec, items, rows, plan.rows_per_copy, out);
      break;
    case RowStrategy::row_by_row:
      return select_row_by_row<Order>(exec, items, rows, out);
  }
  throw_unavailable_strategy();
}

}  // namespace winnow::detail
