// A binner gives an item's bin on one axis, or else one of the Outliers.
#pragma once

#include <winnow/accumulate/axes/axes.hpp>
#include <winnow/core/call.hpp>
#include <winnow/core/ordering.hpp>
#include <winnow/core/scratch.hpp>
#include <winnow/core/search.hpp>

#include <algorithm>
#include <cmath>

namespace winnow::detail {

/// Where an item has two, the lower one counts.
struct Outliers {
  static constexpr int nan = -3;
  static constexpr int below = -2;
  static constexpr int above = -1;
  static constexpr int count = 3;

  /// The place of its total: below, above, and then NaN.
  KOKKOS_FORCEINLINE_FUNCTION static int place(int outlier) {
    return outlier == nan ? 2 : outlier - below;
  }
};

/// As in NumPy, `float` items meet edges that were rounded to `float`.
template <class T>
class UniformBinner {
  using Edge = std::conditional_t<std::same_as<T, float>, float, double>;

 public:
  explicit UniformBinner(const UniformBins& axis)
      : bins_(static_cast<int>(axis.size())),
        start_(axis.low()),
        width_(axis.width()),
        low_(static_cast<Edge>(axis.low())),
        high_(static_cast<Edge>(axis.high())) {
    // The error of a position, in bins, from the roundings of the edges and in `operator()`.
    using Limits = std::numeric_limits<Edge>;
    constexpr double roundings = 8;
    const double reach = std::max(
        {std::abs(axis.low()), std::abs(axis.high()), double{Limits::min() / Limits::epsilon()}});
    const double error = roundings * Limits::epsilon() * reach / width_;
    has_positions_ = error < 0.25 && reach < Limits::max() / roundings;
    if (!has_positions_) return;
    scale_ = static_cast<Edge>(1 / width_);
    margin_ = static_cast<Edge>(error);
  }

  KOKKOS_FORCEINLINE_FUNCTION int operator()(T value) const {
    const auto item = static_cast<Edge>(value);
    if (!(item >= low_ && item <= high_))
      return is_nan(value) ? Outliers::nan : item < low_ ? Outliers::below : Outliers::above;
    if (!has_positions_) return last_at_most(item, bins_, [&](int at) { return edge(at); });
    const Edge position = (item - low_) * scale_;
    const auto bin = static_cast<int>(position + margin_);
    if (position - static_cast<Edge>(bin) > margin_) return bin;
    // The item is so near the lower edge of this bin that only the edge itself can tell.
    return bin < bins_ && item >= edge(bin) ? bin : bin - 1;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Edge edge(int at) const {
    return static_cast<Edge>(unfused_product(at, width_) + start_);
  }

  int bins_;
  double start_;
  double width_;
  Edge low_;
  Edge high_;
  bool has_positions_ = false;
  Edge scale_ = 0;
  Edge margin_ = 0;
};

/// Guesses by the logarithm, and lets the edges decide.
template <class T>
struct LogBinner {
  const double* edges;
  double low;
  double high;
  int bins;
  float first_log;
  float per_log;

  KOKKOS_FORCEINLINE_FUNCTION int operator()(T value) const {
    const auto item = static_cast<double>(value);
    if (is_nan(value)) return Outliers::nan;
    if (item < low) return Outliers::below;
    if (item > high) return Outliers::above;
    const float position = (rough_log2(static_cast<float>(item)) - first_log) * per_log;
    const int guess = position > 0 && position < static_cast<float>(bins)
                          ? min(static_cast<int>(position), bins - 1)
                          : 0;
    const double below = edges[guess];
    const double above = edges[guess + 1];
    if (below <= item && item < above) return guess;
    return last_at_most(item, bins, [&](int at) { return edges[at]; });
  }
};

/// Edges travel as a kernel's argument, which needs no copy from the host and suits a graph.
struct WriteEdges {
  static constexpr int most = 384;
  double* to;
  double edges[most];

  KOKKOS_FUNCTION void operator()(index_t at) const { to[at] = edges[at]; }
};

/// Calls `use(binner)` for items of type T. `may_wait` lets it throw for edges that descend.
template <class T, class Exec, class Use>
void with_binner(const Call<Exec>& /*call*/, const Exec& /*exec*/, const UniformBins& axis,
                 bool /*may_wait*/, Use&& use) {
  use(UniformBinner<T>(axis));
}

template <class T, class Exec, class Use>
void with_binner(const Call<Exec>& /*call*/, const Exec& exec, const LogBins& axis,
                 bool /*may_wait*/, Use&& use) {
  const std::vector<double>& edges = axis.edges();
  const index_t copied = runs_at_once<Exec> ? 0 : std::ssize(edges);
  const Scratch<double, Exec> table(exec, copied);
  for (index_t first = 0; first < copied; first += WriteEdges::most) {
    WriteEdges write{table.data() + first, {}};
    const index_t count = min(copied - first, WriteEdges::most);
    std::copy_n(edges.begin() + first, count, write.edges);
    launch_range(exec, "winnow::histogram::write_edges", count, write);
  }
  const double first_log = std::log2(edges.front());
  const double per_log =
      static_cast<double>(axis.size()) / max(std::log2(edges.back()) - first_log, 1e-9);
  use(LogBinner<T>{copied == 0 ? edges.data() : table.data(), edges.front(), edges.back(),
                   static_cast<int>(axis.size()), static_cast<float>(first_log),
                   static_cast<float>(per_log)});
}

}  // namespace winnow::detail
