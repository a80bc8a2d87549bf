// Counts as an accumulation of ones.
#pragma once

#include <winnow/core/skip_no_index.hpp>
#include <winnow/detail/accumulate/coordinates.hpp>
#include <winnow/detail/accumulate/engine.hpp>

namespace winnow::detail {

template <Skipping... Skip, class Exec, Source Bins, AnyTarget Counts>
void count_bins(const char* call, const Exec& exec, const Bins& bins, const Counts& counts,
                const ErrorReport& report) {
  using Use = ToBin<entry_t<Counts>, Sum, skips<target_rank<Counts>, Counts, Skip...>()>;
  with_places<target_rank<Counts>>(
      call, bins, counts, SlotOrder::in_place, [&](const auto& items, const auto& places) {
        accumulate_items<CountInPlace>(exec, zip(Use{}, items), places, report);
      });
}

template <Skipping... Skip, class Exec, Source Bins, AnyTarget Counts, AnyView... Rejected>
void add_counts(const Exec& exec, const Bins& bins, const Counts& counts,
                const Rejected&... rejected) {
  const Call<Exec> call("winnow::bincount");
  constexpr int rank = target_rank<Counts>;
  static_assert(rank >= 1 && rank <= most_target_rank, "winnow: a target needs a rank from 1 to 4");
  const auto& view = plain_view(counts);
  const index_t items = check_bins_for<rank>(call, bins, counts);
  call.template check_index_output<rank>(view, items, bins);
  (call.template check_index_output<0>(rejected, items, bins, view), ...);
  report_errors<rank>(
      call, exec, counts, 0,
      [&](const ErrorReport& report) {
        count_bins<Skip...>(call.name(), exec, bins, counts, report);
      },
      rejected...);
}

}  // namespace winnow::detail
