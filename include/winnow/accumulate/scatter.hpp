// scatter: a user's body contributes any number of values to any bins.
#pragma once

#include <winnow/detail/accumulate/sections.hpp>
#include <winnow/accumulate/sink.hpp>

#include <algorithm>

namespace winnow {
namespace detail {

template <int Rank, class Body, class Sink>
struct BodyOverGrid {
  /// A body has one load in flight, so a GPU needs more threads than for sources.
  template <class Exec>
  using team_for = large_team_t<Exec, 512, 3, BodyOverGrid>;
  static constexpr bool repeatable = false;
  static constexpr bool only_counts = false;
  static constexpr int item_bytes = 0;

  Grid<Rank> grid;
  Body body;
  bool reversed;  ///< the extents are in reverse order, so that the first coordinate runs fastest

  /// A GPU thread takes one point per step, since a body's effects keep its loads from overlapping.
  template <class Shape, class In>
  KOKKOS_FORCEINLINE_FUNCTION void feed(Place place, In& intake) const {
    if (place.available <= 0) return;
    Sink sink(intake);
    Point<Rank> point = grid.locate(place.first);
    Point<Rank> step{};
    step[Rank - 1] = 1;
    for (int done = 0; done < Shape::count && done < place.available; ++done) {
      Point<Rank> seen;
      WINNOW_UNROLL
      for (int d = 0; d < Rank; ++d) seen[d] = point[reversed ? Rank - 1 - d : d];
      call_at(body, grid.origin, seen, std::make_integer_sequence<int, Rank>{}, sink);
      grid.advance(point, step);
    }
  }
};

template <class Op, class Exec, IndexRange Policy, AnyView View, class Body>
void run_body(const Call<Exec>& call, const Exec& exec, const Policy& policy, const View& target,
              const Body& body, const StrayReport& report) {
  using Taker = Sink<item_t<View>, Op>;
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
  using Shape = BatchShape<Team::size == 1 ? word_bits : 1, 1, Team::Warp::lanes>;
  accumulate<rule_t<item_t<View>, Op>>(exec, Producer{grid, body, reversed},
                                       RowWalk<Shape>{grid.size()}, target_of(target), report);
}

}  // namespace detail

/// Runs `body(i, sink)`, or `body(i, j, ..., sink)`, exactly once per point of the policy, and
/// combines what it passes to `sink.add` into `target`, a View of rank 1 or 2. The body must not
/// touch the target itself.
/// Waits for `exec`, and throws `std::out_of_range`, after combining all other values, if an entry
/// does not exist. With the rank-0 View `rejected` it only enqueues, and writes their number there,
/// or the largest that the View can hold.
template <ExecutionSpace Exec, IndexRange Policy, AnyView Target, Operator Op, Functor Body,
          AnyView... Rejected>
requires(sizeof...(Rejected) <= 1) void scatter(const Exec& exec, const Policy& policy,
                                                const Target& target, Op /*op*/, const Body& body,
                                                const Rejected&... rejected) {
  const detail::Call<Exec> call("winnow::scatter");
  detail::check_target<Op>(call, target);
  (call.template check_index_output<0>(rejected, 0, target), ...);
  detail::report_strays(
      call, exec, target,
      [&](const detail::StrayReport& report) {
        detail::run_body<Op>(call, exec, policy, target, body, report);
      },
      rejected...);
}

}  // namespace winnow
