// scatter_add over all ranks, and the sharing of its errors.
#pragma once

#include <winnow/detail/accumulate/calls/scatter_add.hpp>
#include <winnow/detail/mpi/totals.hpp>

namespace winnow::detail {

template <class Op, class Exec, Source Bins, Source Values, AnyTarget View>
void scatter_add_of_all(Op op, MPI_Comm comm, const Exec& exec, const Bins& bins,
                        const Values& values, const View& target) {
  collectively<Exec>("winnow::mpi::scatter_add", comm, [&](const Call<Exec>& call, Ranks& ranks) {
    check_scatter<Op>(call, bins, values, target);
    const TargetGeometry geometry = geometry_of(target);
    auto shape = static_cast<std::uint64_t>(geometry.rank);
    for (int d = 0; d < geometry.rank; ++d)
      shape = fold_code(fold_code(shape, geometry.begins[d]), geometry.extents[d]);
    expect_same_sums<entry_t<View>>(call.name(), ranks, op);
    ranks.expect_same("the number of bins", geometry.extents[0]);
    ranks.expect_same_code("the shape of the target, or its first indices,", shape);

    const double resolution = resolution_of(call.name(), op);
    const Readback<CallErrors, Exec> readback(exec);
    with_scattered<Op>(call.name(), bins, values, target, resolution, SlotOrder::row_major,
                       [&](const auto& producer, const auto& places) {
                         add_items_of_all<Op>(ranks, exec, producer, places,
                                              report_into(readback.data()));
                       });
    const CallErrors own = readback.wait();
    const index_t bad_bins = ranks.agree(own.bad_bins.count);
    // A rank that has an example, or a value that does not fit, tells the others.
    throw_call_errors<index_count<Values, View>>(call, own, bad_bins, target, resolution,
                                                 "of all ranks arrived");
    if (bad_bins != 0 || resolution != 0 ||
        (std::same_as<Op, Exact> && std::integral<entry_t<View>>))
      ranks.agree();
  });
}

}  // namespace winnow::detail
