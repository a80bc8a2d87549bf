// Selection for a k that fits a team's buffer. One team sieves the survivors of a bracket. Without
// a bracket, or if it fails, that team sieves the winners of pieces of the source instead.
#pragma once

#include <winnow/detail/select/bracket.hpp>
#include <winnow/detail/select/lists/team_tasks.hpp>

namespace winnow::detail {

/// The pieces of the source, or no tasks if the bracket holds the winners.
struct SourcePieces {
  static constexpr bool within_rows = false;
  static constexpr bool may_have_large_k = false;

  Rows row;
  SearchedRank wanted;

  KOKKOS_FORCEINLINE_FUNCTION index_t count() const { return wanted.get() == 0 ? 0 : row.pieces; }
  KOKKOS_FORCEINLINE_FUNCTION TeamTask operator[](index_t piece) const {
    return row.piece(0, piece);
  }
};

/// The one task that merges the bracket's survivors, or else the winners of the pieces.
struct LastTask {
  static constexpr bool within_rows = false;
  static constexpr bool may_have_large_k = false;

  Task merging;
  const BracketOutcome* outcome;  ///< null without a bracket

  KOKKOS_FORCEINLINE_FUNCTION static index_t count() { return 1; }
  KOKKOS_FORCEINLINE_FUNCTION TeamTask operator[](index_t /*at*/) const {
    TeamTask task{merging, false, 0};
    if (outcome != nullptr && outcome->in_survivors != 0) task.length = outcome->survivors;
    return task;
  }
};

/// Enqueues the selection of k winners, for a k from 1 to `most_shortlisted`.
template <class Exec, class Order, class Items>
void select_by_sieve(const Exec& exec, const Winners<Order, Items>& winners, index_t k,
                     const SelectPlan& plan) {
  using T = typename Order::Value;
  using Team = large_task_team_t<Exec, Items>;
  const index_t n = winners.items.size();
  const OutputRows<T> out{winners.values, winners.indices};
  const Rows row{1, n, min(k, n), plan.pieces};
  fill_unused_places<Order>(exec, out, row, k);
  if (n == 0) return;

  const auto run = [&](SearchedRank wanted, const BracketOutcome* outcome,
                       const PieceWinners<T>& pieces) {
    run_in_teams<Order, Team>(exec, winners.items, SourcePieces{row, wanted},
                              plan_tasks<Items>(exec, row.load(), Team::shape), out, pieces);
    if (row.pieces == 1) return;
    run_in_teams<Order, Team>(
        exec, FlatSource<T>{pieces.values, 0}, LastTask{row.merging().whole(0), outcome},
        plan_tasks<FlatSource<T>>(exec, {1, row.k, row.k}, Team::shape), pieces.leading_to(out));
  };
  if (plan.bracket) {
    const Bracket<Order, Goal::bound, Exec> bracket(exec, winners.items, k, *plan.bracket);
    run(bracket.in_source(), bracket.outcome(), {bracket.values(), bracket.indices()});
  } else {
    const PieceScratch<T, Exec> scratch(exec, row.piece_winners());
    run(SearchedRank{k}, nullptr, scratch.winners());
  }
}

}  // namespace winnow::detail
