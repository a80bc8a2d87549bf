// The moves that close the holes of the hits: each other item after the new end goes to the hit of
// the same rank.
#pragma once

#include <winnow/detail/compact/ranked_hits.hpp>

namespace winnow::detail {

template <class Move>
struct BackfillThread {
  HitsBefore hits;
  index_t threads;
  IndexArray moves;
  IndexArray staying;
  Move move;

  /// A GPU's threads take turns, and look up each hole. A CPU thread walks from hole to hole.
  KOKKOS_FUNCTION void operator()(index_t thread) const {
    const index_t gone = hits(hits.size);
    const index_t end = hits.size - gone;
    const index_t holes = hits(end);
    if (thread == 0) {
      moves.store(0, holes);
      staying.store(0, end);
    }
    if (is_device_code) {
      for (index_t at = thread; at < gone; at += threads) move_from({at, at + 1}, end, holes);
    } else {
      move_from(share_of(gone, thread, threads), end, holes);
    }
  }

  /// `part` counts from the new end.
  KOKKOS_FORCEINLINE_FUNCTION void move_from(Range part, index_t end, index_t holes) const {
    index_t slot = part.first - (hits(end + part.first) - holes);
    index_t hole = no_index;
    for (index_t item = end + part.first; item < end + part.last; ++item) {
      if (hits.is_hit(item)) continue;
      hole = hole == no_index ? hits.hit_at(slot) : hits.hit_after(hole);
      move(slot++, item, hole);
    }
  }
};

/// Enqueues `move(slot, from, to)` for each move, and the writing of the numbers of moves and of
/// items that stay.
template <class Exec, class Move>
void for_each_move(const Exec& exec, const HitsBefore& hits, IndexArray moves, IndexArray staying,
                   const Move& move) {
  const index_t threads = clamp(hits.size, 1, exec.concurrency());
  launch_range(exec, "winnow::compact::backfill", threads,
               BackfillThread<Move>{hits, threads, moves, staying, move});
}

/// Calls `use(hits)` with the RankedHits of the items that pass `test`.
template <class Exec, class Items, class Test, class Use>
void with_ranked_items(const Exec& exec, const Items& items, const Test& test, const Use& use) {
  if constexpr (Items::may_be_columnar) {
    if (is_columnar(items)) {
      const Scratch<std::uint32_t, Exec> words(exec, word_count(items.size()));
      write_mask(exec, items, test, words.data());
      return use(RankedHits<Exec>(exec, StoredWords{words.data(), items.size()}, {}));
    }
  }
  use(RankedHits<Exec>(exec, TestedItems<Items, Test>{items, test}, {}));
}

/// The same for a source and a predicate. Unlike a marker's, these hits need not be emitted.
template <class Exec, Source S, class Predicate, class Use>
void with_ranked_hits(const Exec& exec, const S& source, const Predicate& predicate,
                      const Use& use) {
  if constexpr (is_stored_mask<S, Predicate>) {
    use(RankedHits<Exec>(exec, StoredWords{source.words().data(), source.size()}, {}));
  } else {
    with_tested(exec, source, predicate, [&](const auto& items, const auto& test) {
      with_ranked_items(exec, items, test, use);
    });
  }
}

}  // namespace winnow::detail
