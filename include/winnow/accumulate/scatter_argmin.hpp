// scatter_argmin and scatter_argmax: the best value in each bin and its index, in the order of
// `argmin` or `argmax`. A bin without items gets `no_index` and the worst number of the type.
// `skip_no_index` may come last.
#pragma once

#include <winnow/core/skip_no_index.hpp>
#include <winnow/detail/accumulate/calls/scatter_argmin.hpp>

namespace winnow {

/// Returns Views of length `n_bins`. Waits for `exec`. Throws `std::invalid_argument` if the shapes
/// differ or `n_bins` is negative, and `std::out_of_range` if a bin does not exist.
template <ExecutionSpace Exec, Source Bins, Source Values, Skipping... Skip>
detail::selection_t<Values, Exec> scatter_argmin(const Exec& exec, const Bins& bins,
                                                 const Values& values, std::int64_t n_bins,
                                                 Skip... /*skip*/) {
  return detail::best_per_bin<Direction::smallest, sizeof...(Skip) != 0>(
      "winnow::scatter_argmin", exec, bins, values, n_bins);
}

/// Overwrites two Views with an entry per bin. Waits, throws and takes `rejected` as `scatter_add`.
template <ExecutionSpace Exec, Source Bins, Source Values, AnyView Bests, AnyView Indices,
          Skipping... Skip>
void scatter_argmin(const Exec& exec, const Bins& bins, const Values& values, const Bests& bests,
                    const Indices& indices, Skip... /*skip*/) {
  detail::scatter_best<Direction::smallest, sizeof...(Skip) != 0>(
      detail::Call<Exec>("winnow::scatter_argmin"), exec, bins, values, bests, indices);
}

template <ExecutionSpace Exec, Source Bins, Source Values, AnyView Bests, AnyView Indices,
          AnyView Rejected, Skipping... Skip>
void scatter_argmin(const Exec& exec, const Bins& bins, const Values& values, const Bests& bests,
                    const Indices& indices, const Rejected& rejected, Skip... /*skip*/) {
  detail::scatter_best<Direction::smallest, sizeof...(Skip) != 0>(
      detail::Call<Exec>("winnow::scatter_argmin"), exec, bins, values, bests, indices, rejected);
}

/// The mirrors of `scatter_argmin`.
template <ExecutionSpace Exec, Source Bins, Source Values, Skipping... Skip>
detail::selection_t<Values, Exec> scatter_argmax(const Exec& exec, const Bins& bins,
                                                 const Values& values, std::int64_t n_bins,
                                                 Skip... /*skip*/) {
  return detail::best_per_bin<Direction::largest, sizeof...(Skip) != 0>("winnow::scatter_argmax",
                                                                        exec, bins, values, n_bins);
}

template <ExecutionSpace Exec, Source Bins, Source Values, AnyView Bests, AnyView Indices,
          Skipping... Skip>
void scatter_argmax(const Exec& exec, const Bins& bins, const Values& values, const Bests& bests,
                    const Indices& indices, Skip... /*skip*/) {
  detail::scatter_best<Direction::largest, sizeof...(Skip) != 0>(
      detail::Call<Exec>("winnow::scatter_argmax"), exec, bins, values, bests, indices);
}

template <ExecutionSpace Exec, Source Bins, Source Values, AnyView Bests, AnyView Indices,
          AnyView Rejected, Skipping... Skip>
void scatter_argmax(const Exec& exec, const Bins& bins, const Values& values, const Bests& bests,
                    const Indices& indices, const Rejected& rejected, Skip... /*skip*/) {
  detail::scatter_best<Direction::largest, sizeof...(Skip) != 0>(
      detail::Call<Exec>("winnow::scatter_argmax"), exec, bins, values, bests, indices, rejected);
}

}  // namespace winnow
