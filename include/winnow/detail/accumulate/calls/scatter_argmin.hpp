// What scatter_argmin and scatter_argmax share. One read finds each bin's best value, and a second
// the lowest index that has it.
#pragma once

#include <winnow/detail/accumulate/coordinates.hpp>
#include <winnow/detail/accumulate/engine.hpp>
#include <winnow/detail/memory/allocate.hpp>
#include <winnow/detail/primitives/selection.hpp>

namespace winnow::detail {

template <class Order>
struct StartBests {
  StridedArray<typename Order::Value> values;
  IndexArray indices;

  KOKKOS_FUNCTION void operator()(index_t bin) const {
    values[bin] = Order::value(Order::worst_key);
    indices.store(bin, no_index);
  }
};

template <class Order>
struct ToBinIfBest {
  static constexpr bool takes_weights = true;
  StridedArray<typename Order::Value> bests;

  template <class In, class Bin>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(In& intake, index_t index, Bin bin, bool /*none*/,
                                              typename Order::Value value) const {
    const auto at = static_cast<index_t>(bin);
    intake.put(is_below(at, bests.size) && Order::key(value) == Order::key(bests[at]), at, index);
  }
};

/// Gives each best value the bits of its item.
template <class Order, class Items, class Index>
struct FinishBests {
  Items items;
  StridedArray<typename Order::Value> values;
  StridedArray<Index> indices;

  KOKKOS_FUNCTION void operator()(index_t bin) const {
    if (indices[bin] == no_index) {
      values[bin] = Order::value(Order::worst_number_key);
    } else if (Order::is_ambiguous(Order::key(values[bin]))) {
      values[bin] = items(indices[bin]);
    }
  }
};

template <class Exec, Source Bins, Source Values, AnyView Bests, AnyView Indices,
          AnyView... Rejected>
void check_bests(const Call<Exec>& call, const Bins& bins, const Values& values, const Bests& bests,
                 const Indices& indices, const Rejected&... rejected) {
  using T = item_t<Values>;
  static_assert(Number<T>, "winnow: selection needs integer, bool or floating-point items");
  static_assert(std::same_as<item_t<Bests>, T>,
                "winnow: the View of selected values needs the item type of the source");
  static_assert(std::is_signed_v<item_t<Indices>>,
                "winnow: the indices need a signed type, to mark a bin without items");
  check_bins(call, bins);
  const index_t n = call.check_source(values);
  call.check_same_shape(bins, values);
  call.template check_output<1>(bests, bins, values);
  call.template check_index_output<1>(indices, n - 1, bins, values, bests);
  call.check_same_shape(bests, indices);
  (call.template check_index_output<0>(rejected, n, bins, values, bests, indices), ...);
}

template <Direction Best, bool Skips, class Exec, Source Bins, Source Values, AnyView Bests,
          AnyView Indices>
void find_bests(const Exec& exec, const Bins& bins, const Values& values, const Bests& bests,
                const Indices& indices, const ErrorReport& report) {
  using T = item_t<Values>;
  using Index = item_t<Indices>;
  using Order = Ordering<T, Best>;
  using Op = std::conditional_t<Best == Direction::smallest, Min, Max>;
  // As an unsigned number, `no_index` is above all indices.
  using Unsigned = std::make_unsigned_t<Index>;
  const Target<Index> signed_indices = target_of(indices);
  const StridedArray<Index> places = signed_indices.places;
  const Target<Unsigned> least{
      signed_indices.layout,
      {reinterpret_cast<Unsigned*>(places.data), places.stride, places.size}};
  launch_range(exec, "winnow::accumulate::start", places.size,
               StartBests<Order>{array_of(bests), IndexArray(indices)});
  with_evaluated(exec, bins, [&](const auto& bin_items) {
    with_evaluated(exec, values, [&]<class Items>(const Items& items) {
      accumulate_evaluated<Op>(exec, zip(ToBin<T, Op, Skips>{}, bin_items, Ones{}, items),
                               target_of(bests), report);
      accumulate_evaluated<Min>(
          exec, zip(ToBinIfBest<Order>{array_of(bests)}, bin_items, Ones{}, items), least, {});
      launch_range(exec, "winnow::accumulate::finish", places.size,
                   FinishBests<Order, Items, Index>{items, array_of(bests), places});
    });
  });
}

template <Direction Best, bool Skips, class Exec, Source Bins, Source Values, AnyView Bests,
          AnyView Indices, AnyView... Rejected>
void scatter_best(const Call<Exec>& call, const Exec& exec, const Bins& bins, const Values& values,
                  const Bests& bests, const Indices& indices, const Rejected&... rejected) {
  check_bests(call, bins, values, bests, indices, rejected...);
  const auto enqueue = [&](const ErrorReport& report) {
    find_bests<Best, Skips>(exec, bins, values, bests, indices, report);
  };
  report_errors<1>(call, exec, bests, 0, enqueue, rejected...);
}

template <Direction Best, bool Skips, class Exec, Source Bins, Source Values>
selection_t<Values, Exec> best_per_bin(const char* name, const Exec& exec, const Bins& bins,
                                       const Values& values, index_t n_bins) {
  const Call<Exec> call(name);
  require_in_range(name, "n_bins", n_bins, most_items);
  selection_t<Values, Exec> best{
      allocate<vector_t<item_t<Values>, Exec>>(exec, call.label("values"), n_bins),
      allocate<vector_t<index_t, Exec>>(exec, call.label("indices"), n_bins)};
  check_bests(call, bins, values, best.values, best.indices);
  throw_on_bad_bins_in(call, exec, bins, n_bins, [&](const ErrorReport& report) {
    find_bests<Best, Skips>(exec, bins, values, best.values, best.indices, report);
  });
  return best;
}

}  // namespace winnow::detail
