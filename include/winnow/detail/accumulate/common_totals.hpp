// Totals in global memory that all threads update atomically: the portable strategy.
#pragma once

#include <winnow/detail/accumulate/across_lanes.hpp>
#include <winnow/detail/accumulate/rules.hpp>
#include <winnow/detail/exact/blocks.hpp>
#include <winnow/detail/primitives/overflows.hpp>

#include <Kokkos_ScatterView.hpp>

namespace winnow::detail {

template <class Op, class Total>
KOKKOS_FORCEINLINE_FUNCTION void combine_atomically(Total* total, Total value) {
  combine_by_exchange<Op>(total, value, [](auto* word, auto old, auto next) {
    return Kokkos::atomic_compare_exchange(word, old, next);
  });
}

template <class Rule>
class CommonTotals {
  using Total = typename Rule::Total;

 public:
  /// No total gets more than `most_additions`.
  CommonTotals(const StridedArray<Total>& totals, index_t /*most_additions*/,
               Overflows /*overflows*/ = {})
      : totals_(totals) {}

  /// Does nothing unless `is_valid`. Lanes that call this together may help each other.
  KOKKOS_FORCEINLINE_FUNCTION void add(bool is_valid, index_t slot, Total value) const {
    if (is_valid) combine_atomically<typename Rule::Operator>(&totals_[slot], value);
  }

 private:
  StridedArray<Total> totals_;
};

/// Sums go through an atomic ScatterView over the totals, which allocates nothing. Its other
/// operators do not order NaN as Winnow promises.
template <class Rule>
requires(std::same_as<typename Rule::Operator, Sum> &&
         !checks_totals<Rule>) class CommonTotals<Rule> {
  using Total = typename Rule::Total;
  // An anonymous memory space keeps the back end out of the type of a Sink.
  using Device = Kokkos::Device<Kokkos::DefaultExecutionSpace, Kokkos::AnonymousSpace>;
  using Span = Kokkos::View<Total*, Kokkos::LayoutRight, Device>;
  using Scatter = Kokkos::Experimental::ScatterView<
      Total*, Kokkos::LayoutRight, Device, Kokkos::Experimental::ScatterSum,
      Kokkos::Experimental::ScatterNonDuplicated, Kokkos::Experimental::ScatterAtomic>;

 public:
  CommonTotals(const StridedArray<Total>& totals, index_t /*most_additions*/,
               Overflows /*overflows*/ = {})
      : scatter_(Span(totals.data, totals.size == 0 ? 0 : (totals.size - 1) * totals.stride + 1)),
        stride_(totals.stride) {}

  KOKKOS_FORCEINLINE_FUNCTION void add(bool is_valid, index_t slot,
                                       typename Rule::Partial value) const {
    if (!is_valid) return;
    auto access = scatter_.access();
    access(slot * stride_) += static_cast<Total>(value);
  }

 private:
  Scatter scatter_;
  index_t stride_;
};

/// Counts that may wrap around are added by an atomic that returns the old one.
template <class Total>
class CommonTotals<CountRule<Total, true>> {
 public:
  CommonTotals(const StridedArray<Total>& totals, index_t /*most_additions*/,
               Overflows overflows = {})
      : totals_(totals), overflows_(overflows) {}

  KOKKOS_FORCEINLINE_FUNCTION void add(bool is_valid, index_t slot, std::uint32_t count) const {
    if (!is_valid) return;
    const auto items = static_cast<Total>(count);
    if (overflows_.are_possible()) {
      overflows_.check_count(Kokkos::atomic_fetch_add(&totals_[slot], items), items);
    } else {
      Kokkos::atomic_add(&totals_[slot], items);
    }
  }

 private:
  StridedArray<Total> totals_;
  Overflows overflows_;
};

template <>
class CommonTotals<ExactRule> {
 public:
  CommonTotals(const StridedArray<Limbs>& totals, index_t most_additions,
               Overflows /*overflows*/ = {})
      : totals_(totals.data), may_wrap_(most_additions > highest<std::int32_t>) {}

  KOKKOS_FORCEINLINE_FUNCTION void add(bool is_valid, index_t slot, const Wide& wide) const {
    if (!OwnWarp::any_active(is_valid)) return;
    if (!may_wrap_) {
      const Wide held = is_valid ? wide : Wide{};
      const std::uint32_t words[] = {held.word(0), held.word(1), held.word(2), held.word(3)};
      add_four(totals_[is_valid ? slot : 0].at, words,
               [](unsigned j, std::uint32_t word) { return Limbs::digit(j, word); });
    } else if (is_valid) {
      add_alone(slot, wide);
    }
  }

  /// With no help from other lanes, and for any number of additions.
  KOKKOS_FORCEINLINE_FUNCTION void add_alone(index_t slot, const Wide& wide) const {
    totals_[slot].add(wide, [](std::uint64_t* limb, std::uint64_t amount) {
      return Kokkos::atomic_fetch_add(limb, amount);
    });
  }

 private:
  Limbs* totals_;
  bool may_wrap_;
};

}  // namespace winnow::detail
