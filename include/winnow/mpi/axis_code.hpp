// A code for the edges of an axis, by which ranks notice that their axes differ.
#pragma once

#include <winnow/accumulate/axes/axes.hpp>
#include <winnow/core/ordering.hpp>
#include <winnow/mpi/collective.hpp>

namespace winnow::detail {

/// The same for both zeros.
KOKKOS_INLINE_FUNCTION std::uint64_t edge_code(double edge) {
  return Ordering<double, Direction::smallest>::key(edge);
}

template <class Items>
struct EdgeCodes {
  Items edges;
  index_t first;

  KOKKOS_FUNCTION std::uint64_t operator()(index_t i) const {
    return edge_code(static_cast<double>(edges(first + i)));
  }
};

template <class Exec>
std::uint64_t axis_code(const Call<Exec>& /*call*/, const Exec& /*exec*/, const UniformBins& axis) {
  return fold_code(fold_code(axis.size(), edge_code(axis.low())), edge_code(axis.high()));
}

template <class Exec>
std::uint64_t axis_code(const Call<Exec>& /*call*/, const Exec& /*exec*/, const LogBins& axis) {
  std::uint64_t code = 0;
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
