// Tasks that are run by a warp, or by a CPU thread. Those too large are handed back for the teams.
//
// `Tasks` has `count()`, `operator[]`, `defer(task)`, and says whether tasks lie `within_rows`.
#pragma once

#include <winnow/detail/backend/warp_group.hpp>
#include <winnow/detail/memory/team_memory.hpp>
#include <winnow/detail/primitives/across_teams.hpp>
#include <winnow/detail/select/lists/routing.hpp>
#include <winnow/detail/select/lists/sieve_task.hpp>

namespace winnow::detail {

template <class Exec, class Order>
using warp_task_team_t = std::conditional_t<sizeof(typename Order::Key) == sizeof(std::uint32_t),
                                            team_t<Exec, tuned::warp_task_team>,
                                            team_t<Exec, tuned::wide_warp_task_team>>;

/// Whether the warps of a team, or a CPU thread, can sieve lists of their own.
template <AnyTeam Team>
inline constexpr bool has_warp_buffers = warp_buffer_entries(Team::is_serial, Team::has_warps) != 0;

template <AnyTeam Team>
inline constexpr int warps_of = Team::size / Team::Warp::lanes;

template <AnyTeam Team, class Order, class Items, class Tasks>
struct WarpTasksKernel {
  using Warp = typename Team::Warp;
  using Entry = ListEntry<typename Order::Key>;

  Items items;
  Tasks tasks;
  Routing routing;
  OutputRows<typename Order::Value> out;
  index_t units;  ///< of `tasks_per_warp` tasks for each warp of a team
  WorkCounter* work_counter;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, std::byte* memory) const {
    const int warp = team.rank() / Warp::lanes;
    for_each_claimed(team, units, work_counter, [&](index_t unit) {
      const index_t first = (unit * warps_of<Team> + warp) * routing.tasks_per_warp;
      const index_t last = min(first + routing.tasks_per_warp, tasks.count());
      for (index_t at = first; at < last; at += Warp::lanes)
        run_some(at, last, reinterpret_cast<Entry*>(memory) + warp * routing.room);
    });
  }

  /// Each lane looks at one task from `first` on.
  KOKKOS_FORCEINLINE_FUNCTION void run_some(index_t first, index_t last,
                                            [[maybe_unused]] Entry* buffer) const {
    const Task own = first + Warp::lane() < last ? tasks[first + Warp::lane()] : Task{};
    const bool is_open = own.k > 0 && !routing.to_lane(own);
    const bool together = is_open && routing.to_warp(own);
    if (is_open && !together) tasks.defer(own);
    if constexpr (has_warp_buffers<Team>) {
      const WarpGroup<Warp> group;
      LaneMask waiting = Warp::ballot(together);
      if (waiting.count() > 1) {
        items.will_read(group, Warp::shuffle(own.first, waiting.first()),
                        tuned::gpu_items_per_warp);
      }
      for (; waiting.any(); waiting.drop_first()) {
        const Task task = tasks[first + waiting.first()];
        const auto* winners =
            sieve_task<Order, Tasks::within_rows>(group, task, items, buffer, routing.room);
        store_winners<Order>(group, task, items, winners, out);
      }
    }
  }
};

/// Enqueues up to `count` tasks.
template <class Order, class Exec, class Items, class Tasks>
void run_in_warps(const Exec& exec, const Items& items, const Tasks& tasks, index_t count,
                  const Routing& routing, const OutputRows<typename Order::Value>& out) {
  using Team = warp_task_team_t<Exec, Order>;
  const index_t units = ceil_div(count, index_t{routing.tasks_per_warp} * warps_of<Team>);
  const ZeroedScratch<WorkCounter, Exec> work_counter(exec, 1);
  using Kernel = WarpTasksKernel<Team, Order, Items, Tasks>;
  const auto bytes =
      static_cast<index_t>(sizeof(typename Kernel::Entry) * warps_of<Team> * routing.room);
  launch_with_memory<Team>(exec, "winnow::select::warp_tasks", claiming_teams<Team>(exec, units),
                           bytes, Kernel{items, tasks, routing, out, units, work_counter.data()});
}

}  // namespace winnow::detail
