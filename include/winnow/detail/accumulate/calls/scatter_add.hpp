// What scatter_add, scatter_min, scatter_max and scatter_or share.
#pragma once

#include <winnow/detail/accumulate/engine.hpp>
#include <winnow/detail/accumulate/zip.hpp>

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

template <class T, class Op>
struct ToRow {
  static constexpr bool takes_weights = true;

  template <class In, class Bin, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(In& intake, index_t /*index*/,
                                              const BinAndColumn<Bin>& to, bool /*none*/,
                                              const Value& value) const {
    intake.add(to.bin, to.column, taken_by<T, Op>(value), to.column == 0);
  }
};

template <class Op, class Exec, Source Bins, Source Values, AnyView View>
void check_scatter(const Call<Exec>& call, const Bins& bins, const Values& values,
                   const View& target) {
  static_assert(Number<real_t<item_t<Values>>>, "winnow: the values must be numbers");
  check_bins(call, bins);
  call.check_source(values);
  check_target<operator_t<Op>>(call, target, bins, values);
  if constexpr (view_rank<View> == 1) {
    call.check_same_shape(bins, values);
  } else {
    static_assert(rank_of<Bins> == 1 && rank_of<Values> == 2,
                  "winnow: a target of rank 2 needs bins of rank 1 and values of rank 2");
    const auto columns = static_cast<index_t>(target.extent(1));
    require_in_range(call.name(), "the number of columns", columns, highest<int>);
    call.check_extent(values, 1, columns, [&] { return "as in " + describe(target); });
    if (columns > 0)
      call.check_extent(values, 0, size_of(bins), [&] { return "as in " + describe(bins); });
  }
}

/// The producer of `values`, whose items are `value_items`, for a target of type View.
template <class Op, AnyView View, class BinItems, Source Values, class ValueItems>
auto scattered(const BinItems& bin_items, [[maybe_unused]] const Values& values,
               const ValueItems& value_items) {
  using T = item_t<View>;
  if constexpr (view_rank<View> == 1) {
    return zip(ToBin<T, operator_t<Op>>{}, bin_items, Ones{}, value_items);
  } else {
    using Places =
        GridSource<BinAndColumn<typename BinItems::value_type>, 2, BinOfRow<BinItems>, true>;
    return zip(ToRow<T, operator_t<Op>>{}, Places{grid_of(values), {bin_items}}, Ones{},
               value_items);
  }
}

/// Calls `take(producer)` with that producer.
template <class Op, AnyView View, Source Bins, Source Values, class Take>
void with_scattered(const Bins& bins, const Values& values, Take&& take) {
  with_items(bins, [&](const auto& bin_items) {
    with_items(values, [&](const auto& value_items) {
      take(scattered<Op, View>(bin_items, values, value_items));
    });
  });
}

template <class Op, class Exec, Source Bins, Source Values, AnyView View>
void scatter_values(const Exec& exec, const Bins& bins, const Values& values, const View& target,
                    const ErrorReport& report) {
  with_scattered<Op, View>(bins, values, [&](const auto& producer) {
    accumulate_items<Op>(exec, producer, target_of(target), report);
  });
}

template <class Op, class Exec, Source Bins, Source Values, AnyView View, AnyView... Rejected>
void scatter_under(const char* name, const Exec& exec, const Bins& bins, const Values& values,
                   const View& target, const Rejected&... rejected) {
  const Call<Exec> call(name);
  check_scatter<Op>(call, bins, values, target);
  (call.template check_index_output<0>(rejected, size_of(bins), bins, values, target), ...);
  report_errors(
      call, exec, target,
      [&](const ErrorReport& report) { scatter_values<Op>(exec, bins, values, target, report); },
      rejected...);
}

}  // namespace winnow::detail
