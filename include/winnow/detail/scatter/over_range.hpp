// Runs a body over a range, in kernels of Winnow's own. Each of `Taking` says of one target its
// `Entry`, its `Operator`, and the `Sink` that the body gets.
#pragma once

#include <winnow/detail/scatter/under_policy.hpp>

#include <utility>

namespace winnow::detail {

template <class Body, class Points>
struct BodyAtPoints {
  using At = Point<Points::rank>;

  Body body;
  Points points;

  template <class... More>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& point, More&... more) const {
    call_at(body, points.grid.origin, point, std::make_integer_sequence<int, Points::rank>{},
            more...);
  }

  template <class... More>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(index_t number, More&... more) const {
    (*this)(points.seen(points.locate(number)), more...);
  }
};

/// Each CPU thread takes one share of the points, and empties its own pages at the end.
template <AnyTeam Team, class Work, class Partials, class... Taking>
struct ShareKernel {
  using Shared = NoSharedMemory;

  Work work;
  Partials partials;
  Pack<CpuTarget<totals_of_t<Taking>>...> targets;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    start(team, std::index_sequence_for<Taking...>{});
  }

  /// The rare paths get copies of the pages, so that nothing else of the kernel leaves the
  /// registers.
  template <std::size_t... At>
  KOKKOS_FORCEINLINE_FUNCTION void start(const Team& team,
                                         std::index_sequence<At...> /*targets*/) const {
    run(team, std::index_sequence<At...>{},
        Pages<totals_of_t<Taking>>(item_of<At>(targets).pages)...);
  }

  template <std::size_t... At>
  KOKKOS_FORCEINLINE_FUNCTION void run(const Team& team, std::index_sequence<At...> /*targets*/,
                                       const Pages<totals_of_t<Taking>>&... pages) const {
    visit_share(team,
                Taking::intake(item_of<At>(targets), as_lvalue(CpuRoute<totals_of_t<Taking>>(
                                                         pages, pages.table_of(team.index()))))...);
    (pages.empty(team.index()), ...);
  }

  /// The first points of the share tell how many adds the rest will make.
  template <class... Intakes>
  KOKKOS_FORCEINLINE_FUNCTION void visit_share(const Team& team, Intakes&&... intakes) const {
    constexpr bool may_copy_all = ((totals_of_t<Taking>::planes == 1) && ...);
    typename Partials::Value partial;
    partials.init(partial);
    const Range share = share_of(work.points.size, team.index(), team.count());
    const index_t tried = ceil_div(share.last - share.first, tuned::tried_part_of_share);
    for (Range part{share.first, share.first + tried}; part.first < share.last;
         part = {part.last, share.last}) {
      if constexpr (may_copy_all) {
        if (part.first > share.first && (intakes.route().repays_whole_copy() && ...)) {
          // This copy of the body has no call and no test of a page.
          (intakes.route().take_whole_copy(), ...);
          visit(part, partial, intakes...);
          break;
        }
      }
      visit(part, partial, intakes...);
    }
    partials.store(team, partial);
    (intakes.close(), ...);
  }

  template <class... Intakes>
  KOKKOS_FORCEINLINE_FUNCTION void visit(Range points, typename Partials::Value& partial,
                                         Intakes&... intakes) const {
    work.points.for_each(points, [&](const typename Work::At& point) {
      WithSinks<Taking...>::call(work, point, partial, intakes...);
    });
  }
};

/// Each GPU team starts with a chunk that follows from its index, and then claims further ones.
template <AnyTeam Team, class Work, class Partials, class... Taking>
struct ChunksKernel {
  using Warp = typename Team::Warp;

  Work work;
  Partials partials;
  Pack<GpuTarget<totals_of_t<Taking>>...> targets;
  BodyPlan plan;
  WorkCounter* counter;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, std::byte* memory) const {
    start(team, memory, std::index_sequence_for<Taking...>{});
  }

  template <std::size_t... At>
  KOKKOS_FORCEINLINE_FUNCTION void start(const Team& team, std::byte* memory,
                                         std::index_sequence<At...> /*targets*/) const {
    run(team, *reinterpret_cast<NextChunk*>(memory),
        Taking::intake(item_of<At>(targets),
                       as_lvalue(GpuRoute<totals_of_t<Taking>>(item_of<At>(targets), memory)))...);
  }

  template <class... Intakes>
  KOKKOS_FORCEINLINE_FUNCTION void run(const Team& team, NextChunk& next,
                                       Intakes&&... intakes) const {
    const index_t first_items = index_t{plan.first_steps} * Team::size;
    const index_t unclaimed = first_items * team.count();
    const bool claims = unclaimed < work.points.size;
    typename Partials::Value partial;
    partials.init(partial);
    NextChunk chunk{first_items * team.index(), {plan.first_steps, plan.first_steps}};
    while (chunk.first < work.points.size) {
      (intakes.route().start_chunk(team, chunk.chunking, chunk.first < unclaimed), ...);
      team.barrier();
      // Each of these has its own copy of the body, in which the compiler knows where adds go.
      if (Team::has_warps && chunk.chunking.has_runs) {
        run_sorted(team, chunk, partial, intakes...);
      } else {
        run_groups(team, chunk, partial, intakes...);
      }
      if (claims && team.rank() < Warp::lanes) claim(chunk, unclaimed, next, intakes.route()...);
      team.barrier();
      chunk = claims ? next : NextChunk{work.points.size, {}};
      (intakes.route().end_chunk(team, chunk.chunking, chunk.first >= work.points.size), ...);
    }
    partials.store(team, partial);
    (intakes.close(), ...);
    if (claims && is_last_team(team, &counter->arrived) && team.rank() == 0) counter->taken = 0;
  }

  template <class... Intakes>
  KOKKOS_FORCEINLINE_FUNCTION void run_sorted(const Team& team, const NextChunk& chunk,
                                              typename Partials::Value& partial,
                                              Intakes&... intakes) const {
    (intakes.route().start_runs(team.rank(), sizeof...(Intakes) == 1), ...);
    WINNOW_DO_NOT_UNROLL
    for (int step = 0; step < chunk.chunking.steps; ++step) {
      const index_t number = chunk.first + (step * Team::size + team.rank());
      if (number < work.points.size) WithSinks<Taking...>::call(work, number, partial, intakes...);
      (intakes.route().template send_runs<Warp>(), ...);
    }
    (intakes.route().end_runs(), ...);
  }

  template <class... Intakes>
  KOKKOS_FORCEINLINE_FUNCTION void run_groups(const Team& team, const NextChunk& chunk,
                                              typename Partials::Value& partial,
                                              Intakes&... intakes) const {
    for (int step = 0; step < chunk.chunking.steps; step += chunk.chunking.group) {
      const index_t first = chunk.first + (step * Team::size + team.rank() * chunk.chunking.group);
      work.points.for_each(
          {first, first + chunk.chunking.group},
          [&](const typename Work::At& point) { run_item(point, partial, intakes...); });
      Warp::barrier();
      (intakes.route().end_group(), ...);
    }
  }

  template <class... Intakes>
  KOKKOS_FORCEINLINE_FUNCTION void run_item(const typename Work::At& point,
                                            typename Partials::Value& partial,
                                            Intakes&... intakes) const {
    WithSinks<Taking...>::call(work, point, partial, intakes...);
    (intakes.route().end_item(), ...);
  }

  /// The first warp chooses the next chunk from what it saw in the last.
  template <class... Routes>
  KOKKOS_FORCEINLINE_FUNCTION void claim(const NextChunk& last, index_t unclaimed, NextChunk& next,
                                         const Routes&... routes) const {
    ChunkSample sample{Warp::lanes};
    (routes.template sample<Warp>(sample), ...);
    if (Warp::lane() != 0) return;
    const index_t steps_left =
        (work.points.size - max(last.first, unclaimed)) / Team::size / plan.resident_teams;
    const Chunking chunking = adapt(last.chunking, sample, steps_left, plan.chunks);
    next = {
        unclaimed + Kokkos::atomic_fetch_add(&counter->taken, index_t{chunking.steps} * Team::size),
        chunking};
  }
};

/// Enqueues `body(coordinates..., sinks..., partial)` for each point, and the reduction if there is
/// one.
template <class... Taking, class Exec, class Points, class Body, class Reducer, class... Targets>
void run_over_range(const Exec& exec, const char* label, const Points& points, const Body& body,
                    const Reducer& reducer, Targets... targets) {
  using Team = team_t<Exec, tuned::scatter_team>;
  using Work = BodyAtPoints<Body, Points>;
  using Partials = PartialResults<Reducer>;
  const Work work{body, points};
  int team_bytes = 0;
  if constexpr (!is_cpu<Exec>) {
    if (((targets.cells.kind == CellKind::none) && ...) || !(targets.has_short_slots && ...))
      return run_under_policy<Taking...>(label, range_policy_t<Exec>(exec, 0, points.size), work,
                                         reducer, targets...);
    ((targets.first_byte =
          chunk_header_bytes +
          std::exchange(team_bytes, team_bytes + cells_header_bytes + targets.cells.bytes)),
     ...);
  }
  const BodyPlan plan = plan_for(exec, BodyProblem{points.size, Team::shape, team_bytes});
  with_partial_results<Team>(exec, reducer, plan.teams, [&](const Partials& partials) {
    if constexpr (is_cpu<Exec>) {
      Team::launch(exec, label, plan.teams,
                   ShareKernel<Team, Work, Partials, Taking...>{work, partials, {{targets}...}});
    } else {
      const ZeroedScratch<WorkCounter, Exec> counter(exec, 1);
      launch_with_memory<Team>(exec, label, plan.teams, chunk_header_bytes + team_bytes,
                               ChunksKernel<Team, Work, Partials, Taking...>{
                                   work, partials, {{targets}...}, plan, counter.data()});
    }
  });
}

}  // namespace winnow::detail
