// The traits behind the public concepts.
#pragma once

#include <Kokkos_Core.hpp>

namespace winnow {

template <class MemorySpace>
class BitMask;

template <int Rank, class Function, bool AnyOrder>
class Computed;

namespace detail {

/// The binary digits of a floating-point type of 16 bits, and zero for any other type. Where a back
/// end has no such types, Kokkos makes their names stand for `float`.
template <class T>
inline constexpr int half_digits = 0;
#if defined(KOKKOS_HALF_T_IS_FLOAT) && !KOKKOS_HALF_T_IS_FLOAT
template <>
inline constexpr int half_digits<Kokkos::Experimental::half_t> = 11;
#endif
#if defined(KOKKOS_BHALF_T_IS_FLOAT) && !KOKKOS_BHALF_T_IS_FLOAT
template <>
inline constexpr int half_digits<Kokkos::Experimental::bhalf_t> = 8;
#endif

template <class T>
concept Half = half_digits<T>
!= 0;

template <class T>
inline constexpr bool is_bit_mask = false;
template <class MemorySpace>
inline constexpr bool is_bit_mask<BitMask<MemorySpace>> = true;

template <class T>
inline constexpr bool is_computed = false;
template <int Rank, class Function, bool AnyOrder>
inline constexpr bool is_computed<Computed<Rank, Function, AnyOrder>> = true;

template <class T>
inline constexpr bool is_range_policy = false;
template <class... Traits>
inline constexpr bool is_range_policy<Kokkos::RangePolicy<Traits...>> = true;

template <class T>
inline constexpr bool is_md_range_policy = false;
template <class... Traits>
inline constexpr bool is_md_range_policy<Kokkos::MDRangePolicy<Traits...>> = true;

template <class T>
inline constexpr bool is_team_policy = false;
template <class... Traits>
inline constexpr bool is_team_policy<Kokkos::TeamPolicy<Traits...>> = true;

template <class T>
concept AnyDualView = requires(const T& views) {
  typename T::t_dev;
  views.view_device();
  views.view_host();
};

template <class T>
struct DualViewCheck {
  static_assert(!AnyDualView<T>,
                "winnow: a DualView is two Views; pass its view_device() or view_host(), "
                "whichever the execution space reaches");
  static constexpr bool fails = AnyDualView<T>;
};

/// Asking this of a DualView is an error, so that no constraint can drop one in silence.
template <class T>
concept RefusedDualView = AnyDualView<T> && DualViewCheck<T>::fails;

/// The data type of a View with Rank extents that are set at run time.
template <class T, int Rank>
struct ViewData : ViewData<T*, Rank - 1> {};
template <class T>
struct ViewData<T, 0> : std::type_identity<T> {};

template <class T>
inline constexpr bool is_bin_edges = requires {
  typename T::impl_edges_type;
};

}  // namespace detail
}  // namespace winnow
