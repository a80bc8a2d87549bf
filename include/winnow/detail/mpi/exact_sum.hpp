// An exact sum over all ranks, as an accumulation into one bin.
#pragma once

#include <winnow/accumulate/exact_sum.hpp>
#include <winnow/detail/mpi/totals.hpp>

namespace winnow::detail {

template <class Exec, Source S>
exact_sum_t<S> exact_sum_of_all(MPI_Comm comm, const Exec& exec, const S& source) {
  using T = exact_sum_t<S>;
  static_assert(Number<real_t<T>>, "winnow::mpi::exact_sum: the items must be numbers");
  const auto body = [&](const Call<Exec>& call, Ranks& ranks) {
    call.check_source(source);
    expect_same_sums<T>(call.name(), ranks, Exact{});
    const Readback<T, Exec> readback(exec);
    const auto target = cleared_sum(exec, readback.data());
    with_items(source, [&](const auto& items) {
      add_items_of_all<Exact>(ranks, exec, zip(ToOnlyBin{}, items), target, {});
    });
    const T sum = readback.wait();
    ranks.agree();
    return sum;
  };
  return collectively<Exec>("winnow::mpi::exact_sum", comm, body);
}

}  // namespace winnow::detail
