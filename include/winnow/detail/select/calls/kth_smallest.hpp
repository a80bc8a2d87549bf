// What kth_smallest and kth_largest share.
#pragma once

#include <winnow/detail/select/engine.hpp>

namespace winnow::detail {

template <class Order, class Items>
struct StoreKth {
  Items items;
  SearchedRank k;
  const RadixState<typename Order::Key>* state;
  typename Order::Value* value;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const {
    if (k.get() != 0) *value = value_of<Order>(state->bound, items);
  }
};

/// Enqueues the writing of the k-th best value, for a k from 1 to n.
template <class Order, class Exec, class Items>
void select_kth(const Exec& exec, const Items& source, index_t k,
                const std::optional<BracketPlan>& plan, typename Order::Value* value) {
  const Scratch<RadixState<typename Order::Key>, Exec> state(exec, 1);
  search_narrowed<Order, Goal::value>(
      exec, source, k, plan,
      [&]<class Searched>(const Searched& items, SearchedRank wanted, const index_t* /*indices*/) {
        find_radix_bound<Order>(exec, items, {wanted, Goal::value}, state.data());
        launch_range(exec, "winnow::select::store_kth", 1,
                     StoreKth<Order, Searched>{items, wanted, state.data(), value});
      });
}

template <Direction Best, class Exec, Source S>
void write_kth(const Call<Exec>& call, const Exec& exec, const S& source, index_t rank,
               item_t<S>* value) {
  const index_t n = call.check_source(source);
  if (rank < 0 || rank >= n) {
    call.refuse("there is no rank " + std::to_string(rank) + " among the " + std::to_string(n) +
                " items of " + describe(source));
  }
  with_evaluated(exec, source, [&](const auto& items) {
    select_kth<order_t<S, Best>>(exec, items, rank + 1,
                                 plan_selection(exec, items, rank + 1, Goal::value).bracket, value);
  });
}

template <Direction Best, class Exec, Source S>
item_t<S> kth_best(const char* name, const Exec& exec, const S& source, index_t rank) {
  const Call<Exec> call(name);
  const Readback<item_t<S>, Exec> value(exec);
  write_kth<Best>(call, exec, source, rank, value.data());
  return value.wait();
}

template <Direction Best, class Exec, Source S, AnyView Value>
void kth_best(const char* name, const Exec& exec, const S& source, index_t rank,
              const Value& value) {
  const Call<Exec> call(name);
  check_values<0>(call, source, value);
  write_kth<Best>(call, exec, source, rank, address_of<S>(value));
}

}  // namespace winnow::detail
