// Tasks that are run by a whole team.
//
// `Tasks` has `count()`, `operator[]` that gives a TeamTask, and says whether tasks lie
// `within_rows`.
#pragma once

#include <winnow/detail/memory/team_memory.hpp>
#include <winnow/detail/select/lists/pieces.hpp>

namespace winnow::detail {

template <class Exec>
using task_team_t = team_t<Exec, 256, 4>;

/// For a few tasks, whose latency is what counts.
template <class Exec, class Items>
using large_task_team_t = large_team_t<Exec, 1024, 1, Items>;

struct TeamTask : Task {
  bool is_piece;   ///< its winners only go on to a task that merges them with others
  index_t buffer;  ///< for a large k: its place among the winners of all such tasks
};

/// A task whose winners are found in rounds, each of which reads its list again.
template <class E>
struct alignas(vector_bytes) TaskInRounds {
  TeamTask task;  ///< with the k of this round
  int done;       ///< the winners of earlier rounds
  int left;       ///< those of later ones
  E last;         ///< of those that are done

  /// Shares the `wanted` winners evenly among the fewest rounds.
  KOKKOS_FORCEINLINE_FUNCTION void start_round(int found, int wanted, int most_per_round) {
    const int k = (wanted - 1) / ((wanted - 1) / most_per_round + 1) + 1;
    task.k = k;
    done = found;
    left = wanted - k;
  }
};

/// The team's memory holds a TaskInRounds, where it takes no registers, and then the buffer.
template <class Team, class Order, class Items, class Tasks>
struct TeamTasksKernel {
  using E = Entry<typename Order::Key>;

  Items items;
  Tasks tasks;
  Lines<typename Order::Value> out;
  Lines<typename Order::Value> pieces_out;
  int room;                ///< of that buffer
  index_t longest_reread;  ///< longer lists whose k outgrows it take a large buffer instead
  E* large_buffers;
  Claims* claims;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, std::byte* memory) const {
    auto& own = *reinterpret_cast<TaskInRounds<E>*>(memory);
    E* buffer = reinterpret_cast<E*>(&own + 1);
    for_claimed(team, tasks.count(), claims, [&](index_t at) {
      if (team.rank() == 0) own.task = tasks[at];
      team.barrier();
      // Two copies of the code let a GPU address its shared memory directly in the usual case.
      if (buffer_entries(own.task.k) <= room) {
        run(team, own.task, buffer, room);
      } else if constexpr (Tasks::may_have_large_k) {
        run_in_rounds(team, own, buffer);
      }
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION const E* run(const Team& team, const TeamTask& task, E* buffer,
                                           int entries, int done = 0,
                                           const E* after = nullptr) const {
    const E* winners =
        sieve_task<Order, Tasks::within_rows>(team, task, items, buffer, entries, after);
    store_winners<Order>(team, task, items, winners, task.is_piece ? pieces_out : out, done);
    return winners;
  }

  /// A large buffer takes all winners in one round.
  KOKKOS_FORCEINLINE_FUNCTION void run_in_rounds(const Team& team, TaskInRounds<E>& own,
                                                 E* own_buffer) const {
    const TeamTask& task = own.task;
    const bool rereads = task.length <= longest_reread;
    const int entries = rereads ? room : static_cast<int>(buffer_entries(task.k));
    const auto k = static_cast<int>(task.k);
    team.barrier();  // all have read the task's own k
    if (team.rank() == 0) own.start_round(0, k, rereads ? winners_within(room) : k);
    for (;;) {
      team.barrier();
      const bool is_last = own.left == 0;
      const E* winners =
          run(team, task, rereads ? own_buffer : large_buffers + buffer_entries(task.buffer),
              entries, own.done, own.done == 0 ? nullptr : &own.last);
      if (is_last) return;
      if (team.rank() == 0) {
        own.last = winners[task.k - 1];
        own.start_round(own.done + static_cast<int>(task.k), own.left, winners_within(room));
      }
    }
  }
};

/// What the host knows of the tasks of a launch.
struct TeamLoad {
  index_t tasks;
  index_t most_k;
  index_t winners;  ///< of all tasks together
  index_t longest = longest_task;
  index_t mean_k = most_k;  ///< or a bound on it
};

/// The entries of the buffer in a team's memory. A few tasks with a large k must not crowd out the
/// teams of all others.
template <class Team, class E, class Exec>
index_t room_for(const Exec& exec, const TeamLoad& load) {
  constexpr index_t entry_bytes = sizeof(E);
  constexpr index_t least = max(team_buffer_entries, (32 << 10) / entry_bytes);
  const index_t most =
      (largest_team_memory<Team>(exec) - index_t{sizeof(TaskInRounds<E>)}) / entry_bytes;
  return clamp(buffer_entries(min(load.most_k, 2 * load.mean_k)), least, most);
}

/// A GPU reads so many items per winner again in less time than it sorts in its global memory.
/// Strided items take a sector each, and computed ones may cost as much.
template <class Team, class Items>
constexpr int items_worth_rereading() {
  if (Team::size == 1) return 0;
  if (!std::same_as<Items, FlatSource<typename Items::value_type>>) return 8;
  return Team::size > portable_team_size ? 128 : 32;
}

template <class Order, class Team, class Exec, class Items, class Tasks>
void run_in_teams(const Exec& exec, const Items& items, const Tasks& tasks, const TeamLoad& load,
                  const Lines<typename Order::Value>& out,
                  const PieceWinners<typename Order::Value>& pieces = {},
                  index_t reread_per_winner = items_worth_rereading<Team, Items>()) {
  using Kernel = TeamTasksKernel<Team, Order, Items, Tasks>;
  using E = typename Kernel::E;
  const auto room = static_cast<int>(room_for<Team, E>(exec, load));
  const index_t longest_reread = reread_per_winner * winners_within(room);
  const bool needs_buffers = buffer_entries(load.most_k) > room && load.longest > longest_reread;
  const ZeroedScratch<Claims, Exec> claims(exec, 1);
  const Scratch<E, Exec> large_buffers(exec, needs_buffers ? buffer_entries(load.winners) : 0);
  launch_with_memory<Team>(exec, "winnow::select::team_tasks",
                           static_cast<int>(min(load.tasks, Team::resident(exec))),
                           sizeof(TaskInRounds<E>) + room * sizeof(E),
                           Kernel{items, tasks, out, pieces.as_output(), room, longest_reread,
                                  large_buffers.data(), claims.data()});
}

/// Large teams take the tasks whose buffers would leave a multiprocessor too few small ones.
template <class Order, class Exec, class Items, class Tasks>
void run_in_fitting_teams(const Exec& exec, const Items& items, const Tasks& tasks,
                          const TeamLoad& load, const Lines<typename Order::Value>& out,
                          const PieceWinners<typename Order::Value>& pieces = {}) {
  using Small = task_team_t<Exec>;
  using E = Entry<typename Order::Key>;
  constexpr index_t least_small_teams = 3;
  const index_t bytes = room_for<Small, E>(exec, load) * index_t{sizeof(E)};
  if (load.most_k > most_shortlisted &&
      least_small_teams * bytes > largest_team_memory<Small>(exec)) {
    run_in_teams<Order, large_task_team_t<Exec, Items>>(exec, items, tasks, load, out, pieces);
  } else {
    run_in_teams<Order, Small>(exec, items, tasks, load, out, pieces);
  }
}

}  // namespace winnow::detail
