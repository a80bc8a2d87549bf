// bincount: the number of items in each bin. `skip_no_index` may come last.
#pragma once

#include <winnow/detail/accumulate/calls/bincount.hpp>
#include <winnow/detail/memory/allocate.hpp>

namespace winnow {

/// Returns the counts. Waits for `exec`. Throws `std::invalid_argument` for a negative `n_bins`,
/// and `std::out_of_range` if a bin does not exist.
template <ExecutionSpace Exec, Source Bins, Skipping... Skip>
detail::vector_t<std::int64_t, Exec> bincount(const Exec& exec, const Bins& bins,
                                              std::int64_t n_bins, Skip... /*skip*/) {
  const detail::Call<Exec> call("winnow::bincount");
  detail::check_bins(call, bins);
  detail::require_in_range(call.name(), "n_bins", n_bins, detail::most_items);
  auto counts =
      detail::allocate<detail::vector_t<std::int64_t, Exec>>(exec, call.label("counts"), n_bins);
  detail::launch_range(exec, "winnow::accumulate::start", n_bins,
                       detail::Fill<std::int64_t>{counts.data(), 0});
  detail::throw_on_bad_bins_in(call, exec, bins, n_bins, [&](const detail::ErrorReport& report) {
    detail::count_bins<Skip...>(call.name(), exec, bins, counts, report);
  });
  return counts;
}

/// Adds to `counts`, of rank 1 to 4, and otherwise behaves as `scatter_add`. Throws
/// `std::invalid_argument` if the type of `counts` cannot hold the number of items. A count that
/// wraps around nonetheless gives `std::overflow_error`, or counts in `rejected`.
template <ExecutionSpace Exec, Source Bins, AnyTarget Counts, Skipping... Skip>
void bincount(const Exec& exec, const Bins& bins, const Counts& counts, Skip... /*skip*/) {
  detail::add_counts<Skip...>(exec, bins, counts);
}

template <ExecutionSpace Exec, Source Bins, AnyTarget Counts, AnyView Rejected, Skipping... Skip>
void bincount(const Exec& exec, const Bins& bins, const Counts& counts, const Rejected& rejected,
              Skip... /*skip*/) {
  detail::add_counts<Skip...>(exec, bins, counts, rejected);
}

}  // namespace winnow
