// The splitting of a long list into pieces, which several teams share.
#pragma once

#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/select/lists/task.hpp>

namespace winnow::detail {

/// How many teams share a list. Its pieces' winners are sorted and in the order of the pieces, so
/// one more task can select from them as from any list.
struct Splitting {
  index_t least_items;             ///< per piece
  index_t least_items_per_winner;  ///< which bounds the scratch

  KOKKOS_FUNCTION index_t pieces(index_t length, index_t k) const {
    if (length < 2 * least_items) return 1;
    // Beyond this the merging task takes longer than the pieces gain.
    const auto balanced =
        static_cast<index_t>(std::sqrt(2 * static_cast<double>(length) / static_cast<double>(k)));
    const index_t affordable = length / max(least_items, least_items_per_winner * k);
    return max(min(min(affordable, balanced), longest_task / k), ceil_div(length, longest_task));
  }

  /// A bound on the winners of all pieces of any lists with `items` items in all.
  index_t most_piece_winners(index_t items, index_t most_k) const {
    return min(items / least_items_per_winner, items / least_items * min(most_k, least_items));
  }
};

/// `turns` is the number of pieces per resident team, were all items in one list.
template <class T, class Team, class Exec>
Splitting choose_splitting(const Exec& exec, index_t items, index_t most_k, int turns) {
  constexpr index_t least_items = Team::size == 1 ? 1 << 16 : 32 * min(Team::size, 512);
  constexpr index_t most_items_per_winner = longest_task / most_winners_of_huge_list / 2;
  const index_t buffer_bytes =
      most_k > most_shortlisted ? buffer_entries(sizeof(Entry<bits_t<T>>)) : 0;
  const index_t winner_bytes = buffer_bytes + static_cast<index_t>(sizeof(T) + sizeof(index_t));
  const index_t budget = items * static_cast<index_t>(sizeof(T)) / 64 + (8 << 20);
  const index_t teams = Team::resident(exec);
  return {clamp(items / (turns * teams), least_items, longest_task / 2),
          clamp(ceil_div(items * winner_bytes, budget), 4, most_items_per_winner)};
}

/// Piece `piece` of `pieces`, whose winners go to consecutive slots from `first_slot` on.
KOKKOS_INLINE_FUNCTION Task piece_of(const Task& whole, index_t piece, index_t pieces,
                                     index_t first_slot) {
  const Range range = share_of(whole.length, piece, pieces);
  return {whole.first + range.first, range.last - range.first, whole.k,
          first_slot + piece * whole.k, whole.first_index + range.first};
}

/// The winners of pieces, on their way to the tasks that merge them.
template <class T>
struct PieceWinners {
  T* values = nullptr;
  index_t* indices = nullptr;

  Lines<T> as_output() const { return {{values}, IndexSlots(indices)}; }

  /// `out` for the tasks that read these winners.
  Lines<T> leading_to(Lines<T> out) const {
    out.original_indices = indices;
    return out;
  }
};

template <class T, class Exec>
class PieceScratch {
 public:
  PieceScratch(const Exec& exec, index_t count) : values_(exec, count), indices_(exec, count) {}

  PieceWinners<T> winners() const { return {values_.data(), indices_.data()}; }

 private:
  Scratch<T, Exec> values_;
  Scratch<index_t, Exec> indices_;
};

}  // namespace winnow::detail
