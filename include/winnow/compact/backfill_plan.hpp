// backfill_plan: the fewest moves that close the holes left by removing the hits. After
// `x(to(m)) = x(from(m))` for every m, in any order, the items that were not hits come
// first. Both lists ascend. Without a predicate, the nonzero items are the hits.
#pragma once

#include <winnow/compact/count_if.hpp>
#include <winnow/detail/compact/emitters.hpp>

namespace winnow {

template <class MemorySpace>
struct BackfillPlan {
  Kokkos::View<std::int64_t*, MemorySpace> from;
  Kokkos::View<std::int64_t*, MemorySpace> to;
};

namespace detail {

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
  Slots<From> from;
  Slots<To> to;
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
  IndexSlots moves;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const { moves.store(0, counts->misplaced / 2); }
};

/// Enqueues the writing of the number of moves, then of the moves to the pair `outputs()`.
template <class Exec, Source S, class Predicate, class Outputs>
void plan_backfill(const Exec& exec, const S& source, const Predicate& predicate, IndexSlots moves,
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
              IndexSlots(&counts.data()->hits));
  launch_range(exec, "winnow::compact::mark_misplaced", word_count(n),
               MarkMisplaced{hits, words.data(), n, counts.data()});
  const MarkedHits<Exec> misplaced(exec, StoredWords{words.data(), n},
                                   IndexSlots(&counts.data()->misplaced));
  launch_range(exec, "winnow::compact::count_moves", 1, StoreMoveCount{counts.data(), moves});
  const auto [from, to] = outputs();
  using Emitter = EmitMoves<typename decltype(from)::value_type, typename decltype(to)::value_type>;
  misplaced.emit(Emitter{{}, slots_of(from), slots_of(to), counts.data()});
}

}  // namespace detail

/// Returns the moves. Waits for `exec`.
template <ExecutionSpace Exec, Source S, Functor Predicate = detail::Nonzero>
BackfillPlan<typename Exec::memory_space> backfill_plan(const Exec& exec, const S& source,
                                                        const Predicate& predicate = {}) {
  const detail::Call<Exec> call("winnow::backfill_plan");
  call.check_source(source);
  return detail::making_room([&] {
    const detail::Readback<std::int64_t, Exec> moves(exec);
    BackfillPlan<typename Exec::memory_space> plan;
    detail::plan_backfill(exec, source, predicate, detail::IndexSlots(moves.data()), [&] {
      const std::int64_t count = moves.wait();
      plan.from = detail::allocate<decltype(plan.from)>(exec, call.label("from"), count);
      plan.to = detail::allocate<decltype(plan.to)>(exec, call.label("to"), count);
      return plan;
    });
    detail::wait_for(exec);
    return plan;
  });
}

/// Enqueues the filling of `from` and `to` as far as they reach, and of the rank-0 View `count`
/// with the full number of moves. Throws `std::invalid_argument` if their lengths differ, an
/// output's type is too narrow, or arguments overlap.
template <ExecutionSpace Exec, Source S, Functor Predicate, AnyView From, AnyView To, AnyView Count>
void backfill_plan(const Exec& exec, const S& source, const Predicate& predicate, const From& from,
                   const To& to, const Count& count) {
  const detail::Call<Exec> call("winnow::backfill_plan");
  const std::int64_t n = call.check_source(source);
  call.template check_index_output<1>(from, n - 1, source);
  call.template check_index_output<1>(to, n - 1, source, from);
  call.template check_index_output<0>(count, n / 2, source, from, to);
  call.check_same_shape(from, to);
  detail::plan_backfill(exec, source, predicate, detail::IndexSlots(count),
                        [&] { return std::pair(from, to); });
}

template <ExecutionSpace Exec, Source S, AnyView From, AnyView To, AnyView Count>
void backfill_plan(const Exec& exec, const S& source, const From& from, const To& to,
                   const Count& count) {
  winnow::backfill_plan(exec, source, detail::Nonzero{}, from, to, count);
}

}  // namespace winnow
