// scatter_add: target(bins(i)) += values(i), for two sources of the same shape.
#pragma once

#include <winnow/accumulate/engine.hpp>

namespace winnow {
namespace detail {

/// Two sources walked as one.
template <class Bins, class Values>
struct BinnedValues {
  using Bin = typename Bins::value_type;
  using Value = typename Values::value_type;
  using value_type = Kokkos::pair<Bin, Value>;

  static constexpr int longest_gpu_batch = 4;
  static constexpr int gpu_group = min(min(Bins::gpu_group, Values::gpu_group), 4);
  static constexpr bool may_be_columnar = Bins::may_be_columnar && Values::may_be_columnar;

  Bins bins;
  Values values;

  index_t size() const { return bins.size(); }
  index_t row_length() const { return values.row_length(); }

  template <class Shape, class Sink>
  KOKKOS_FORCEINLINE_FUNCTION void feed(Place place, Sink& sink) const {
    Bin bin_buffer[Shape::count];
    Value value_buffer[Shape::count];
    if (is_whole_batch<Shape>(bins, place) && is_whole_batch<Shape>(values, place)) {
      const Bin* bin = bins.template load<Shape>(place.first, bin_buffer);
      const Value* value = values.template load<Shape>(place.first, value_buffer);
      WINNOW_UNROLL
      for (int j = 0; j < Shape::count; ++j) sink.add(bin[j], value[j]);
    } else {
      Bin held[Shape::count]{};
      visit_batch<Shape>(bins, place, [&](int j, Bin bin) { held[j] = bin; });
      visit_batch<Shape>(values, place, [&](int j, Value value) { sink.add(held[j], value); });
    }
  }
};

template <class Exec, Source Bins, Source Values, AnyView Target>
void check_scatter_add(const Call<Exec>& call, const Bins& bins, const Values& values,
                       const Target& target) {
  static_assert(std::integral<item_t<Bins>>, "winnow::scatter_add: bins must be integers");
  static_assert(Number<item_t<Values>>, "winnow::scatter_add: values must be numbers");
  call.check_source(bins);
  call.check_source(values);
  call.check_same_shape(bins, values);
  call.template check_output<1>(target, bins, values);
}

template <class Exec, Source Bins, Source Values, AnyView Target>
void add_values(const Exec& exec, const Bins& bins, const Values& values, const Target& target,
                const StrayReport& report) {
  with_items(bins, [&]<class BinItems>(const BinItems& bin_items) {
    with_items(values, [&]<class ValueItems>(const ValueItems& value_items) {
      const BinnedValues<BinItems, ValueItems> items{bin_items, value_items};
      with_walk<accumulate_team_t<Exec>>(items, [&](const auto& walk) {
        accumulate<Sum>(exec, items, walk, slots_of(target), report);
      });
    });
  });
}

}  // namespace detail

/// Adds each value into its bin of the rank-1 View `target`, and waits for `exec`.
/// Throws `std::invalid_argument`, before writing, if the shapes differ or arguments overlap.
/// Throws `std::out_of_range`, after adding all other items, if a bin does not exist.
template <ExecutionSpace Exec, Source Bins, Source Values, AnyView Target>
void scatter_add(const Exec& exec, const Bins& bins, const Values& values, const Target& target) {
  const detail::Call<Exec> call("winnow::scatter_add");
  detail::check_scatter_add(call, bins, values, target);
  detail::accumulate_and_wait(call, exec, target, [&](const auto& report) {
    detail::add_values(exec, bins, values, target, report);
  });
}

/// Only enqueues the additions. The rank-0 View `rejected` gets the number of bins out of range.
template <ExecutionSpace Exec, Source Bins, Source Values, AnyView Target, AnyView Rejected>
void scatter_add(const Exec& exec, const Bins& bins, const Values& values, const Target& target,
                 const Rejected& rejected) {
  const detail::Call<Exec> call("winnow::scatter_add");
  detail::check_scatter_add(call, bins, values, target);
  call.template check_index_output<0>(rejected, detail::size_of(bins), bins, values, target);
  detail::add_values(exec, bins, values, target, {detail::IndexSlots(rejected), {}});
}

}  // namespace winnow
