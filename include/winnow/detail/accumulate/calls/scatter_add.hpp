// What scatter_add, scatter_min, scatter_max and scatter_or share.
#pragma once

#include <winnow/core/skip_no_index.hpp>
#include <winnow/detail/accumulate/coordinates.hpp>
#include <winnow/detail/accumulate/engine.hpp>

namespace winnow::detail {

template <class Bin>
struct BinAndColumn {
  Bin bin;
  int column;
};

template <class Bins>
struct BinOfRow {
  static constexpr bool only_reads = OnlyReads<Bins>;

  Bins bins;

  KOKKOS_FORCEINLINE_FUNCTION BinAndColumn<typename Bins::value_type> operator()(
      const Point<2>& entry) const {
    return {bins(entry[0]), static_cast<int>(entry[1])};
  }
};

template <class T, class Op, bool Skips>
struct ToRow {
  static constexpr bool takes_weights = true;

  template <class In, class Bin, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(In& intake, index_t /*index*/,
                                              const BinAndColumn<Bin>& to, bool /*none*/,
                                              const Value& value) const {
    const auto bin = bin_integer(to.bin);
    intake.add(bin, to.column, taken_by<T, Op>(value), to.column == 0 && is_reported<Skips>(bin));
  }
};

/// Whether each row of the values goes into a row of the target, along its last dimension.
template <Source Values, AnyTarget View>
inline constexpr bool takes_rows = (target_rank<View> > 1) && rank_of<Values> == 2;

/// The indices that each item has among the bins.
template <Source Values, AnyTarget View>
inline constexpr int index_count = target_rank<View> - (takes_rows<Values, View> ? 1 : 0);

/// Returns the number of items.
template <class Op, class Exec, Source Bins, Source Values, AnyTarget View>
index_t check_scatter(const Call<Exec>& call, const Bins& bins, const Values& values,
                      const View& target) {
  static_assert(Number<real_t<item_t<Values>>>, "winnow: the values must be numbers");
  constexpr int rank = target_rank<View>;
  const auto& view = plain_view(target);
  const index_t items = check_bins_for<index_count<Values, View>>(call, bins, target);
  call.check_source(values);
  check_target<Op>(call, view, bins, values);
  const auto as_in_bins = [&] { return "as in " + describe(bins); };
  if constexpr (rank == 1) {
    call.check_same_shape(bins, values);
  } else if constexpr (takes_rows<Values, View>) {
    static_assert(rank > 2 || rank_of<Bins> == 1,
                  "winnow: rows for a target of rank 2 need bins of rank 1");
    const auto columns = static_cast<index_t>(view.extent(rank - 1));
    require_in_range(call.name(), "the number of columns", columns, highest<int>);
    call.check_extent(values, 1, columns, [&] { return "as in " + describe(view); });
    if (columns > 0) call.check_extent(values, 0, items, as_in_bins);
  } else {
    static_assert(rank_of<Values> == 1,
                  "winnow: a target of rank 2 to 4 needs values of rank 1, or rows of them");
    call.check_extent(values, 0, items, as_in_bins);
  }
  return items;
}

/// The producer of `values`, whose items are `value_items`, for a target of type View.
template <class Op, bool Skips, AnyTarget View, class BinItems, Source Values, class ValueItems>
auto scattered(const BinItems& bin_items, [[maybe_unused]] const Values& values,
               const ValueItems& value_items) {
  using T = entry_t<View>;
  if constexpr (!takes_rows<Values, View>) {
    return zip(ToBin<T, operator_t<Op>, Skips>{}, bin_items, Ones{}, value_items);
  } else {
    using Places =
        GridSource<BinAndColumn<typename BinItems::value_type>, 2, BinOfRow<BinItems>, true>;
    return zip(ToRow<T, operator_t<Op>, Skips>{}, Places{grid_of(values), {bin_items}}, Ones{},
               value_items);
  }
}

/// Calls `take(producer, places)` with that producer.
template <class Op, bool Skips = false, Source Bins, Source Values, AnyTarget View, class Take>
void with_scattered(const char* call, const Bins& bins, const Values& values, const View& target,
                    double resolution, SlotOrder order, const Take& take) {
  with_places<index_count<Values, View>>(
      call, bins, target, order, [&](const auto& bin_items, const auto& places) {
        with_items(values, [&](const auto& value_items) {
          take(scattered<Op, Skips, View>(bin_items, values, value_items),
               places.in_units_of(resolution));
        });
      });
}

template <Skipping... Skip, class Op, class Exec, Source Bins, Source Values, AnyTarget View,
          AnyView... Rejected>
void scatter_under(const char* name, Op op, const Exec& exec, const Bins& bins,
                   const Values& values, const View& target, const Rejected&... rejected) {
  const Call<Exec> call(name);
  [[maybe_unused]] const index_t items = check_scatter<Op>(call, bins, values, target);
  (call.template check_index_output<0>(rejected, items, bins, values, plain_view(target)), ...);
  const double resolution = resolution_of(name, op);
  constexpr bool skipping = skips<index_count<Values, View>, View, Skip...>();
  const auto enqueue = [&](const ErrorReport& report) {
    with_scattered<Op, skipping>(name, bins, values, target, resolution, SlotOrder::in_place,
                                 [&](const auto& producer, const auto& places) {
                                   accumulate_items<Op>(exec, producer, places, report);
                                 });
  };
  report_errors<index_count<Values, View>>(call, exec, target, resolution, enqueue, rejected...);
}

}  // namespace winnow::detail
