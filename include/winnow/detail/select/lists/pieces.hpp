// The splitting of a long list into pieces, which several teams share.
#pragma once

#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/select/lists/task.hpp>

#include <cmath>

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

  OutputRows<T> as_output() const { return {{values}, IndexArray(indices)}; }

  /// `out` for the tasks that read these winners.
  OutputRows<T> leading_to(OutputRows<T> out) const {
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
