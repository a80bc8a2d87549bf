// Selection for a k that fits a team's buffer. One team sieves the survivors of a bracket. Without
// a bracket, or if it fails, that team sieves the winners of pieces of the source instead.
#pragma once

#include <winnow/detail/select/bracket.hpp>
#include <winnow/detail/select/lists/row_tasks.hpp>

namespace winnow::detail {

/// The whole source as one row, unless the bracket has held.
struct SourcePieces {
  static constexpr bool within_rows = false;
  static constexpr bool may_have_large_k = false;

  Rows row;
  Wanted wanted;

  KOKKOS_FORCEINLINE_FUNCTION index_t count() const { return wanted.get() == 0 ? 0 : row.pieces; }
  KOKKOS_FORCEINLINE_FUNCTION TeamTask operator[](index_t piece) const {
    return row.piece(0, piece);
  }
};

struct LastTask {
  static constexpr bool within_rows = false;
  static constexpr bool may_have_large_k = false;

  Task merging;
  const Verdict* verdict;  ///< null without a bracket

  KOKKOS_FORCEINLINE_FUNCTION static index_t count() { return 1; }
  KOKKOS_FORCEINLINE_FUNCTION TeamTask operator[](index_t /*at*/) const {
    TeamTask task{merging, false, 0};
    if (verdict != nullptr && verdict->in_survivors != 0) task.length = verdict->survivors;
    return task;
  }
};

/// A source that needs pieces, yet stays in the cache, is searched faster than many winners are
/// sieved twice.
inline bool is_quicker_by_radix(index_t n, index_t k) {
  return k > 192 && n >= 1 << 15 && n < 1 << 21;
}

/// A bracket, where its three more launches cost less than what it saves the last team, or the
/// first teams' barriers.
template <class Items, class Exec>
std::optional<BracketPlan> plan_sieve(const Exec& exec, index_t n, index_t k) {
  using T = typename Items::value_type;
  constexpr index_t most_piece_winners = 1 << 16;
  constexpr index_t most_items_in_pieces = 1 << 25;
  const index_t pieces =
      choose_splitting<T, large_task_team_t<Exec, Items>>(exec, n, k, 1).pieces(n, k);
  if (n <= most_items_in_pieces && pieces * k <= most_piece_winners) return {};
  return plan_bracket<Exec>(n, k, Goal::bound);
}

/// Enqueues the selection of k winners, for a k from 1 to `most_shortlisted`.
template <class Exec, class Order, class Items>
void select_by_sieve(const Exec& exec, const Winners<Order, Items>& winners, index_t k,
                     const std::optional<BracketPlan>& plan) {
  using T = typename Order::Value;
  using Team = large_task_team_t<Exec, Items>;
  const index_t n = winners.items.size();
  const Lines<T> out{winners.values, winners.indices};
  Rows row{1, n, min(k, n)};
  fill_unused_places<Order>(exec, out, row, k);
  if (n == 0) return;
  row.pieces = choose_splitting<T, Team>(exec, n, row.k, 1).pieces(n, row.k);

  const auto run = [&](Wanted wanted, const Verdict* verdict, const PieceWinners<T>& pieces) {
    run_in_teams<Order, Team>(exec, winners.items, SourcePieces{row, wanted}, row.load(), out,
                              pieces);
    if (row.pieces == 1) return;
    run_in_teams<Order, Team>(exec, FlatSource<T>{pieces.values, 0},
                              LastTask{row.merging().whole(0), verdict}, {1, row.k, row.k},
                              pieces.leading_to(out));
  };
  if (plan && row.pieces > 1) {
    BracketPlan roomy = *plan;
    roomy.capacity = max(plan->capacity, row.piece_winners());
    const Bracket<Order, Goal::bound, Exec> bracket(exec, winners.items, k, roomy);
    run(bracket.in_source(), bracket.verdict(), {bracket.values(), bracket.indices()});
  } else {
    const PieceScratch<T, Exec> scratch(exec, row.piece_winners());
    run(Wanted{k}, nullptr, scratch.winners());
  }
}

}  // namespace winnow::detail
