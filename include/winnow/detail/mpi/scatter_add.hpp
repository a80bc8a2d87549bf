// scatter_add over all ranks, and the sharing of its errors.
#pragma once

#include <winnow/detail/accumulate/calls/scatter_add.hpp>
#include <winnow/detail/mpi/totals.hpp>

namespace winnow::detail {

template <class Op, class Exec, Source Bins, Source Values, AnyView View>
void scatter_add_of_all(MPI_Comm comm, const Exec& exec, const Bins& bins, const Values& values,
                        const View& target) {
  collectively<Exec>("winnow::mpi::scatter_add", comm, [&](const Call<Exec>& call, Ranks& ranks) {
    check_scatter<Op>(call, bins, values, target);
    const auto common = common_target_of(target);
    const TargetLayout& layout = common.layout;
    expect_same_sums<item_t<View>, Op>(ranks);
    ranks.expect_same("the number of bins", layout.bins);
    ranks.expect_same("the number of columns", layout.columns);

    const Readback<CallErrors, Exec> readback(exec);
    with_scattered<Op, View>(bins, values, [&](const auto& producer) {
      add_items_of_all<Op>(ranks, exec, producer, common, report_into(readback.data()));
    });
    const auto [own, overflows] = readback.wait();
    const index_t bad_bins = ranks.agree(own.count);
    const auto context = [&] {
      return "of " + describe(target) + "; all other items of all ranks arrived";
    };
    if (overflows != 0) throw_target_overflow(call.name(), overflows, bad_bins, context());
    // A rank that has an example tells the others.
    if (own.count != 0) {
      throw_bins_out_of_range(call.name(), bad_bins, own.example_text(), layout.bins,
                              view_rank<View> == 2 ? layout.columns : no_index, context());
    }
    if (bad_bins != 0 || (std::same_as<Op, Exact> && std::integral<item_t<View>>)) ranks.agree();
  });
}

}  // namespace winnow::detail
