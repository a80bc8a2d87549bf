// The best of each rank's best item.
#pragma once

#include <winnow/detail/mpi/collective.hpp>
#include <winnow/detail/mpi/finalists.hpp>
#include <winnow/detail/select/calls/argmin.hpp>

namespace winnow::detail {

template <Direction Best, class Exec, Source S>
ValueAndIndex<item_t<S>> arg_best_of_all(const char* name, MPI_Comm comm, const Exec& exec,
                                         const S& source) {
  return collectively<Exec>(name, comm, [&](const Call<Exec>& /*call*/, Ranks& ranks) {
    ranks.expect_same_code("the type of the items", type_code<item_t<S>>);
    const auto own = arg_best<Best>(name, exec, source);
    ranks.agree();
    auto best =
        Finalist<order_t<S, Best>>::of(own.value, own.index, ranks.sum_before(size_of(source)));
    keep_best_of_all(ranks, &best, 1);
    return ValueAndIndex<item_t<S>>{best.value(), best.index};
  });
}

}  // namespace winnow::detail
