// A code for the edges of an axis, by which ranks notice that their axes differ.
#pragma once

#include <winnow/core/axes.hpp>
#include <winnow/detail/mpi/collective.hpp>

namespace winnow::detail {

/// The same for equal numbers, whatever their types, and so for both zeros.
KOKKOS_INLINE_FUNCTION std::uint64_t edge_code(Bound edge) {
  return Ordering<double, Direction::smallest>::key(edge.nearest) +
         golden_long * static_cast<std::uint64_t>(edge.rest);
}

inline std::uint64_t bounds_code(const Bounds& bounds) {
  return fold_code(fold_code(0, edge_code(bounds.low)), edge_code(bounds.high));
}

template <class Items>
struct EdgeCodes {
  Items edges;
  index_t first;

  KOKKOS_FUNCTION std::uint64_t operator()(index_t i) const { return edge_code(edges(first + i)); }
};

template <class Exec>
std::uint64_t axis_code(const Call<Exec>& /*call*/, const Exec& /*exec*/, const UniformBins& axis) {
  // Beyond 2^53, integer bounds give other edges than doubles of the same value do.
  const Bounds& bounds = bounds_of(axis);
  return fold_code(fold_code(bounds_code(bounds), axis.size()), bounds.are_wide_integers() ? 1 : 0);
}

template <class Exec>
std::uint64_t axis_code(const Call<Exec>& /*call*/, const Exec& /*exec*/, const LogBins& axis) {
  std::uint64_t code = bounds_code(bounds_of(axis));
  for (const double edge : axis.edges()) code = fold_code(code, edge_code(edge));
  return code;
}

template <class Exec, class Edges>
std::uint64_t axis_code(const Call<Exec>& call, const Exec& exec, const BinEdges<Edges>& axis) {
  const index_t edges = call.check_source(axis.edges());
  const Stage<std::uint64_t, Exec> stage(exec, min(edges, most_staged));
  std::uint64_t code = 0;
  for (index_t first = 0; first < edges; first += most_staged) {
    const index_t count = min(edges - first, most_staged);
    with_items(axis.edges(), [&]<class Items>(const Items& items) {
      stage.fill(count, EdgeCodes<Items>{items, first});
    });
    for (index_t i = 0; i < count; ++i) code = fold_code(code, stage.data()[i]);
  }
  return code;
}

}  // namespace winnow::detail
