// backfill_plan: the fewest moves that close the holes left by removing the hits. After
// `x(to(m)) = x(from(m))` for every m, in any order, the items that were not hits come
// first. Both lists ascend. Without a predicate, the nonzero items are the hits.
#pragma once

#include <winnow/core/growing.hpp>
#include <winnow/detail/compact/calls/backfill_plan.hpp>
#include <winnow/detail/primitives/growing.hpp>

namespace winnow {

template <class MemorySpace>
struct BackfillPlan {
  Kokkos::View<std::int64_t*, MemorySpace> from;
  Kokkos::View<std::int64_t*, MemorySpace> to;
};

/// Returns the moves. Waits for `exec`.
template <ExecutionSpace Exec, Source S, Functor Predicate = detail::Nonzero>
BackfillPlan<typename Exec::memory_space> backfill_plan(const Exec& exec, const S& source,
                                                        const Predicate& predicate = {}) {
  const detail::Call<Exec> call("winnow::backfill_plan");
  call.check_source(source);
  return detail::making_room([&] {
    BackfillPlan<typename Exec::memory_space> plan;
    detail::with_ranked_hits(exec, source, predicate, [&](const detail::RankedHits<Exec>& hits) {
      const std::int64_t count = detail::count_moves(exec, hits.before());
      plan.from = detail::allocate<decltype(plan.from)>(exec, call.label("from"), count);
      plan.to = detail::allocate<decltype(plan.to)>(exec, call.label("to"), count);
      detail::list_moves(exec, hits.before(), plan.from, plan.to, {});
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
  detail::with_ranked_hits(exec, source, predicate, [&](const detail::RankedHits<Exec>& hits) {
    detail::list_moves(exec, hits.before(), from, to, detail::IndexArray(count));
  });
}

template <ExecutionSpace Exec, Source S, AnyView From, AnyView To, AnyView Count>
void backfill_plan(const Exec& exec, const S& source, const From& from, const To& to,
                   const Count& count) {
  winnow::backfill_plan(exec, source, detail::Nonzero{}, from, to, count);
}

/// Returns the number of moves, all of which are then in the lists. Waits for `exec`.
template <ExecutionSpace Exec, Source S, Functor Predicate, AnyView From, AnyView To>
std::int64_t backfill_plan(const Exec& exec, const S& source, const Predicate& predicate,
                           Growing<From> from, Growing<To> to) {
  const detail::Call<Exec> call("winnow::backfill_plan");
  const auto enqueue = [&](const auto& count) {
    winnow::backfill_plan(exec, source, predicate, detail::as_far_as(from.view, to.view),
                          detail::as_far_as(to.view, from.view), count);
  };
  return detail::fill_growing(call, exec, enqueue, from.view, to.view);
}

template <ExecutionSpace Exec, Source S, AnyView From, AnyView To>
std::int64_t backfill_plan(const Exec& exec, const S& source, Growing<From> from, Growing<To> to) {
  return winnow::backfill_plan(exec, source, detail::Nonzero{}, from, to);
}

}  // namespace winnow
