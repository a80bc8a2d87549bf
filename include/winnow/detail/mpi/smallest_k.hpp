// The k best of each rank's k best.
#pragma once

#include <winnow/detail/memory/allocate.hpp>
#include <winnow/detail/mpi/collective.hpp>
#include <winnow/detail/mpi/finalists.hpp>
#include <winnow/detail/primitives/selection.hpp>
#include <winnow/detail/select/engine.hpp>

namespace winnow::detail {

/// One rank's winners as finalists, followed by padding.
template <class Order>
struct OwnFinalists {
  StridedArray<typename Order::Value> values;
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
    const StridedArray<item_t<S>> own_values{values.data(), 1, min(count, n)};
    select_best<Best>(exec, source, own_values, IndexArray(indices));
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

}  // namespace winnow::detail
