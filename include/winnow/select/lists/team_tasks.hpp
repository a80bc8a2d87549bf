// Tasks that are run by a whole team, and the splitting of long lists among several teams.
//
// `Tasks` has `count()`, `operator[]` that gives a TeamTask, and says whether tasks lie
// `within_rows`.
#pragma once

#include <winnow/core/team_memory.hpp>
#include <winnow/select/lists/task.hpp>

namespace winnow::detail {

template <class Exec>
using task_team_t = team_t<Exec, 256, 4>;

/// For a few tasks, whose latency is what counts.
template <class Exec>
using large_task_team_t = team_t<Exec, 1024, 1>;

struct TeamTask : Task {
  bool is_piece;   ///< its winners only go on to a task that merges them with others
  index_t buffer;  ///< for a large k: its place among the winners of all such tasks
};

/// How many teams share a list. Its pieces' winners are sorted and in the order of the pieces, so
/// one more task can select from them as from any list.
struct Splitting {
  index_t least_items;             ///< per piece
  index_t least_items_per_winner;  ///< which bounds the scratch

  KOKKOS_FUNCTION index_t pieces(index_t length, index_t k) const {
    if (length < 2 * least_items) return 1;
    // Beyond this the merging task takes longer than the pieces gain.
    const auto balanced =
        static_cast<index_t>(std::sqrt(2 * static_cast<double>(length) / static_cast<double>(k)));
    const index_t affordable = length / max(least_items, least_items_per_winner * k);
    return max(min(min(affordable, balanced), longest_task / k), ceil_div(length, longest_task));
  }

  /// A bound on the winners of all pieces of any lists with `items` items in all.
  index_t most_piece_winners(index_t items, index_t most_k) const {
    return min(items / least_items_per_winner, items / least_items * min(most_k, least_items));
  }
};

/// `turns` is the number of pieces per resident team, were all items in one list.
template <class T, class Team, class Exec>
Splitting choose_splitting(const Exec& exec, index_t items, index_t most_k, int turns) {
  constexpr index_t least_items = Team::size == 1 ? 1 << 16 : 32 * min(Team::size, 512);
  constexpr index_t most_items_per_winner = longest_task / most_winners_of_huge_list / 2;
  const index_t buffer_bytes =
      most_k > most_shortlisted ? buffer_entries(sizeof(Entry<bits_t<T>>)) : 0;
  const index_t winner_bytes = buffer_bytes + static_cast<index_t>(sizeof(T) + sizeof(index_t));
  const index_t budget = items * static_cast<index_t>(sizeof(T)) / 64 + (8 << 20);
  const index_t teams = Team::resident(exec);
  return {clamp(items / (turns * teams), least_items, longest_task / 2),
          clamp(ceil_div(items * winner_bytes, budget), 4, most_items_per_winner)};
}

/// Piece `piece` of `pieces`, whose winners go to consecutive slots from `first_slot` on.
KOKKOS_INLINE_FUNCTION Task piece_of(const Task& whole, index_t piece, index_t pieces,
                                     index_t first_slot) {
  const Range range = share_of(whole.length, piece, pieces);
  return {whole.first + range.first, range.last - range.first, whole.k,
          first_slot + piece * whole.k, whole.first_index + range.first};
}

/// The winners of pieces, on their way to the tasks that merge them.
template <class T>
struct PieceWinners {
  T* values = nullptr;
  index_t* indices = nullptr;

  Lines<T> as_output() const { return {{values}, IndexSlots(indices)}; }

  /// `out` for the tasks that read these winners.
  Lines<T> leading_to(Lines<T> out) const {
    out.original_indices = indices;
    return out;
  }
};

template <class T, class Exec>
class PieceScratch {
 public:
  PieceScratch(const Exec& exec, index_t count) : values_(exec, count), indices_(exec, count) {}

  PieceWinners<T> winners() const { return {values_.data(), indices_.data()}; }

 private:
  Scratch<T, Exec> values_;
  Scratch<index_t, Exec> indices_;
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
    team.barrier();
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
    run_in_teams<Order, large_task_team_t<Exec>>(exec, items, tasks, load, out, pieces);
  } else {
    run_in_teams<Order, Small>(exec, items, tasks, load, out, pieces);
  }
}

}  // namespace winnow::detail
