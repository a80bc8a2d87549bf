// Takes one thread's adds: checks their indices, and passes slots and values on to a route.
#pragma once

#include <winnow/detail/accumulate/checks.hpp>
#include <winnow/detail/scatter/bad_adds.hpp>
#include <winnow/detail/scatter/exact_totals.hpp>

namespace winnow::detail {

/// What every thread needs to know of a target.
template <class Totals>
struct ScatterTarget {
  IndexMap indices{};
  Totals totals{};
  ScatterErrors* errors = nullptr;
};

template <class T>
concept AnyRow = requires(const T& row) {
  row[0];
  T::size();
};

/// A Route has `put(is_valid, slot, value)` and `put_row(is_valid, first, step, values)`.
template <class T, class Op, class Route>
class ScatterIntake {
  using Totals = totals_t<real_t<T>, Op>;
  using Taken = typename Totals::Value;
  using Converting = operator_t<Op>;

 public:
  KOKKOS_FORCEINLINE_FUNCTION ScatterIntake(const IndexMap& indices, ScatterErrors* errors,
                                            Route& route)
      : indices_(indices), errors_(errors), route_(route) {}

  KOKKOS_FORCEINLINE_FUNCTION Route& route() const { return route_; }

  /// Takes indices, and then a value.
  template <class... Arguments>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Arguments&... arguments) {
    constexpr int indices = sizeof...(Arguments) - 1;
    static_assert(indices >= 1 && indices <= most_target_rank,
                  "winnow: add takes one index per dimension, and then a value");
    rotate<false, indices>(std::make_integer_sequence<int, indices>{}, arguments...);
  }

  /// Takes all indices but the last, and then a `Kokkos::Array`.
  template <class... Arguments>
  KOKKOS_FORCEINLINE_FUNCTION void add_row(const Arguments&... arguments) {
    constexpr int indices = sizeof...(Arguments) - 1;
    static_assert(indices >= 0 && indices < most_target_rank,
                  "winnow: add_row takes all indices but the last, and then a Kokkos::Array");
    rotate<true, indices>(std::make_integer_sequence<int, indices>{}, arguments...);
  }

  /// For a slot that is known to exist.
  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION void put(bool is_valid, index_t slot, const Value& value) {
    if constexpr (is_complex<Value>) {
      put(is_valid, slot, value.real());
      put(is_valid, slot + 1, value.imag());
    } else if constexpr (std::same_as<Op, Exact>) {
      for (int which = 0; which < term_count<Value>; ++which)
        route_.put(is_valid, slot, part_of(value, which));
    } else {
      route_.put(is_valid, slot, static_cast<Taken>(value));
    }
  }

  /// After the thread's last add.
  KOKKOS_FORCEINLINE_FUNCTION void close() const { bad_adds_.report(indices_, errors_); }

 private:
  /// A CPU is quicker with a branch for each index, and a GPU with none.
  template <int... D, class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION bool has_entry(bool has_shape, Indices... indices) const {
    if constexpr (is_device_code)
      return (int{has_shape} & ... & int{indices_.has<D>(indices)}) != 0;
    else
      return (has_shape && ... && (__builtin_expect(indices_.has<D>(indices), 1) != 0));
  }

  /// Moves the first argument to the end, Turns times, which brings the value to the front.
  template <bool IsRow, int Turns, class Dimensions, class First, class... Others>
  KOKKOS_FORCEINLINE_FUNCTION void rotate(Dimensions dimensions, const First& first,
                                          const Others&... others) {
    if constexpr (Turns > 0) {
      rotate<IsRow, Turns - 1>(dimensions, others..., first);
    } else if constexpr (IsRow != AnyRow<First>) {
      static_assert(IsRow, "winnow: add takes one value; a Kokkos::Array needs add_row");
      static_assert(!IsRow, "winnow: the last argument of add_row must be a Kokkos::Array");
    } else if constexpr (IsRow) {
      add_row_at(dimensions, first, to_bin(others)...);
    } else {
      add_at(dimensions, taken_by<T, Converting>(first), to_bin(others)...);
    }
  }

  template <int... D, class Value, class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION void add_at(std::integer_sequence<int, D...> /*dimensions*/,
                                          const Value& value, Indices... indices) {
    const IndexMap& map = indices_;
    constexpr int count = sizeof...(D);
    const bool is_valid = has_entry<D...>(count >= map.least_indices, indices...);
    if (is_device_code || count < map.least_indices) bad_adds_.see_count_of_indices(count);
    bad_adds_.see<D...>(is_valid, map, indices...);
    put(is_valid, static_cast<index_t>((map.template distance<D>(indices) + ...)), value);
  }

  template <int... D, class Row, class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION void add_row_at(std::integer_sequence<int, D...> /*dimensions*/,
                                              const Row& row, Indices... indices) {
    constexpr int length = static_cast<int>(Row::size());
    constexpr int count = sizeof...(D);
    const IndexMap& map = indices_;
    const bool has_shape = count + 1 == map.rank && map.dimensions[count].extent == length;
    const bool is_valid = has_entry<D...>(has_shape, indices...);
    if (!has_shape) bad_adds_.see_bad_row(count, length);
    bad_adds_.see<D...>(is_valid, map, indices...);

    const auto first =
        static_cast<index_t>((std::uint64_t{0} + ... + map.template distance<D>(indices)));
    const index_t step = map.dimensions[count].step;
    if constexpr (is_complex<T> || std::same_as<Op, Exact>) {
      WINNOW_UNROLL
      for (int j = 0; j < length; ++j)
        put(is_valid, first + j * step, taken_by<T, Converting>(row[j]));
    } else {
      Taken values[length];
      WINNOW_UNROLL
      for (int j = 0; j < length; ++j)
        values[j] = static_cast<Taken>(taken_by<T, Converting>(row[j]));
      route_.put_row(is_valid, first, step, values);
    }
  }

  const IndexMap indices_;
  ScatterErrors* errors_;
  Route& route_;
  BadAdds bad_adds_;
};

}  // namespace winnow::detail
