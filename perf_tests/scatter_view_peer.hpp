// Accumulation as Kokkos users write it.
#pragma once

#include "data.hpp"

#include <Kokkos_ScatterView.hpp>

namespace perf {

/// The body that adds each value to its bin.
template <class T>
struct AddOne {
  const int* bins;
  const T* values;

  /// `to` is a Sink, an Accumulator or a ThroughAccess.
  template <class To>
  KOKKOS_FUNCTION void operator()(Index i, To& to) const {
    to.add(bins[i], values[i]);
  }
};

template <class Access>
struct ThroughAccess {
  Access& access;

  template <class T>
  KOKKOS_FUNCTION void add(Index bin, T value) const {
    access(bin) += value;
  }
};

template <class Scatter, class Body>
struct ScatterViewKernel {
  Scatter scatter_view;
  Body body;

  KOKKOS_FUNCTION void operator()(Index i) const {
    auto access = scatter_view.access();
    const ThroughAccess<decltype(access)> to{access};
    body(i, to);
  }
};

/// Times `body(i, to)` for i below n, and returns the check that `totals` match its result.
template <class T, class Body>
Contest::Check time_scatter_view(Contest& contest, Vector<T> totals, Index n, const Body& body) {
  const Vector<T> expected("expected", totals.size());
  auto scatter_view = Kokkos::Experimental::create_scatter_view(totals);
  contest.reset_with([=] { Kokkos::deep_copy(totals, 0); });
  contest.time(
      "ScatterView",
      [&] {
        scatter_view.reset_except(totals);
        Kokkos::parallel_for(Range(0, n),
                             ScatterViewKernel<decltype(scatter_view), Body>{scatter_view, body});
        Kokkos::Experimental::contribute(totals, scatter_view);
      },
      [&] {
        Kokkos::deep_copy(expected, totals);
        return true;
      });
  return [=] { return agree(totals, expected, static_cast<Index>(totals.size()), 1e-10); };
}

}  // namespace perf
