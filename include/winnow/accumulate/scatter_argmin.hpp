// scatter_argmin and scatter_argmax: the best value in each bin and its index, in the order of
// `argmin` or `argmax`. A bin without items gets `no_index` and the worst number of the type.
#pragma once

#include <winnow/detail/accumulate/calls/scatter_argmin.hpp>

namespace winnow {

/// Returns Views of length `n_bins`. Waits for `exec`. Throws `std::invalid_argument` if the shapes
/// differ or `n_bins` is negative, and `std::out_of_range` if a bin does not exist.
template <ExecutionSpace Exec, Source Bins, Source Values>
detail::selection_t<Values, Exec> scatter_argmin(const Exec& exec, const Bins& bins,
                                                 const Values& values, std::int64_t n_bins) {
  return detail::best_per_bin<Direction::smallest>("winnow::scatter_argmin", exec, bins, values,
                                                   n_bins);
}

/// Overwrites two Views with an entry per bin. Waits, throws and takes `rejected` as `scatter_add`.
template <ExecutionSpace Exec, Source Bins, Source Values, AnyView Bests, AnyView Indices,
          AnyView... Rejected>
requires(sizeof...(Rejected) <= 1) void scatter_argmin(const Exec& exec, const Bins& bins,
                                                       const Values& values, const Bests& bests,
                                                       const Indices& indices,
                                                       const Rejected&... rejected) {
  detail::scatter_best<Direction::smallest>(detail::Call<Exec>("winnow::scatter_argmin"), exec,
                                            bins, values, bests, indices, rejected...);
}

/// The mirrors of `scatter_argmin`.
template <ExecutionSpace Exec, Source Bins, Source Values>
detail::selection_t<Values, Exec> scatter_argmax(const Exec& exec, const Bins& bins,
                                                 const Values& values, std::int64_t n_bins) {
  return detail::best_per_bin<Direction::largest>("winnow::scatter_argmax", exec, bins, values,
                                                  n_bins);
}

template <ExecutionSpace Exec, Source Bins, Source Values, AnyView Bests, AnyView Indices,
          AnyView... Rejected>
requires(sizeof...(Rejected) <= 1) void scatter_argmax(const Exec& exec, const Bins& bins,
                                                       const Values& values, const Bests& bests,
                                                       const Indices& indices,
                                                       const Rejected&... rejected) {
  detail::scatter_best<Direction::largest>(detail::Call<Exec>("winnow::scatter_argmax"), exec, bins,
                                           values, bests, indices, rejected...);
}

}  // namespace winnow
