// smallest_k and largest_k over all ranks, in the order of the calls for one process.
#pragma once

#include <winnow/detail/mpi/finalists.hpp>
#include <winnow/select/smallest_k.hpp>

namespace winnow {
namespace detail {

/// One rank's winners as finalists, followed by padding.
template <class Order>
struct OwnFinalists {
  Slots<typename Order::Value> values;
  const index_t* indices;
  index_t first;

  KOKKOS_FUNCTION Finalist<Order> operator()(index_t place) const {
    if (place >= values.size) return {0, index_t{no_index}};
    return Finalist<Order>::of(values[place], indices[place], first);
  }
};

template <class Order>
struct StoreFinalists {
  const Finalist<Order>* list;
  typename Order::Value* values;
  index_t* indices;

  KOKKOS_FUNCTION void operator()(index_t place) const {
    const Finalist<Order> finalist = list[place];
    values[place] = finalist.value();
    indices[place] = finalist.index;
  }
};

template <Direction Best, class Exec, Source S>
selection_t<S, Exec> best_k_of_all(const char* name, MPI_Comm comm, const Exec& exec,
                                   const S& source, index_t k) {
  using Order = order_t<S, Best>;
  return collectively<Exec>(name, comm, [&](const Call<Exec>& call, Ranks& ranks) {
    require_in_range(name, "k", k, highest<index_t>);
    ranks.expect_same_code("the type of the items", type_code<item_t<S>>);
    ranks.expect_same("k", k);
    const index_t n = call.check_source(source);
    const index_t count = min(k, ranks.agree(n));
    const index_t first = ranks.sum_before(n);
    require_in_range(name, "the number of winners", count, most_finalists);

    const auto values = allocate<vector_t<item_t<S>, Exec>>(exec, call.label("values"), count);
    const auto indices = allocate<vector_t<index_t, Exec>>(exec, call.label("indices"), count);
    const Slots<item_t<S>> own_values{values.data(), 1, min(count, n)};
    select_best<Best>(exec, source, own_values, IndexSlots(indices));
    const Stage<Finalist<Order>, Exec> list(exec, count);
    list.fill(count, OwnFinalists<Order>{own_values, indices.data(), first});

    ranks.agree();
    keep_best_of_all(ranks, list.data(), count);
    launch_range(exec, "winnow::mpi::store_finalists", count,
                 StoreFinalists<Order>{list.data(), values.data(), indices.data()});
    wait_for(exec);
    ranks.agree();
    return selection_t<S, Exec>{values, indices};
  });
}

}  // namespace detail

namespace mpi {

/// Returns the min(k, n) smallest of all n items, and their global indices. Throws
/// `std::invalid_argument` for a k that is negative or differs, and for over 2^26 winners.
template <ExecutionSpace Exec, Source S>
detail::selection_t<S, Exec> smallest_k(MPI_Comm comm, const Exec& exec, const S& source,
                                        std::int64_t k) {
  return detail::best_k_of_all<detail::Direction::smallest>("winnow::mpi::smallest_k", comm, exec,
                                                            source, k);
}

/// The mirror of `smallest_k`.
template <ExecutionSpace Exec, Source S>
detail::selection_t<S, Exec> largest_k(MPI_Comm comm, const Exec& exec, const S& source,
                                       std::int64_t k) {
  return detail::best_k_of_all<detail::Direction::largest>("winnow::mpi::largest_k", comm, exec,
                                                           source, k);
}

}  // namespace mpi
}  // namespace winnow
