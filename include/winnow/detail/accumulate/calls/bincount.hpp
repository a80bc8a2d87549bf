// Counts as an accumulation of ones.
#pragma once

#include <winnow/detail/accumulate/coordinates.hpp>
#include <winnow/detail/accumulate/engine.hpp>

namespace winnow::detail {

template <class Exec, Source Bins, AnyTarget Counts>
void count_bins(const char* call, const Exec& exec, const Bins& bins, const Counts& counts,
                const ErrorReport& report) {
  with_places<target_rank<Counts>>(
      call, bins, counts, SlotOrder::in_place, [&](const auto& items, const auto& places) {
        accumulate_items<CountInPlace>(exec, zip(ToBin<entry_t<Counts>, Sum>{}, items), places,
                                       report);
      });
}

}  // namespace winnow::detail
