// Runs a selection from a whole source as planned, and checks the arguments that all share.
#pragma once

#include <winnow/detail/arguments/call.hpp>
#include <winnow/detail/select/by_radix.hpp>
#include <winnow/detail/select/by_sieve.hpp>
#include <winnow/detail/select/by_stream.hpp>
#include <winnow/detail/select/by_tournament.hpp>

namespace winnow::detail {

/// Enqueues the selection of k winners by the back end's strategy for a small k. A call that only
/// ever needs this one is spared the compiling of the others.
template <class Exec, class Order, class Items>
void select_in_one_read(const Exec& exec, const Winners<Order, Items>& winners, int k) {
  if constexpr (is_cpu<Exec>) {
    select_by_streaming(exec, winners, k);
  } else {
    select_by_tournament(exec, winners, k);
  }
}

template <Source S, Direction Best>
struct OrderOf {
  static_assert(Number<item_t<S>>, "winnow: selection needs integer, bool or floating-point items");
  using type = Ordering<item_t<S>, Best>;
};

template <Source S, Direction Best>
using order_t = typename OrderOf<S, Best>::type;

/// Calls `use(winners)`.
template <Direction Best, class Exec, Source S, class Use>
void with_winners(const Exec& exec, const S& source, const StridedArray<item_t<S>>& values,
                  IndexArray indices, Use&& use) {
  with_evaluated(exec, source, [&]<class Items>(const Items& items) {
    use(Winners<order_t<S, Best>, Items>{items, values, indices});
  });
}

/// Enqueues the selection of k winners, for any k above zero.
template <class Exec, class Order, class Items>
void select_winners(const Exec& exec, const Winners<Order, Items>& winners, index_t k,
                    const SelectPlan& plan) {
  switch (plan.strategy) {
    case SelectStrategy::stream:
    case SelectStrategy::tournament:
      return select_in_one_read(exec, winners, static_cast<int>(k));
    case SelectStrategy::sieve:
      if constexpr (!is_cpu<Exec>) return select_by_sieve(exec, winners, k, plan);
      break;
    case SelectStrategy::radix:
      return select_by_radix(exec, winners, k, plan);
  }
  throw_unavailable_strategy();
}

/// Enqueues the selection of as many winners as `values` has slots.
template <Direction Best, class Exec, Source S>
void select_best(const Exec& exec, const S& source, const StridedArray<item_t<S>>& values,
                 IndexArray indices) {
  if (values.size == 0) return;
  with_winners<Best>(exec, source, values, indices, [&](const auto& winners) {
    select_winners(exec, winners, values.size, plan_selection(exec, winners.items, values.size));
  });
}

template <int Rank, class Exec, Source S, AnyView Values>
void check_values(const Call<Exec>& call, const S& source, const Values& values) {
  static_assert(std::same_as<item_t<Values>, item_t<S>>,
                "winnow: the View of selected values needs the item type of the source");
  call.template check_output<Rank>(values, source);
}

/// Compiles for a const View or another item type too, so that the message of `check_values` is
/// the only compile error.
template <Source S, AnyView Value>
item_t<S>* address_of(const Value& value) {
  return reinterpret_cast<item_t<S>*>(array_of(value).data);
}

/// Checks the outputs of a selection, which are Views of rank Rank.
template <int Rank, class Exec, Source S, AnyView Values, AnyView Indices>
void check_selection(const Call<Exec>& call, const S& source, const Values& values,
                     const Indices& indices) {
  const index_t n = call.check_source(source);
  check_values<Rank>(call, source, values);
  call.template check_index_output<Rank>(indices, n - 1, source, values);
  call.check_same_shape(values, indices);
  if (size_of(indices) > n) call.check_fits(indices, no_index);
}

}  // namespace winnow::detail
