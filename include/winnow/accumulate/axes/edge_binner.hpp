// The binner of explicit edges. A guide cuts their range into equal cells, and says for each which
// edges fall in it, so that most items need one look-up and no search.
#pragma once

#include <winnow/accumulate/axes/binners.hpp>

namespace winnow::detail {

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

/// What the device has found out about the edges.
template <class Edge>
struct EdgeSummary {
  Edge low;
  Edge high;
  double scale;
  double offset;
  int cells;
  int descends;  ///< if it is not zero, there is no order to put items in

  /// Never descends as the item grows, and is the same function in every kernel.
  KOKKOS_FORCEINLINE_FUNCTION int cell_of(Edge item) const {
    const double position = unfused_product(static_cast<double>(item), scale) - offset;
    return position > 0 ? static_cast<int>(min(position, cells - 1.0)) : 0;
  }
};

template <class Edge>
struct alignas(vector_bytes) GuideCell {
  Edge next_edge;  ///< the upper edge of the first bin
  int first_bin;
  int edges;  ///< between bins, in this cell
};

template <class T, class Edge>
struct EdgeBinner {
  const Edge* edges;
  const EdgeSummary<Edge>* summary;
  const GuideCell<Edge>* guide;

  KOKKOS_FORCEINLINE_FUNCTION int operator()(T value) const {
    const auto item = static_cast<Edge>(value);
    if (is_nan(value) || summary->descends != 0) return Outliers::nan;
    if (item < summary->low) return Outliers::below;
    if (item > summary->high) return Outliers::above;
    const GuideCell<Edge> cell = guide[summary->cell_of(item)];
    if (cell.edges <= 1) return cell.first_bin + (cell.next_edge <= item ? cell.edges : 0);
    return cell.first_bin +
           last_at_most(item, cell.edges + 1, [&](int at) { return edges[cell.first_bin + at]; });
  }
};

template <class Team, class Items, class Edge>
struct CopyEdgesKernel {
  using Shared = NoSharedMemory;

  Items items;
  Edge* edges;
  EdgeSummary<Edge>* summary;
  int cells;
  index_t* told;  ///< null, or where the host reads the first bad edge, or else a number past them

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    std::uint32_t first_bad = highest<std::uint32_t>;
    for (index_t at = team.rank(); at < items.size(); at += Team::size) {
      edges[at] = static_cast<Edge>(items(at));
      if (is_nan(items(at)) || (at > 0 && items(at) < items(at - 1)))
        first_bad = min(first_bad, static_cast<std::uint32_t>(at));
    }
    team.barrier();
    first_bad = team.least(first_bad);
    if (team.rank() != 0) return;
    if (told != nullptr) *told = first_bad;
    const int descends = first_bad < items.size() ? 1 : 0;
    // The outer edges are often infinite, so the cells span the inner ones, if that is a range.
    constexpr double far = 1e150;
    const index_t bins = items.size() - 1;
    const double first = clamp(static_cast<double>(edges[1]), -far, far);
    const double width = clamp(static_cast<double>(edges[bins - 1]), -far, far) - first;
    const double scale = width > 1 / far ? cells / width : 1;
    *summary = {edges[0], edges[bins], scale, first * scale, cells, descends};
  }
};

template <class Edge>
struct WriteGuide {
  const Edge* edges;
  int bins;
  const EdgeSummary<Edge>* summary;
  GuideCell<Edge>* guide;

  KOKKOS_FUNCTION void operator()(index_t cell) const {
    if (summary->descends != 0) return;
    const auto cell_of_edge = [&](int at) { return index_t{summary->cell_of(edges[at])}; };
    const int first_bin = last_at_most(cell - 1, bins, cell_of_edge);
    guide[cell] = {edges[first_bin + 1], first_bin,
                   last_at_most(cell, bins, cell_of_edge) - first_bin};
  }
};

template <class T, class Exec, class Edges, class Use>
void with_binner(const Call<Exec>& call, const Exec& exec, const BinEdges<Edges>& axis,
                 bool may_wait, Use&& use) {
  using Team = team_t<Exec, 1024, 1>;
  using Edge = edge_t<T, item_t<Edges>>;
  constexpr index_t most_cells = 1 << 18;
  const auto cells = static_cast<int>(min(2 * axis.size(), most_cells));
  const Scratch<Edge, Exec> table(exec, call.check_source(axis.edges()));
  const Scratch<EdgeSummary<Edge>, Exec> summary(exec, 1);
  const Scratch<GuideCell<Edge>, Exec> guide(exec, cells);
  const auto copy = [&](index_t* told) {
    with_items(axis.edges(), [&]<class Items>(const Items& items) {
      Team::launch(
          exec, "winnow::histogram::copy_edges", 1,
          CopyEdgesKernel<Team, Items, Edge>{items, table.data(), summary.data(), cells, told});
    });
  };
  if (may_wait) {
    const Readback<index_t, Exec> told(exec);
    copy(told.data());
    if (const index_t bad = told.wait(); bad <= axis.size()) {
      call.refuse("edge " + std::to_string(bad) + " in " + describe(axis.edges()) +
                  " is below the one before it, or is NaN");
    }
  } else {
    copy(nullptr);
  }
  launch_range(
      exec, "winnow::histogram::write_guide", cells,
      WriteGuide<Edge>{table.data(), static_cast<int>(axis.size()), summary.data(), guide.data()});
  use(EdgeBinner<T, Edge>{table.data(), summary.data(), guide.data()});
}

}  // namespace winnow::detail
