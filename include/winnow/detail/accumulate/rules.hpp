// A rule says what is accumulated. Threads and teams hold a Partial, and global memory a Total.
#pragma once

#include <winnow/core/operators.hpp>
#include <winnow/detail/primitives/combine.hpp>

namespace winnow::detail {

/// The number of a total among those of one launch.
using Slot = std::uint32_t;
inline constexpr Slot no_slot = highest<Slot>;

template <class Number, class Op>
struct PlainRule {
  using Partial = Number;
  using Total = Number;
  using Operator = Op;

  /// Whether a thread gains by combining consecutive values for one slot before it stores them.
  static constexpr bool combines_runs = true;

  KOKKOS_FORCEINLINE_FUNCTION static Partial identity() { return Op::template identity<Partial>(); }
  KOKKOS_FORCEINLINE_FUNCTION static bool is_identity(Partial partial) {
    return same_bits(partial, identity());
  }
  KOKKOS_FORCEINLINE_FUNCTION static Partial combine(Partial left, Partial right) {
    return Op::combine(left, right);
  }

  /// Whether one more value, and then those of the other lanes, can be combined with this.
  KOKKOS_FORCEINLINE_FUNCTION static bool can_grow(Partial /*partial*/) { return true; }

  /// For a total that no other thread writes.
  KOKKOS_FORCEINLINE_FUNCTION static void add_to(Total& total, Partial partial) {
    total = combine(total, partial);
  }
};

/// Sums of ones. A team must take fewer than 2^32 of them. Where the totals may be the target
/// itself, they are Checked for overflows.
template <class Number, bool Checked>
struct CountRule : PlainRule<std::uint32_t, Sum> {
  using Total = Number;

  /// A GPU counts the lanes that increment one word in a single step.
  static constexpr bool combines_runs = false;

  KOKKOS_FORCEINLINE_FUNCTION static void add_to(Total& total, Partial partial) {
    total = Sum::combine(total, static_cast<Total>(partial));
  }
};

template <class Rule>
inline constexpr bool checks_totals = false;
template <class Total>
inline constexpr bool checks_totals<CountRule<Total, true>> = true;

template <class T, class Op>
using total_t = typename Op::template Total<real_t<T>>;

template <class T, class Op>
using rule_t = PlainRule<total_t<T, Op>, Op>;

/// Whether a GPU updates its cells in shared memory by compare-and-exchange, however they change.
template <class Rule>
inline constexpr bool minds_crowds = std::same_as<Rule, PlainRule<double, Sum>>;

}  // namespace winnow::detail
