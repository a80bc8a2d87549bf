// The binner of explicit edges. A guide cuts their range into equal cells, and says for each which
// edges fall in it, so that most items need one look-up and no search.
#pragma once

#include <winnow/detail/histogram/binners.hpp>
#include <winnow/detail/tuning/accumulate.hpp>

namespace winnow::detail {

/// What the device has found out about the edges.
template <class Edge>
struct EdgeSummary {
  AxisRange<Edge> range;  ///< if the edges descend, it makes every item NaN
  double scale;
  double offset;
  int cells;
  int bins;  ///< that items can reach, which is none if the edges descend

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
    if (is_nan(value)) return Outliers::nan;
    if (item < summary->range.low) return summary->range.under;
    if (item > summary->range.high) return summary->range.over;
    const GuideCell<Edge> cell = guide[summary->cell_of(item)];
    if (cell.edges <= 1) return cell.first_bin + (cell.next_edge <= item ? cell.edges : 0);
    return cell.first_bin +
           last_at_most(item, cell.edges + 1, [&](int at) { return edges[cell.first_bin + at]; });
  }
};

template <AnyTeam Team, class Items, class Edge>
struct CopyEdgesKernel {
  using Shared = NoSharedMemory;

  Items items;
  Edge* edges;
  EdgeSummary<Edge>* summary;
  int cells;
  index_t* told;  ///< null, or where the host reads the first bad edge, or else a number past them

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    std::uint32_t first_bad = highest<std::uint32_t>;
    const index_t bins = items.size() - 1;
    auto reached = static_cast<std::uint32_t>(bins);
    for (index_t at = team.rank(); at < items.size(); at += Team::size) {
      const auto given = widened(items(at));
      const Bound edge = is_nan(given) ? Bound(0) : Bound(given);
      // An item reaches an edge just if it reaches the least value of its kind that does.
      edges[at] = edge.rounded_up<Edge>();
      if (edge.is_above_all<Edge>()) reached = min(reached, static_cast<std::uint32_t>(at));
      if (is_nan(given) || (at > 0 && given < widened(items(at - 1))))
        first_bad = min(first_bad, static_cast<std::uint32_t>(at));
    }
    team.barrier();
    first_bad = team.least(first_bad);
    if constexpr (std::integral<Edge>) reached = team.least(reached);
    if (team.rank() != 0) return;
    if (told != nullptr) *told = first_bad;
    if (first_bad < items.size()) {
      *summary = {AxisRange<Edge>::none(Outliers::nan), 0, 0, cells, 0};
      return;
    }
    // The outer edges are often infinite, so the cells span the inner ones, if that is a range.
    constexpr double far = 1e150;
    const double first = clamp(static_cast<double>(edges[1]), -far, far);
    const double width = clamp(static_cast<double>(edges[bins - 1]), -far, far) - first;
    const double scale = width > 1 / far ? cells / width : 1;
    *summary = {AxisRange<Edge>::of({items(0), items(bins)}), scale, first * scale, cells,
                static_cast<int>(reached)};
  }
};

template <class Edge>
struct WriteGuide {
  const Edge* edges;
  const EdgeSummary<Edge>* summary;
  GuideCell<Edge>* guide;

  KOKKOS_FUNCTION void operator()(index_t cell) const {
    const int bins = summary->bins;
    if (bins == 0) return;
    const auto cell_of_edge = [&](int at) { return index_t{summary->cell_of(edges[at])}; };
    const int first_bin = last_at_most(cell - 1, bins, cell_of_edge);
    guide[cell] = {edges[first_bin + 1], first_bin,
                   last_at_most(cell, bins, cell_of_edge) - first_bin};
  }
};

template <class T, class Exec, class Edges, class Use>
void with_binner(const Call<Exec>& call, const Exec& exec, const BinEdges<Edges>& axis,
                 bool call_waits, Use&& use) {
  using Edge = widest_t<T>;
  const auto cells =
      static_cast<int>(min(tuned::guide_cells_per_bin * axis.size(), tuned::most_guide_cells));
  const Scratch<Edge, Exec> table(exec, call.check_source(axis.edges()));
  const Scratch<EdgeSummary<Edge>, Exec> summary(exec, 1);
  const Scratch<GuideCell<Edge>, Exec> guide(exec, cells);
  const auto copy = [&](index_t* told) {
    with_items(axis.edges(), [&]<class Items>(const Items& items) {
      using Team = large_team_t<Exec, tuned::large_lone_team, Items>;
      Team::launch(
          exec, "winnow::histogram::copy_edges", 1,
          CopyEdgesKernel<Team, Items, Edge>{items, table.data(), summary.data(), cells, told});
    });
  };
  if (call_waits) {
    const Readback<index_t, Exec> told(exec);
    copy(told.data());
    if (const index_t bad = told.wait(); bad <= axis.size()) {
      call.refuse("edge " + std::to_string(bad) + " in " + describe(axis.edges()) +
                  " is below the one before it, or is NaN");
    }
  } else {
    copy(nullptr);
  }
  launch_range(exec, "winnow::histogram::write_guide", cells,
               WriteGuide<Edge>{table.data(), summary.data(), guide.data()});
  use(EdgeBinner<T, Edge>{table.data(), summary.data(), guide.data()});
}

}  // namespace winnow::detail
