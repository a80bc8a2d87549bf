// Totals in global memory that all threads update atomically: the portable strategy.
#pragma once

#include <winnow/accumulate/operators.hpp>
#include <winnow/core/outputs.hpp>

#include <Kokkos_ScatterView.hpp>

namespace winnow::detail {

template <class Total, class Op>
class CommonTotals {
 public:
  explicit CommonTotals(const Slots<Total>& totals) : totals_(totals) {}

  KOKKOS_FORCEINLINE_FUNCTION index_t size() const { return totals_.size; }

  KOKKOS_FORCEINLINE_FUNCTION void add(index_t bin, Total value) const {
    combine_by_exchange<Op>(&totals_[bin], value);
  }

 private:
  Slots<Total> totals_;
};

/// Sums go through an atomic ScatterView over the totals, which allocates nothing. Its other
/// operators do not order NaN as Winnow promises.
template <class Total>
class CommonTotals<Total, Sum> {
  // An anonymous memory space keeps the back end out of the type of a Sink.
  using Device = Kokkos::Device<Kokkos::DefaultExecutionSpace, Kokkos::AnonymousSpace>;
  using Span = Kokkos::View<Total*, Kokkos::LayoutRight, Device>;
  using Scatter = Kokkos::Experimental::ScatterView<
      Total*, Kokkos::LayoutRight, Device, Kokkos::Experimental::ScatterSum,
      Kokkos::Experimental::ScatterNonDuplicated, Kokkos::Experimental::ScatterAtomic>;

 public:
  explicit CommonTotals(const Slots<Total>& totals)
      : scatter_(Span(totals.data, totals.size == 0 ? 0 : (totals.size - 1) * totals.stride + 1)),
        stride_(totals.stride),
        size_(totals.size) {}

  KOKKOS_FORCEINLINE_FUNCTION index_t size() const { return size_; }

  KOKKOS_FORCEINLINE_FUNCTION void add(index_t bin, Total value) const {
    auto access = scatter_.access();
    access(bin * stride_) += value;
  }

 private:
  Scatter scatter_;
  index_t stride_;
  index_t size_;
};

}  // namespace winnow::detail
