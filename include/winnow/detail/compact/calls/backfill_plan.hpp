// backfill_plan in two compactions: of the hits, and then of the items that must move.
#pragma once

#include <winnow/detail/compact/calls/count_if.hpp>
#include <winnow/detail/compact/emitters.hpp>

namespace winnow::detail {

struct BackfillCounts {
  index_t hits;
  index_t misplaced;  ///< the holes, and as many items to fill them
};

/// Turns the mask of the hits into that of the hits before the new end and the others after it.
struct MarkMisplaced {
  const std::uint32_t* hits;
  std::uint32_t* misplaced;
  index_t size;
  const BackfillCounts* counts;

  KOKKOS_FUNCTION void operator()(index_t at) const {
    misplaced[at] = hits[at] ^ (bits_below(size, at) & ~bits_below(size - counts->hits, at));
  }
};

/// The first half of the misplaced items are the holes.
template <class From, class To>
struct EmitMoves : FetchIndex {
  StridedArray<From> from;
  StridedArray<To> to;
  const BackfillCounts* counts;

  KOKKOS_FORCEINLINE_FUNCTION static index_t capacity() { return most_items; }
  KOKKOS_FORCEINLINE_FUNCTION void store(index_t slot, index_t index) const {
    const index_t moves = counts->misplaced / 2;
    if (slot < moves) {
      if (slot < to.size) to[slot] = static_cast<To>(index);
    } else if (slot - moves < from.size) {
      from[slot - moves] = static_cast<From>(index);
    }
  }
};

struct StoreMoveCount {
  const BackfillCounts* counts;
  IndexArray moves;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const { moves.store(0, counts->misplaced / 2); }
};

/// Enqueues the writing of the number of moves, then of the moves to the pair `outputs()`.
template <class Exec, Source S, class Predicate, class Outputs>
void plan_backfill(const Exec& exec, const S& source, const Predicate& predicate, IndexArray moves,
                   Outputs&& outputs) {
  const index_t n = size_of(source);
  const Scratch<std::uint32_t, Exec> words(exec, word_count(n));
  const Scratch<BackfillCounts, Exec> counts(exec, 1);
  const std::uint32_t* hits = words.data();
  if constexpr (is_stored_mask<S, Predicate>) {
    hits = source.words().data();
  } else {
    const auto test = test_for<S>(predicate);
    with_items(source, [&](const auto& items) { write_mask(exec, items, test, words.data()); });
  }
  count_items(exec, FlatSource<std::uint32_t>{hits, word_count(n)}, BitsSet{},
              IndexArray(&counts.data()->hits));
  launch_range(exec, "winnow::compact::mark_misplaced", word_count(n),
               MarkMisplaced{hits, words.data(), n, counts.data()});
  const MarkedHits<Exec> misplaced(exec, StoredWords{words.data(), n},
                                   IndexArray(&counts.data()->misplaced));
  launch_range(exec, "winnow::compact::count_moves", 1, StoreMoveCount{counts.data(), moves});
  const auto [from, to] = outputs();
  using Emitter = EmitMoves<typename decltype(from)::value_type, typename decltype(to)::value_type>;
  misplaced.emit(Emitter{{}, array_of(from), array_of(to), counts.data()});
}

}  // namespace winnow::detail
