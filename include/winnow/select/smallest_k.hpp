// smallest_k and largest_k: the k best items, exact and sorted best first. Ties go to the lower
// index, -0.0 ties with +0.0, NaN comes last in both directions, and values keep their bits.
#pragma once

#include <winnow/core/results.hpp>
#include <winnow/detail/select/engine.hpp>

namespace winnow {

namespace detail {

template <Direction Best, class Exec, Source S>
selection_t<S, Exec> best_k(const char* name, const Exec& exec, const S& source, index_t k) {
  const Call<Exec> call(name);
  require_in_range(name, "k", k, highest<index_t>);
  const index_t count = min(k, call.check_source(source));
  selection_t<S, Exec> best{allocate<vector_t<item_t<S>, Exec>>(exec, call.label("values"), count),
                            allocate<vector_t<index_t, Exec>>(exec, call.label("indices"), count)};
  select_best<Best>(exec, source, slots_of(best.values), IndexSlots(best.indices));
  wait_for(exec);
  return best;
}

template <Direction Best, class Exec, Source S, AnyView Values, AnyView Indices>
void best_k(const char* name, const Exec& exec, const S& source, const Values& values,
            const Indices& indices) {
  const Call<Exec> call(name);
  check_selection<1>(call, source, values, indices);
  select_best<Best>(exec, source, slots_of(values), IndexSlots(indices));
}

}  // namespace detail

/// Returns the min(k, n) smallest items and their indices. Waits for `exec`.
/// Throws `std::invalid_argument` for a negative k.
template <ExecutionSpace Exec, Source S>
detail::selection_t<S, Exec> smallest_k(const Exec& exec, const S& source, std::int64_t k) {
  return detail::best_k<detail::Direction::smallest>("winnow::smallest_k", exec, source, k);
}

/// Enqueues the filling of two Views, whose length is k. Slots past the last item get `no_index`.
/// Throws `std::invalid_argument` if the lengths differ, the type of `indices` is too narrow, or
/// arguments overlap.
template <ExecutionSpace Exec, Source S, AnyView Values, AnyView Indices>
void smallest_k(const Exec& exec, const S& source, const Values& values, const Indices& indices) {
  detail::best_k<detail::Direction::smallest>("winnow::smallest_k", exec, source, values, indices);
}

/// The mirrors of `smallest_k`.
template <ExecutionSpace Exec, Source S>
detail::selection_t<S, Exec> largest_k(const Exec& exec, const S& source, std::int64_t k) {
  return detail::best_k<detail::Direction::largest>("winnow::largest_k", exec, source, k);
}

template <ExecutionSpace Exec, Source S, AnyView Values, AnyView Indices>
void largest_k(const Exec& exec, const S& source, const Values& values, const Indices& indices) {
  detail::best_k<detail::Direction::largest>("winnow::largest_k", exec, source, values, indices);
}

}  // namespace winnow
