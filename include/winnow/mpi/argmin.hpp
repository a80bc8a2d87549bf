// argmin and argmax over all ranks, in the order of the calls for one process.
#pragma once

#include <winnow/detail/mpi/finalists.hpp>
#include <winnow/select/argmin.hpp>

namespace winnow {
namespace detail {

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

}  // namespace detail

namespace mpi {

/// Returns the smallest item and its global index, which is `no_index` if no rank has an item.
template <ExecutionSpace Exec, Source S>
ValueAndIndex<item_t<S>> argmin(MPI_Comm comm, const Exec& exec, const S& source) {
  return detail::arg_best_of_all<detail::Direction::smallest>("winnow::mpi::argmin", comm, exec,
                                                              source);
}

/// The mirror of `argmin`.
template <ExecutionSpace Exec, Source S>
ValueAndIndex<item_t<S>> argmax(MPI_Comm comm, const Exec& exec, const S& source) {
  return detail::arg_best_of_all<detail::Direction::largest>("winnow::mpi::argmax", comm, exec,
                                                             source);
}

}  // namespace mpi
}  // namespace winnow
