// A tuple for kernels, where `std::tuple` is not to be had.
#pragma once

#include <Kokkos_Core.hpp>

#include <utility>

namespace winnow::detail {

template <std::size_t At, class T>
struct Packed {
  T item;
};

template <class Positions, class... T>
struct PackOf;
template <std::size_t... At, class... T>
struct PackOf<std::index_sequence<At...>, T...> : Packed<At, T>... {};

/// An aggregate, as in `Pack<int, double>{{1}, {2.0}}`.
template <class... T>
using Pack = PackOf<std::index_sequence_for<T...>, T...>;

template <std::size_t At, class T>
KOKKOS_FORCEINLINE_FUNCTION const T& item_of(const Packed<At, T>& pack) {
  return pack.item;
}

}  // namespace winnow::detail
