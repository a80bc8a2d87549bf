// Tasks that are run by a warp, or by a CPU thread. Those too large are handed back for the teams.
//
// `Tasks` has `count()`, `operator[]`, `defer(task)`, and says whether tasks lie `within_rows`.
#pragma once

#include <winnow/detail/memory/team_memory.hpp>
#include <winnow/detail/backend/warp_group.hpp>
#include <winnow/detail/select/lists/insertion.hpp>

namespace winnow::detail {

/// With 64-bit keys, half as many buffers fit in a team's shared memory.
template <class Exec, class Order>
using warp_task_team_t = std::conditional_t<sizeof(typename Order::Key) == sizeof(std::uint32_t),
                                            team_t<Exec, 256, 4>, team_t<Exec, 128, 5>>;

/// The least entries of a warp's buffer. A GPU team without warps has none.
template <class Team>
inline constexpr int warp_buffer_entries = Team::size == 1         ? team_buffer_entries
                                           : Team::Warp::lanes > 1 ? 256
                                                                   : 0;

/// A warp takes short tasks with about this many items together, and asks for them all at once.
inline constexpr int gpu_items_per_warp = 1024;

/// Who runs which task.
struct Routing {
  index_t longest_for_lane = 0;
  index_t longest_for_warp = 0;
  int most_winners_for_warp = 0;
  int room = 0;  ///< of a warp's buffer
  int tasks_per_warp = 1;

  KOKKOS_FORCEINLINE_FUNCTION bool to_lane(const Task& task) const {
    return suits_lane(task, longest_for_lane);
  }
  KOKKOS_FORCEINLINE_FUNCTION bool to_warp(const Task& task) const {
    return task.length <= longest_for_warp && task.k <= most_winners_for_warp;
  }
};

template <class Team>
inline constexpr int warps_of = Team::size / Team::Warp::lanes;

/// The largest k for which two GPU teams with a buffer per warp fit on a multiprocessor.
template <class Team, class Key, class Exec>
index_t most_buffered_winners(const Exec& exec) {
  constexpr index_t bytes_per_winner = buffer_entries(warps_of<Team> * sizeof(Entry<Key>));
  constexpr int most = 512;
  return min(largest_team_memory<Team>(exec) / 2 / bytes_per_winner, most);
}

/// For `count` tasks over `items` items. The longest task of a warp is `shares` times an equal
/// share of all items, and a lane's is `lane_length` if there are tasks enough for the lanes.
template <class Team, class Key, class Exec>
Routing choose_routing(const Exec& exec, index_t count, index_t items, index_t most_k,
                       double shares, index_t lane_length) {
  constexpr bool cpu = Team::size == 1;
  constexpr int lanes = Team::Warp::lanes;
  constexpr index_t items_per_warp = cpu ? 16384 : gpu_items_per_warp;
  constexpr int least_tasks_per_warp = 4;
  const index_t warps = index_t{Team::resident(exec)} * warps_of<Team>;
  const index_t mean_length = max(items / count, 1);
  const auto share =
      static_cast<index_t>(shares * static_cast<double>(items) / static_cast<double>(warps));

  Routing routing;
  routing.room = warp_buffer_entries<Team>;
  routing.most_winners_for_warp = min(routing.room / 2, most_shortlisted);
  routing.longest_for_warp = clamp(share, 2 * items_per_warp, longest_task);
  // Larger buffers leave room for fewer warps, which only beat teams on short lists.
  const bool is_short =
      mean_length <= items_per_warp && most_k <= most_buffered_winners<Team, Key>(exec);
  if (lanes > 1 && (is_short || most_k <= routing.most_winners_for_warp)) {
    if (most_k > routing.most_winners_for_warp) routing.longest_for_warp = 2 * items_per_warp;
    routing.room = max(routing.room, static_cast<int>(buffer_entries(most_k)));
    routing.most_winners_for_warp = static_cast<int>(most_k);
  }
  if (!cpu && (lanes == 1 || count >= least_tasks_per_warp * warps)) {
    routing.longest_for_lane = lane_length;
  }
  const index_t wanted = min(items_per_warp / mean_length, cpu ? count : ceil_div(count, warps));
  routing.tasks_per_warp = mean_length <= routing.longest_for_lane
                               ? lanes
                               : static_cast<int>(clamp(wanted, 1, cpu ? items_per_warp : lanes));
  return routing;
}

template <class Team, class Order, class Items, class Tasks>
struct WarpTasksKernel {
  using Warp = typename Team::Warp;
  using E = Entry<typename Order::Key>;

  Items items;
  Tasks tasks;
  Routing routing;
  Lines<typename Order::Value> out;
  index_t units;  ///< of `tasks_per_warp` tasks for each warp of a team
  Claims* claims;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, std::byte* memory) const {
    const int warp = team.rank() / Warp::lanes;
    for_claimed(team, units, claims, [&](index_t unit) {
      const index_t first = (unit * warps_of<Team> + warp) * routing.tasks_per_warp;
      const index_t last = min(first + routing.tasks_per_warp, tasks.count());
      for (index_t at = first; at < last; at += Warp::lanes)
        run_some(at, last, reinterpret_cast<E*>(memory) + warp * routing.room);
    });
  }

  /// Each lane looks at one task from `first` on.
  KOKKOS_FORCEINLINE_FUNCTION void run_some(index_t first, index_t last,
                                            [[maybe_unused]] E* buffer) const {
    const Task own = first + Warp::lane() < last ? tasks[first + Warp::lane()] : Task{};
    const bool is_open = own.k > 0 && !routing.to_lane(own);
    const bool together = is_open && routing.to_warp(own);
    if (is_open && !together) tasks.defer(own);
    if constexpr (warp_buffer_entries<Team> != 0) {
      const WarpGroup<Warp> group;
      std::uint32_t waiting = Warp::ballot(together);
      if (popcount(waiting) > 1) {
        items.will_read(group, Warp::shuffle(own.first, lowest_bit(waiting)), gpu_items_per_warp);
      }
      for (; waiting != 0; waiting &= waiting - 1) {
        const Task task = tasks[first + lowest_bit(waiting)];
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
                  const Routing& routing, const Lines<typename Order::Value>& out) {
  using Team = warp_task_team_t<Exec, Order>;
  const index_t units = ceil_div(count, index_t{routing.tasks_per_warp} * warps_of<Team>);
  const ZeroedScratch<Claims, Exec> claims(exec, 1);
  using Kernel = WarpTasksKernel<Team, Order, Items, Tasks>;
  const auto bytes =
      static_cast<index_t>(sizeof(typename Kernel::E) * warps_of<Team> * routing.room);
  launch_with_memory<Team>(exec, "winnow::select::warp_tasks", claiming_teams<Team>(exec, units),
                           bytes, Kernel{items, tasks, routing, out, units, claims.data()});
}

}  // namespace winnow::detail
