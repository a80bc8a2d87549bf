// scatter: a user's body contributes any number of values to any bins.
#pragma once

#include <winnow/accumulate/engine.hpp>

#include <algorithm>

namespace winnow {
namespace detail {

template <int Rank, class Body>
struct BodyOverGrid {
  Grid<Rank> grid;
  Body body;
  bool reversed;  ///< the extents are in reverse order, so that the first coordinate runs fastest

  /// A GPU thread takes one point per step, since a body's effects keep its loads from overlapping.
  template <class Shape, class Sink>
  KOKKOS_FORCEINLINE_FUNCTION void feed(Place place, Sink& sink) const {
    if (place.available <= 0) return;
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

template <class Op, class Exec, IndexRange Policy, AnyView Target, class Body>
void run_body(const Call<Exec>& call, const Exec& exec, const Policy& policy, const Target& target,
              const Body& body, const StrayReport& report) {
  using Team = accumulate_team_t<Exec>;
  auto grid = grid_of_policy(call.name(), policy);
  constexpr int rank = decltype(grid)::rank;
  static_assert(is_functor_class<Body>());
  static_assert(CallableAt<Body, rank, Sink<item_t<Target>, Op>>,
                "winnow::scatter: the body must take one integer per dimension, and then a "
                "winnow::Sink<T, Op>& for the target's type T and the operator Op");
  require_coordinates_fit<Body, Sink<item_t<Target>, Op>>(call.name(), grid);
  const bool reversed = grid.fastest != rank - 1;
  if (reversed) std::reverse(grid.extents.coordinates, grid.extents.coordinates + rank);
  using Shape = BatchShape<Team::size == 1 ? word_bits : 1, 1, Team::Warp::lanes>;
  accumulate<Op>(exec, BodyOverGrid<rank, Body>{grid, body, reversed}, RowWalk<Shape>{grid.size()},
                 slots_of(target), report);
}

}  // namespace detail

/// Runs `body(i, sink)`, or `body(i, j, ..., sink)`, exactly once per point of the policy, combines
/// what it passes to `sink.add(bin, value)` into the rank-1 View `target`, and waits for `exec`.
/// The body must not touch the target itself.
/// Throws `std::out_of_range`, after combining all other values, if a bin does not exist.
template <ExecutionSpace Exec, IndexRange Policy, AnyView Target, Operator Op, Functor Body>
void scatter(const Exec& exec, const Policy& policy, const Target& target, Op /*op*/,
             const Body& body) {
  const detail::Call<Exec> call("winnow::scatter");
  call.template check_output<1>(target);
  detail::accumulate_and_wait(call, exec, target, [&](const auto& report) {
    detail::run_body<Op>(call, exec, policy, target, body, report);
  });
}

/// Only enqueues. The rank-0 View `rejected` gets the number of bins out of range, or the largest
/// number that it can hold.
template <ExecutionSpace Exec, IndexRange Policy, AnyView Target, Operator Op, Functor Body,
          AnyView Rejected>
void scatter(const Exec& exec, const Policy& policy, const Target& target, Op /*op*/,
             const Body& body, const Rejected& rejected) {
  const detail::Call<Exec> call("winnow::scatter");
  call.template check_output<1>(target);
  call.template check_index_output<0>(rejected, 0, target);
  detail::run_body<Op>(call, exec, policy, target, body,
                       {detail::IndexSlots(rejected), {}, detail::most_countable<Rejected>});
}

}  // namespace winnow
