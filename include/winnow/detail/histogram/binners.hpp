// A binner gives an item's bin on one axis, or else one of the Outliers.
#pragma once

#include <winnow/detail/arguments/call.hpp>
#include <winnow/detail/histogram/uniform_edges.hpp>
#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/primitives/search.hpp>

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

/// The values of C from the first edge to the last. If an axis lies beyond all values of C, no
/// limit in C can say so; then no value is inside, and both sides name the same outlier.
template <Number C>
struct AxisRange {
  C low;
  C high;
  int under;  ///< the outlier for an item below `low`
  int over;

  KOKKOS_FORCEINLINE_FUNCTION static AxisRange none(int outlier) {
    return {highest<C>, lowest<C>, outlier, outlier};
  }

  KOKKOS_FORCEINLINE_FUNCTION static AxisRange of(const Bounds& bounds) {
    if (bounds.low.is_above_all<C>()) return none(Outliers::below);
    if (bounds.high.is_below_all<C>()) return none(Outliers::above);
    return {bounds.low.rounded_up<C>(), bounds.high.rounded_down<C>(), Outliers::below,
            Outliers::above};
  }
};

/// As in NumPy, `float` items meet edges that were rounded to `float`.
template <Number T>
class UniformBinner {
  using Edge = std::conditional_t<std::same_as<T, float>, float, double>;
  using Exact = widest_t<T>;

 public:
  /// Throws in the name of `call` if a bin has no width for items of type T.
  UniformBinner(const char* call, const UniformBins& axis)
      : bins_(static_cast<int>(axis.size())),
        edges_(real_edges(axis, std::same_as<T, float>)),
        range_(AxisRange<Exact>::of(edges_.bounds)),
        whole_(whole_edges(axis, lowest<whole_t<T>>, highest<whole_t<T>>)),
        first_bin_(has_whole_edges() ? whole_.first_bin : 0),
        last_bin_(has_whole_edges() ? whole_.last_bin : bins_ - 1),
        low_(finite_edge(axis.low())),
        high_(finite_edge(axis.high())) {
    if (!has_whole_edges()) require_widths(call, axis, edges_);
    // The error of a position, in bins, from the roundings of the edges and in `operator()`.
    using Limits = std::numeric_limits<Edge>;
    constexpr double roundings = 8;
    const double reach = std::max(
        {std::abs(axis.low()), std::abs(axis.high()), double{Limits::min() / Limits::epsilon()}});
    const double width = has_whole_edges() ? axis.width() : edges_.width;
    const double error = roundings * Limits::epsilon() * reach / width;
    // The scale must neither overflow nor be subnormal, which -ffast-math turns into zero.
    constexpr double least_normal = std::numeric_limits<double>::min();
    const bool has_scale = width >= least_normal && width <= 1 / least_normal;
    search_scale_ = has_scale ? 1 / width : 0;
    search_margin_ = has_scale ? 2 * error : bins_;
    const bool rounds_integers = has_whole_edges() || edges_.bounds.low.rest != 0 ||
                                 edges_.bounds.high.rest != 0 ||
                                 (WideInteger<T> && reach >= most_whole_double);
    has_positions_ = error < 0.25 && reach < Limits::max() / roundings && !rounds_integers;
    if (!has_positions_) return;
    scale_ = static_cast<Edge>(search_scale_);
    margin_ = static_cast<Edge>(error);
  }

  KOKKOS_FORCEINLINE_FUNCTION int operator()(T value) const {
    const auto item = static_cast<Edge>(value);
    // Rounding never swaps two numbers, so what is outside here is outside.
    if (!(item >= low_ && item <= high_))
      return is_nan(value) ? Outliers::nan : item < low_ ? Outliers::below : Outliers::above;
    if (!has_positions_) return search(value);
    const Edge position = (item - low_) * scale_;
    const auto bin = static_cast<int>(position + margin_);
    if (position - static_cast<Edge>(bin) > margin_) return bin;
    // The item is so near the lower edge of this bin that only the edge itself can tell.
    return bin < bins_ && item >= edge(bin) ? bin : bin - 1;
  }

 private:
  /// A bound must not round to infinity, which would take infinite items in.
  static Edge finite_edge(double bound) {
    return static_cast<Edge>(clamp(bound, lowest<Edge>, highest<Edge>));
  }

  KOKKOS_FORCEINLINE_FUNCTION Edge edge(int at) const { return static_cast<Edge>(edges_(at)); }

  KOKKOS_FORCEINLINE_FUNCTION bool has_whole_edges() const {
    return std::integral<T> && whole_.exist;
  }

  KOKKOS_FORCEINLINE_FUNCTION int nearest_bin(double position) const {
    return clamp(static_cast<int>(clamp(position, 0, most_axis_bins)), first_bin_, last_bin_);
  }

  /// Bisects the bins that the error of the item's position leaves open, comparing exactly.
  KOKKOS_FORCEINLINE_FUNCTION int search(T value) const {
    const auto item = static_cast<Exact>(value);
    if (item < range_.low) return range_.under;
    if (item > range_.high) return range_.over;
    const double position = (static_cast<double>(value) - edges_.start) * search_scale_;
    const int first = nearest_bin(position - search_margin_);
    const int last = nearest_bin(position + search_margin_);
    const int count = last - first + 1;
    if (has_whole_edges()) {
      return first + last_at_most(item, count,
                                  [&](int at) { return static_cast<Exact>(whole_(first + at)); });
    }
    if (std::same_as<T, float> && edges_.as_floats) {
      return first + last_at_most(static_cast<Edge>(value), count,
                                  [&](int at) { return edge(first + at); });
    }
    return first +
           last_at_most(double_at_most(value), count, [&](int at) { return edges_(first + at); });
  }

  int bins_;
  RealEdges edges_;
  AxisRange<Exact> range_;
  WholeEdges whole_;
  int first_bin_;
  int last_bin_;
  Edge low_;
  Edge high_;
  bool has_positions_ = false;
  Edge scale_ = 0;
  Edge margin_ = 0;
  double search_scale_ = 0;
  double search_margin_ = 0;
};

/// Guesses by the logarithm, and lets the edges decide.
template <Number T>
struct LogBinner {
  const double* edges;
  AxisRange<compared_t<T>> range;
  int bins;
  float first_log;
  float per_log;

  KOKKOS_FORCEINLINE_FUNCTION int operator()(T value) const {
    const auto exact = static_cast<compared_t<T>>(value);
    if (is_nan(value)) return Outliers::nan;
    // No axis lies beyond all doubles, and constant outliers make the kernel faster.
    if (exact < range.low) return WideInteger<T> ? range.under : Outliers::below;
    if (exact > range.high) return WideInteger<T> ? range.over : Outliers::above;
    const double item = double_at_most(exact);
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

/// Calls `use(binner)` for items of type T. `call_waits` lets it throw for edges that descend.
template <class T, class Exec, class Use>
void with_binner(const Call<Exec>& call, const Exec& /*exec*/, const UniformBins& axis,
                 bool /*call_waits*/, Use&& use) {
  use(UniformBinner<T>(call.name(), axis));
}

template <class T, class Exec, class Use>
void with_binner(const Call<Exec>& /*call*/, const Exec& exec, const LogBins& axis,
                 bool /*call_waits*/, Use&& use) {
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
  use(LogBinner<T>{copied == 0 ? edges.data() : table.data(),
                   AxisRange<compared_t<T>>::of(bounds_of(axis)), static_cast<int>(axis.size()),
                   static_cast<float>(first_log), static_cast<float>(per_log)});
}

}  // namespace winnow::detail
