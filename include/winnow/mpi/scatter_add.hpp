// scatter_add over all ranks, into a target of which every rank holds a copy.
#pragma once

#include <winnow/accumulate/scatter_add.hpp>
#include <winnow/detail/mpi/totals.hpp>

namespace winnow {
namespace detail {

template <class Op, class Exec, Source Bins, Source Values, AnyView View>
void scatter_add_of_all(MPI_Comm comm, const Exec& exec, const Bins& bins, const Values& values,
                        const View& target) {
  collectively<Exec>("winnow::mpi::scatter_add", comm, [&](const Call<Exec>& call, Ranks& ranks) {
    check_scatter<Op>(call, bins, values, target);
    const auto common = common_target_of(target);
    const Layout& layout = common.layout;
    expect_same_sums<item_t<View>, Op>(ranks);
    ranks.expect_same("the number of bins", layout.bins);
    ranks.expect_same("the number of columns", layout.columns);

    const Readback<Rejections, Exec> readback(exec);
    with_scattered<Op, View>(bins, values, [&](const auto& producer) {
      add_items_of_all<Op>(ranks, exec, producer, common, report_into(readback.data()));
    });
    const auto [own, overflows] = readback.wait();
    const index_t strays = ranks.agree(own.count);
    const auto context = [&] {
      return "of " + describe(target) + "; all other items of all ranks arrived";
    };
    if (overflows != 0) throw_target_overflow(call.name(), overflows, strays, context());
    // A rank that has an example tells the others.
    if (own.count != 0) {
      throw_bins_out_of_range(call.name(), strays, own.example_text(), layout.bins,
                              view_rank<View> == 2 ? layout.columns : no_index, context());
    }
    if (strays != 0 || (std::same_as<Op, Exact> && std::integral<item_t<View>>)) ranks.agree();
  });
}

}  // namespace detail

namespace mpi {

/// Adds the values of all ranks, once, to each rank's target. Throws `std::invalid_argument`,
/// before writing, where the call for one process does and if the targets differ in shape or type.
/// Throws `std::out_of_range`, after adding all other items, if a bin does not exist.
template <ExecutionSpace Exec, Source Bins, Source Values, AnyView Target>
void scatter_add(MPI_Comm comm, const Exec& exec, const Bins& bins, const Values& values,
                 const Target& target) {
  detail::scatter_add_of_all<Sum>(comm, exec, bins, values, target);
}

/// Each bin becomes the true sum of its old value and the items of all ranks, rounded once.
/// Throws `std::overflow_error` if one of an integer target wraps around.
template <ExecutionSpace Exec, Source Bins, Source Values, AnyView Target>
void scatter_add(MPI_Comm comm, const Exec& exec, const Bins& bins, const Values& values,
                 const Target& target, Exact /*exact*/) {
  detail::scatter_add_of_all<Exact>(comm, exec, bins, values, target);
}

}  // namespace mpi
}  // namespace winnow
