// scatter_argmin and scatter_argmax: the best value in each bin and its index, in the order of
// `argmin` or `argmax`. A bin without items gets `no_index` and the worst number of the type.
//
// One read finds each bin's best value, and a second the lowest index that has it.
#pragma once

#include <winnow/detail/accumulate/zip.hpp>
#include <winnow/core/results.hpp>

namespace winnow {
namespace detail {

template <class Order>
struct StartBests {
  Slots<typename Order::Value> values;
  IndexSlots indices;

  KOKKOS_FUNCTION void operator()(index_t bin) const {
    values[bin] = Order::value(Order::worst_key);
    indices.store(bin, no_index);
  }
};

template <class Order>
struct ToBinIfBest {
  static constexpr bool takes_weights = true;
  Slots<typename Order::Value> bests;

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
  Slots<typename Order::Value> values;
  Slots<Index> indices;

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
  static_assert(Number<T>, "winnow: selection needs integer, bool, float or double items");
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

template <Direction Best, class Exec, Source Bins, Source Values, AnyView Bests, AnyView Indices>
void find_bests(const Exec& exec, const Bins& bins, const Values& values, const Bests& bests,
                const Indices& indices, const StrayReport& report) {
  using T = item_t<Values>;
  using Index = item_t<Indices>;
  using Order = Ordering<T, Best>;
  using Op = std::conditional_t<Best == Direction::smallest, Min, Max>;
  // As an unsigned number, `no_index` is above all indices.
  using Unsigned = std::make_unsigned_t<Index>;
  const Target<Index> signed_indices = target_of(indices);
  const Slots<Index> places = signed_indices.places;
  const Target<Unsigned> least{
      signed_indices.layout,
      {reinterpret_cast<Unsigned*>(places.data), places.stride, places.size}};
  launch_range(exec, "winnow::accumulate::start", places.size,
               StartBests<Order>{slots_of(bests), IndexSlots(indices)});
  with_items(bins, [&](const auto& bin_items) {
    with_items(values, [&]<class Items>(const Items& items) {
      accumulate_items<Op>(exec, zip(ToBin<T, Op>{}, bin_items, Ones{}, items), target_of(bests),
                           report);
      accumulate_items<Min>(
          exec, zip(ToBinIfBest<Order>{slots_of(bests)}, bin_items, Ones{}, items), least, {});
      launch_range(exec, "winnow::accumulate::finish", places.size,
                   FinishBests<Order, Items, Index>{items, slots_of(bests), places});
    });
  });
}

template <Direction Best, class Exec, Source Bins, Source Values, AnyView Bests, AnyView Indices,
          AnyView... Rejected>
void scatter_best(const Call<Exec>& call, const Exec& exec, const Bins& bins, const Values& values,
                  const Bests& bests, const Indices& indices, const Rejected&... rejected) {
  check_bests(call, bins, values, bests, indices, rejected...);
  const auto enqueue = [&](const StrayReport& report) {
    find_bests<Best>(exec, bins, values, bests, indices, report);
  };
  report_strays(call, exec, bests, enqueue, rejected...);
}

template <Direction Best, class Exec, Source Bins, Source Values>
selection_t<Values, Exec> best_per_bin(const char* name, const Exec& exec, const Bins& bins,
                                       const Values& values, index_t n_bins) {
  const Call<Exec> call(name);
  require_in_range(name, "n_bins", n_bins, most_items);
  selection_t<Values, Exec> best{
      allocate<vector_t<item_t<Values>, Exec>>(exec, call.label("values"), n_bins),
      allocate<vector_t<index_t, Exec>>(exec, call.label("indices"), n_bins)};
  check_bests(call, bins, values, best.values, best.indices);
  throw_on_strays_in(call, exec, bins, n_bins, [&](const StrayReport& report) {
    find_bests<Best>(exec, bins, values, best.values, best.indices, report);
  });
  return best;
}

}  // namespace detail

/// Returns Views of length `n_bins`. Waits for `exec`. Throws `std::invalid_argument` if the shapes
/// differ or `n_bins` is negative, and `std::out_of_range` if a bin does not exist.
template <ExecutionSpace Exec, Source Bins, Source Values>
detail::selection_t<Values, Exec> scatter_argmin(const Exec& exec, const Bins& bins,
                                                 const Values& values, std::int64_t n_bins) {
  return detail::best_per_bin<detail::Direction::smallest>("winnow::scatter_argmin", exec, bins,
                                                           values, n_bins);
}

/// Overwrites two Views with an entry per bin. Waits, throws and takes `rejected` as `scatter_add`.
template <ExecutionSpace Exec, Source Bins, Source Values, AnyView Bests, AnyView Indices,
          AnyView... Rejected>
requires(sizeof...(Rejected) <= 1) void scatter_argmin(const Exec& exec, const Bins& bins,
                                                       const Values& values, const Bests& bests,
                                                       const Indices& indices,
                                                       const Rejected&... rejected) {
  detail::scatter_best<detail::Direction::smallest>(detail::Call<Exec>("winnow::scatter_argmin"),
                                                    exec, bins, values, bests, indices,
                                                    rejected...);
}

/// The mirrors of `scatter_argmin`.
template <ExecutionSpace Exec, Source Bins, Source Values>
detail::selection_t<Values, Exec> scatter_argmax(const Exec& exec, const Bins& bins,
                                                 const Values& values, std::int64_t n_bins) {
  return detail::best_per_bin<detail::Direction::largest>("winnow::scatter_argmax", exec, bins,
                                                          values, n_bins);
}

template <ExecutionSpace Exec, Source Bins, Source Values, AnyView Bests, AnyView Indices,
          AnyView... Rejected>
requires(sizeof...(Rejected) <= 1) void scatter_argmax(const Exec& exec, const Bins& bins,
                                                       const Values& values, const Bests& bests,
                                                       const Indices& indices,
                                                       const Rejected&... rejected) {
  detail::scatter_best<detail::Direction::largest>(detail::Call<Exec>("winnow::scatter_argmax"),
                                                   exec, bins, values, bests, indices, rejected...);
}

}  // namespace winnow
