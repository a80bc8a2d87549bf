// Calls a user's function with coordinates, after checking that its parameters can hold them.
#pragma once

#include <winnow/detail/backend/intrinsics.hpp>
#include <winnow/detail/base/errors.hpp>
#include <winnow/detail/base/grid.hpp>

#include <tuple>
#include <utility>

namespace winnow::detail {

template <int Rank>
Grid<Rank> checked_grid(const char* call, const Grid<Rank>& grid) {
  double size = 1;
  for (int d = 0; d < Rank; ++d) {
    require_in_range(call, "an extent", grid.extents[d], most_items);
    size *= static_cast<double>(grid.extents[d]);
  }
  if (size > static_cast<double>(most_items)) {
    throw_invalid_argument(call, "the extents give more than 2^42 items");
  }
  return grid;
}

template <IndexRange Policy>
auto grid_of_policy(const char* call, const Policy& policy) {
  if constexpr (is_range_policy<Policy>) {
    const auto first = static_cast<index_t>(policy.begin());
    return checked_grid(call, Grid<1>{{static_cast<index_t>(policy.end()) - first}, {first}});
  } else {
    constexpr int rank = Policy::rank;
    Grid<rank> grid{};
    for (int d = 0; d < rank; ++d) {
      grid.origin[d] = policy.m_lower[d];
      grid.extents[d] = policy.m_upper[d] - policy.m_lower[d];
    }
    if (Policy::inner_direction == Kokkos::Iterate::Left) grid.fastest = 0;
    return checked_grid(call, grid);
  }
}

template <class Function, int Rank, int... Dimensions, class... More>
KOKKOS_FORCEINLINE_FUNCTION auto call_at(const Function& function, const Point<Rank>& origin,
                                         const Point<Rank>& point,
                                         std::integer_sequence<int, Dimensions...> /*dimensions*/,
                                         More&... more)
    -> std::remove_cvref_t<decltype(function(point[Dimensions]..., more...))> {
  return function((origin[Dimensions] + point[Dimensions])..., more...);
}

/// Makes every call refuse a plain function with the same message.
template <class Function>
constexpr bool is_functor_class() {
  static_assert(std::is_class_v<Function>,
                "winnow: a kernel cannot call a plain function; wrap it in a KOKKOS_LAMBDA");
  return true;
}

/// A function of Rank coordinates, and then of More.
template <class Function, int Rank, class... More>
concept CallableAt = requires(const Function& function, Point<Rank> point, More&... more) {
  detail::call_at(function, point, point, std::make_integer_sequence<int, Rank>{}, more...);
};

template <class Index, class Function, class... More, int... Before, int... After>
auto call_without_narrowing(std::integer_sequence<int, Before...>,
                            std::integer_sequence<int, After...>, const Function& function,
                            const index_t* others, const Index& index, More&... more)
    -> decltype(void(function(others[Before]..., {index}, others[After]..., more...)));

/// A functor whose `operator()` takes a work tag before its other arguments.
template <class Tag, class Function>
struct Tagged {
  Function function;

  template <class... Arguments>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Arguments&&... arguments) const
      -> decltype(function(Tag{}, arguments...)) {
    return function(Tag{}, arguments...);
  }
};

template <class Index, class Tag, class Function, class... More, int... Before, int... After>
auto call_without_narrowing(std::integer_sequence<int, Before...>,
                            std::integer_sequence<int, After...>,
                            const Tagged<Tag, Function>& tagged, const index_t* others,
                            const Index& index, More&... more)
    -> decltype(void(tagged.function(Tag{}, others[Before]..., {index}, others[After]...,
                                     more...)));

/// A function whose parameter At holds every Index. Braces forbid narrowing, and exclude `auto`.
template <class Function, class Index, int At, int Rank, class... More>
concept TakesAll = requires(const Function& function, const index_t* others, Index index,
                            More&... more) {
  detail::call_without_narrowing(std::make_integer_sequence<int, At>{},
                                 std::make_integer_sequence<int, Rank - At - 1>{}, function, others,
                                 index, more...);
};

/// The integers that a parameter holds. Empty where that is not known, as for `auto`.
struct IntegerRange {
  index_t least = 0;
  index_t most = -1;
};

/// The integers that T holds with no gaps between them.
template <class T>
inline constexpr IntegerRange held_by = [] {
  constexpr int digits = min(std::numeric_limits<T>::digits, std::numeric_limits<index_t>::digits);
  constexpr auto most = static_cast<index_t>((std::uint64_t{1} << digits) - 1);
  return IntegerRange{std::is_signed_v<T> ? -most - 1 : 0,
                      std::floating_point<T> ? most + 1 : most};
}();

/// A parameter holds what any of the Types holds that it takes without narrowing.
template <class Function, int At, int Rank, class... More, class... Types>
constexpr IntegerRange held_by_parameter(const std::tuple<Types...>* /*types*/) {
  IntegerRange held;
  for (const IntegerRange more :
       {(TakesAll<Function, Types, At, Rank, More...> ? held_by<Types> : IntegerRange{})...})
    held = {min(held.least, more.least), max(held.most, more.most)};
  return held;
}

using ParameterTypes =
    std::tuple<bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
               std::uint32_t, std::int64_t, std::uint64_t, float, double>;

template <class Function, int At, int Rank, class... More>
inline constexpr IntegerRange parameter_range =
    held_by_parameter<Function, At, Rank, More...>(static_cast<ParameterTypes*>(nullptr));

template <class Function, int At, class... More, int Rank>
void require_coordinates_fit_from(const char* call, const Grid<Rank>& grid) {
  constexpr IntegerRange held = parameter_range<Function, At, Rank, More...>;
  if constexpr (held.most >= 0) {
    for (const index_t passed : {grid.origin[At] + grid.extents[At] - 1, grid.origin[At]}) {
      if (passed >= held.least && passed <= held.most) continue;
      throw_invalid_argument(call, "the function takes integers from " +
                                       std::to_string(held.least) + " to " +
                                       std::to_string(held.most) + ", but would be passed " +
                                       std::to_string(passed) + "; let it take std::int64_t");
    }
  }
  if constexpr (At + 1 < Rank) require_coordinates_fit_from<Function, At + 1, More...>(call, grid);
}

/// Refuses coordinates that would wrap around, or be rounded, in a function's parameters.
template <class Function, class... More, int Rank>
void require_coordinates_fit(const char* call, const Grid<Rank>& grid) {
  for (int d = 0; d < Rank; ++d) {
    if (grid.extents[d] == 0) return;
  }
  require_coordinates_fit_from<Function, 0, More...>(call, grid);
}

/// Compiles for a function that cannot be called too, so that the message of `Computed` is the
/// only compile error.
template <class Function, int Rank>
struct ValueAt {
  using type = int;
};

template <class Function, int Rank>
requires CallableAt<Function, Rank>
struct ValueAt<Function, Rank> {
  using type = decltype(call_at(std::declval<const Function&>(), Point<Rank>{}, Point<Rank>{},
                                std::make_integer_sequence<int, Rank>{}));
};

template <int Rank, class Function>
struct ComputedItems {
  Point<Rank> origin;
  Function function;

  using Dimensions = std::make_integer_sequence<int, Rank>;
  using value_type = typename ValueAt<Function, Rank>::type;
  using Cursor = Point<Rank>;  ///< with the origin

  static constexpr bool takes_int = parameter_range<Function, Rank - 1, Rank>.most == highest<int>;

  KOKKOS_FORCEINLINE_FUNCTION Cursor cursor_at(Point<Rank> point) const {
    WINNOW_UNROLL
    for (int d = 0; d < Rank - 1; ++d) point[d] += origin[d];
    return moved(point, origin[Rank - 1]);
  }
  KOKKOS_FORCEINLINE_FUNCTION static Cursor moved(Cursor cursor, index_t step) {
    const index_t last = cursor[Rank - 1] + step;
    cursor[Rank - 1] = takes_int ? opaque(static_cast<int>(last)) : last;
    return cursor;
  }

  /// A sum of two `int` cannot wrap around, so the compiler sees that a batch loads neighbours.
  template <std::signed_integral Step>
  KOKKOS_FORCEINLINE_FUNCTION value_type after(Cursor cursor, Step step) const {
    using Last = std::conditional_t<takes_int, int, index_t>;
    cursor[Rank - 1] = static_cast<Last>(cursor[Rank - 1]) + step;
    return value_at({}, cursor);
  }

  KOKKOS_FORCEINLINE_FUNCTION value_type operator()(const Point<Rank>& point) const {
    return value_at(origin, point);
  }

  KOKKOS_FORCEINLINE_FUNCTION value_type value_at([[maybe_unused]] const Point<Rank>& from,
                                                  [[maybe_unused]] const Point<Rank>& point) const {
    if constexpr (CallableAt<Function, Rank>) {
      return call_at(function, from, point, Dimensions{});
    } else {
      return {};
    }
  }
};

}  // namespace winnow::detail
