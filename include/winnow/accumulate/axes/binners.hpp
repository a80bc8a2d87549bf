// A binner gives an item's bin on one axis, or else one of the Outliers.
#pragma once

#include <winnow/accumulate/axes/axes.hpp>
#include <winnow/core/call.hpp>
#include <winnow/core/ordering.hpp>
#include <winnow/core/scratch.hpp>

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

/// The last of `bins` bins whose lower edge is no more than the item, which is at least edge 0.
template <class Edge, class EdgeAt>
KOKKOS_FORCEINLINE_FUNCTION int search_edges(Edge item, int bins, const EdgeAt& edge) {
  int first = 0;
  WINNOW_DO_NOT_UNROLL
  for (int count = bins; count > 1; count -= count / 2) {
    if (edge(first + count / 2) <= item) first += count / 2;
  }
  return first;
}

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
    if (!has_positions_) return search_edges(item, bins_, [&](int at) { return edge(at); });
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

template <class T, class Edge>
struct TableBinner {
  const Edge* edges;
  int bins;
  const int* descends = nullptr;  ///< if it is not zero, there is no order to put items in

  /// If the edges have equal ratios, a position is `(log2(item) - first_log) * per_log`.
  float first_log = 0;
  float per_log = 0;

  KOKKOS_FORCEINLINE_FUNCTION int operator()(T value) const {
    const auto item = static_cast<Edge>(value);
    if (is_nan(value) || (descends != nullptr && *descends != 0)) return Outliers::nan;
    if (item < edges[0]) return Outliers::below;
    if (item > edges[bins]) return Outliers::above;
    if (per_log > 0) {
      const float position = (log2f(static_cast<float>(item)) - first_log) * per_log;
      const int guess = position > 0 && position < static_cast<float>(bins)
                            ? min(static_cast<int>(position), bins - 1)
                            : 0;
      if (edges[guess] <= item && item < edges[guess + 1]) return guess;
    }
    return search_edges(item, bins, [&](int at) { return edges[at]; });
  }
};

/// Edges travel as a kernel's argument, which needs no copy from the host and suits a graph.
struct WriteEdges {
  static constexpr int most = 384;
  double* to;
  double edges[most];

  KOKKOS_FUNCTION void operator()(index_t at) const { to[at] = edges[at]; }
};

template <class Team, class Items, class Edge>
struct CopyEdgesKernel {
  using Shared = NoSharedMemory;

  Items items;
  Edge* edges;
  int* descends;
  int* told;  ///< null, or where the host reads `descends`

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    bool bad = false;
    for (index_t at = team.rank(); at < items.size(); at += Team::size) {
      edges[at] = static_cast<Edge>(items(at));
      bad = bad || is_nan(items(at)) || (at > 0 && items(at) < items(at - 1));
    }
    const int votes = team.votes(bad);
    if (team.rank() != 0) return;
    *descends = votes;
    if (told != nullptr) *told = votes;
  }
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
  const Scratch<double, Exec> table(exec, std::ssize(edges));
  for (index_t first = 0; first < std::ssize(edges); first += WriteEdges::most) {
    WriteEdges write{table.data() + first, {}};
    const index_t count = min(std::ssize(edges) - first, WriteEdges::most);
    std::copy_n(edges.begin() + first, count, write.edges);
    launch_range(exec, "winnow::histogram::write_edges", count, write);
  }
  const double first_log = std::log2(edges.front());
  const double per_log =
      static_cast<double>(axis.size()) / max(std::log2(edges.back()) - first_log, 1e-9);
  use(TableBinner<T, double>{table.data(), static_cast<int>(axis.size()), nullptr,
                             static_cast<float>(first_log), static_cast<float>(per_log)});
}

template <class T>
inline constexpr bool is_widest_unsigned = std::is_unsigned_v<T> &&
                                           sizeof(T) == sizeof(std::uint64_t);

/// The type in which NumPy compares items with edges.
template <class T, class Given>
using edge_t = std::conditional_t<
    std::floating_point<T> || std::floating_point<Given>, double,
    std::conditional_t<std::is_unsigned_v<T> && std::is_unsigned_v<Given>, std::uint64_t,
                       std::conditional_t<is_widest_unsigned<T> || is_widest_unsigned<Given>,
                                          double, std::int64_t>>>;

template <class T, class Exec, class Edges, class Use>
void with_binner(const Call<Exec>& call, const Exec& exec, const BinEdges<Edges>& axis,
                 bool may_wait, Use&& use) {
  using Team = team_t<Exec, 1024, 1>;
  using Edge = edge_t<T, item_t<Edges>>;
  const Scratch<Edge, Exec> table(exec, call.check_source(axis.edges()));
  const Scratch<int, Exec> descends(exec, 1);
  const auto copy = [&](int* told) {
    with_items(axis.edges(), [&]<class Items>(const Items& items) {
      Team::launch(exec, "winnow::histogram::copy_edges", 1,
                   CopyEdgesKernel<Team, Items, Edge>{items, table.data(), descends.data(), told});
    });
  };
  if (may_wait) {
    const Readback<int, Exec> told(exec);
    copy(told.data());
    if (told.wait() != 0)
      call.refuse("the edges in " + describe(axis.edges()) + " descend or hold a NaN");
  } else {
    copy(nullptr);
  }
  use(TableBinner<T, Edge>{table.data(), static_cast<int>(axis.size()), descends.data()});
}

}  // namespace winnow::detail
