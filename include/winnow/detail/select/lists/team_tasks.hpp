// Tasks that are run by a whole team.
//
// `Tasks` has `count()`, `operator[]` that gives a TeamTask, and says whether tasks lie
// `within_rows`.
#pragma once

#include <winnow/detail/memory/team_memory.hpp>
#include <winnow/detail/primitives/across_teams.hpp>
#include <winnow/detail/select/lists/plan.hpp>
#include <winnow/detail/select/lists/sieve_task.hpp>

namespace winnow::detail {

template <class Exec>
using task_team_t = team_t<Exec, tuned::task_team>;

template <class Exec, class Items>
using large_task_team_t = large_team_t<Exec, tuned::large_task_team, Items>;

/// A task whose winners are found in rounds, each of which reads its list again.
template <class Entry>
struct alignas(vector_bytes) TaskInRounds {
  TeamTask task;  ///< with the k of this round
  int done;       ///< the winners of earlier rounds
  int left;       ///< those of later ones
  Entry last;     ///< of those that are done

  /// Shares the `wanted` winners evenly among the fewest rounds.
  KOKKOS_FORCEINLINE_FUNCTION void start_round(int found, int wanted, int most_per_round) {
    const int k = (wanted - 1) / ((wanted - 1) / most_per_round + 1) + 1;
    task.k = k;
    done = found;
    left = wanted - k;
  }
};

/// The team's memory holds a TaskInRounds, where it takes no registers, and then the buffer.
template <AnyTeam Team, class Order, class Items, class Tasks>
struct TeamTasksKernel {
  using Entry = ListEntry<typename Order::Key>;

  Items items;
  Tasks tasks;
  OutputRows<typename Order::Value> out;
  OutputRows<typename Order::Value> pieces_out;
  int room;                ///< of that buffer
  index_t longest_reread;  ///< longer lists whose k outgrows it take a large buffer instead
  Entry* large_buffers;
  WorkCounter* work_counter;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, std::byte* memory) const {
    auto& own = *reinterpret_cast<TaskInRounds<Entry>*>(memory);
    Entry* buffer = reinterpret_cast<Entry*>(&own + 1);
    for_each_claimed(team, tasks.count(), work_counter, [&](index_t at) {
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

  KOKKOS_FORCEINLINE_FUNCTION const Entry* run(const Team& team, const TeamTask& task,
                                               Entry* buffer, int entries, int done = 0,
                                               const Entry* after = nullptr) const {
    const Entry* winners =
        sieve_task<Order, Tasks::within_rows>(team, task, items, buffer, entries, after);
    store_winners<Order>(team, task, items, winners, task.is_piece ? pieces_out : out, done);
    return winners;
  }

  /// A large buffer takes all winners in one round.
  KOKKOS_FORCEINLINE_FUNCTION void run_in_rounds(const Team& team, TaskInRounds<Entry>& own,
                                                 Entry* own_buffer) const {
    const TeamTask& task = own.task;
    const bool rereads = task.length <= longest_reread;
    const int entries = rereads ? room : static_cast<int>(buffer_entries(task.k));
    const auto k = static_cast<int>(task.k);
    team.barrier();  // all have read the task's own k
    if (team.rank() == 0) own.start_round(0, k, rereads ? winners_within(room) : k);
    for (;;) {
      team.barrier();
      const bool is_last = own.left == 0;
      const Entry* winners =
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

template <class Order, AnyTeam Team, class Exec, class Items, class Tasks>
void run_in_teams(const Exec& exec, const Items& items, const Tasks& tasks, const TasksPlan& plan,
                  const OutputRows<typename Order::Value>& out,
                  const PieceWinners<typename Order::Value>& pieces = {}) {
  using Kernel = TeamTasksKernel<Team, Order, Items, Tasks>;
  using Entry = typename Kernel::Entry;
  static_assert(sizeof(TaskInRounds<Entry>) == task_header_bytes);
  const ZeroedScratch<WorkCounter, Exec> work_counter(exec, 1);
  const Scratch<Entry, Exec> large_buffers(exec, plan.large_buffer_entries);
  launch_with_memory<Team>(exec, "winnow::select::team_tasks", plan.teams,
                           task_header_bytes + plan.room * index_t{sizeof(Entry)},
                           Kernel{items, tasks, out, pieces.as_output(), plan.room,
                                  plan.longest_reread, large_buffers.data(), work_counter.data()});
}

/// As `run_in_teams`, in teams of the size that the plan chooses.
template <class Order, class Exec, class Items, class Tasks>
void run_in_fitting_teams(const Exec& exec, const Items& items, const Tasks& tasks,
                          const TeamLoad& load, const OutputRows<typename Order::Value>& out,
                          const PieceWinners<typename Order::Value>& pieces = {}) {
  const TasksPlan plan = plan_tasks<Items>(exec, load);
  if (plan.has_large_teams) {
    run_in_teams<Order, large_task_team_t<Exec, Items>>(exec, items, tasks, plan, out, pieces);
  } else {
    run_in_teams<Order, task_team_t<Exec>>(exec, items, tasks, plan, out, pieces);
  }
}

}  // namespace winnow::detail
