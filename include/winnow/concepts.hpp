// The kinds of argument that the calls take.
#pragma once

#include <winnow/detail/traits.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace winnow {

/// The index reported where there is no item.
inline constexpr std::int64_t no_index = -1;

/// `float`, `double`, or the `half_t` or `bhalf_t` of `Kokkos::Experimental`.
template <class T>
concept RealNumber = std::same_as<T, float> || std::same_as<T, double> || detail::Half<T>;

/// An item type that has an order: an 8- to 64-bit integer, `bool`, or a floating-point number.
template <class T>
concept Number = (std::integral<T> && sizeof(T) <= sizeof(std::int64_t)) || RealNumber<T>;

/// An integer type that can hold an index or a count.
template <class T>
concept IndexNumber = Number<T> && std::integral<T> && !std::same_as<T, bool>;

/// A bin or a key: an integer, or an enum, which counts as its underlying integer.
template <class T>
concept BinNumber = std::integral<T> || std::is_enum_v<T>;

template <class T>
concept ExecutionSpace = Kokkos::is_execution_space<T>::value;

/// A `Kokkos::DualView` in the place of one fails to compile, and is told what to pass.
template <class T>
concept AnyView = !detail::RefusedDualView<T> && Kokkos::is_view<T>::value;

template <class T>
concept AnyBitMask = detail::is_bit_mask<T>;

/// An input: a View of any rank and layout, a `BitMask`, or the result of `computed`.
template <class T>
concept Source = AnyView<T> || AnyBitMask<T> || detail::is_computed<T>;

/// The type of a source's items.
template <Source S>
using item_t = std::remove_const_t<typename S::value_type>;

/// A `Kokkos::RangePolicy` or `Kokkos::MDRangePolicy`. Winnow uses its bounds and its direction of
/// iteration, but not its execution space or tiling.
template <class T>
concept IndexRange = detail::is_range_policy<T> || detail::is_md_range_policy<T>;

/// A functor that the call applies to items or indices, as opposed to an array of them.
template <class T>
concept Functor = (std::is_class_v<T> && !Source<T> && !detail::AnyDualView<T>) ||
                  std::is_function_v<std::remove_pointer_t<T>>;

/// One k for all segments, or one for each.
template <class K>
concept PerSegment = std::integral<K> || Source<K>;

/// Which end of the order a selection takes.
enum class Direction { smallest, largest };

/// A `Kokkos::Experimental::OffsetView`, whose indices need not start at zero.
template <class T>
concept AnyOffsetView = !AnyView<T> && requires(const T& offset_view) {
  { offset_view.view() } -> AnyView;
  offset_view.begin(0);
};

/// What values accumulate into.
template <class T>
concept AnyTarget = AnyView<T> || AnyOffsetView<T>;

/// What a body of `scatter` runs over: a number of items, or a Kokkos policy.
template <class T>
concept AnyPolicy = IndexNumber<T> || IndexRange<T> || detail::is_team_policy<T>;

}  // namespace winnow
