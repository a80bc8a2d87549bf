// Counts as an accumulation of ones.
#pragma once

#include <winnow/detail/accumulate/engine.hpp>
#include <winnow/detail/accumulate/zip.hpp>

namespace winnow::detail {

template <class Exec, Source Bins, AnyView Counts>
void count_bins(const Exec& exec, const Bins& bins, const Counts& counts,
                const ErrorReport& report) {
  with_items(bins, [&](const auto& items) {
    accumulate_items<CountInPlace>(exec, zip(ToBin<item_t<Counts>, Sum>{}, items),
                                   target_of(counts), report);
  });
}

}  // namespace winnow::detail
