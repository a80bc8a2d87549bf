// A user's body as a producer for the engine.
#pragma once

#include <winnow/detail/accumulate/sections.hpp>

#include <algorithm>

namespace winnow::detail {

template <int Rank, class Body, class Sink>
struct BodyOverGrid {
  template <class Exec>
  using team_for = large_team_t<Exec, tuned::body_team, BodyOverGrid>;
  static constexpr bool repeatable = false;
  static constexpr bool only_counts = false;
  static constexpr int item_bytes = 0;

  Grid<Rank> grid;
  Body body;
  bool reversed;  ///< the extents are in reverse order, so that the first coordinate runs fastest

  /// A GPU thread takes one point per step, since a body's effects keep its loads from overlapping.
  template <class Shape, class In>
  KOKKOS_FORCEINLINE_FUNCTION void feed(BatchStart start, In& intake) const {
    if (start.available <= 0) return;
    Sink sink(intake);
    Point<Rank> point = grid.locate(start.first);
    Point<Rank> step{};
    step[Rank - 1] = 1;
    for (int done = 0; done < Shape::count && done < start.available; ++done) {
      Point<Rank> seen;
      WINNOW_UNROLL
      for (int d = 0; d < Rank; ++d) seen[d] = point[reversed ? Rank - 1 - d : d];
      call_at(body, grid.origin, seen, std::make_integer_sequence<int, Rank>{}, sink);
      grid.advance(point, step);
    }
  }
};

template <class Op, class Taker, class Exec, IndexRange Policy, AnyView View, class Body>
void run_body(const Call<Exec>& call, const Exec& exec, const Policy& policy, const View& target,
              const Body& body, const ErrorReport& report) {
  auto grid = grid_of_policy(call.name(), policy);
  constexpr int rank = decltype(grid)::rank;
  static_assert(is_functor_class<Body>());
  static_assert(CallableAt<Body, rank, Taker>,
                "winnow::scatter: the body must take one integer per dimension, and then a "
                "winnow::Sink<T, Op>& for the target's type T and the operator Op");
  require_coordinates_fit<Body, Taker>(call.name(), grid);
  const bool reversed = grid.fastest != rank - 1;
  if (reversed) std::reverse(grid.extents.coordinates, grid.extents.coordinates + rank);
  using Producer = BodyOverGrid<rank, Body, Taker>;
  using Team = typename Producer::template team_for<Exec>;
  using Shape = BatchShape<Team::is_serial ? word_bits : 1, 1, Team::Warp::lanes>;
  accumulate<rule_t<item_t<View>, Op>>(exec, Producer{grid, body, reversed},
                                       RowWalk<Shape>{grid.size()}, target_of(target), report);
}

}  // namespace winnow::detail
