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

template <class Team, class Order, class Items, class Tasks>
struct TeamTasksKernel {
  using E = Entry<typename Order::Key>;

  /// The team's memory holds the task, where it takes no registers, and then the buffer.
  static constexpr int task_bytes = 64;
  static_assert(sizeof(TeamTask) <= task_bytes);

  Items items;
  Tasks tasks;
  Lines<typename Order::Value> out;
  Lines<typename Order::Value> pieces_out;
  int room;  ///< of that buffer
  E* large_buffers;
  Claims* claims;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, std::byte* memory) const {
    auto& task = *reinterpret_cast<TeamTask*>(memory);
    for_claimed(team, tasks.count(), claims, [&](index_t at) {
      if (team.rank() == 0) task = tasks[at];
      team.barrier();
      const auto run = [&](E* buffer, int entries) {
        const E* winners =
            sieve_task<Order, Tasks::within_rows>(team, task, items, buffer, entries);
        store_winners<Order>(team, task, items, winners, task.is_piece ? pieces_out : out);
      };
      // Two copies of the code let a GPU address its shared memory directly.
      if (buffer_entries(task.k) <= room) {
        run(reinterpret_cast<E*>(memory + task_bytes), room);
      } else if constexpr (Tasks::may_have_large_k) {
        run(large_buffers + buffer_entries(task.buffer), static_cast<int>(buffer_entries(task.k)));
      }
    });
  }
};

/// What the host knows of the tasks of a launch.
struct TeamLoad {
  index_t tasks;
  index_t most_k;
  index_t winners;  ///< of all tasks together
};

template <class Order, class Team, class Exec, class Items, class Tasks>
void run_in_teams(const Exec& exec, const Items& items, const Tasks& tasks, const TeamLoad& load,
                  const Lines<typename Order::Value>& out,
                  const PieceWinners<typename Order::Value>& pieces = {}) {
  using Kernel = TeamTasksKernel<Team, Order, Items, Tasks>;
  constexpr index_t entry_bytes = sizeof(typename Kernel::E);
  constexpr index_t roomy_bytes = 32 << 10;
  const index_t wanted =
      max(buffer_entries(load.most_k), max(team_buffer_entries, roomy_bytes / entry_bytes));
  const bool fits = Kernel::task_bytes + wanted * entry_bytes <= largest_team_memory<Team>(exec);
  const index_t room = fits ? wanted : team_buffer_entries;
  const ZeroedScratch<Claims, Exec> claims(exec, 1);
  const Scratch<typename Kernel::E, Exec> large_buffers(exec,
                                                        fits ? 0 : buffer_entries(load.winners));
  launch_with_memory<Team>(exec, "winnow::select::team_tasks",
                           static_cast<int>(min(load.tasks, Team::resident(exec))),
                           Kernel::task_bytes + room * entry_bytes,
                           Kernel{items, tasks, out, pieces.as_output(), static_cast<int>(room),
                                  large_buffers.data(), claims.data()});
}

}  // namespace winnow::detail
