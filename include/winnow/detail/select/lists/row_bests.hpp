// Selection per row with a k of 1.
#pragma once

#include <winnow/detail/primitives/across_teams.hpp>
#include <winnow/detail/select/lists/best_item.hpp>
#include <winnow/detail/select/lists/row_tasks.hpp>

namespace winnow::detail {

/// A Group, which is a warp or a single lane, takes each row.
template <AnyTeam Team, AnyGroup Group, class Order, class Items>
struct RowBestsKernel {
  using Shared = NoSharedMemory;
  static constexpr int rows_at_once = Team::size / Group::size;

  Items items;
  Rows rows;
  OutputRows<typename Order::Value> out;
  index_t rows_per_team;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const Group group;
    const index_t first = team.index() * rows_per_team;
    for (index_t row = first + team.rank() / Group::size;
         row < min(first + rows_per_team, rows.rows); row += rows_at_once) {
      const Task task = rows.whole(row);
      const auto best = best_of<Team, Order>(group, slice<true>(items, task.first, task.length));
      if (group.rank() == 0) out.from(row).template store<Order>(task, items, 0, best);
    }
  }
};

template <class Order, bool ByWarps, class Exec, class Items>
void select_row_bests(const Exec& exec, const Items& items, const Rows& rows,
                      const OutputRows<typename Order::Value>& out) {
  using Team = team_t<Exec, tuned::best_item_team>;
  using Group = WarpGroup<std::conditional_t<ByWarps, typename Team::Warp, SingleLane>>;
  using Kernel = RowBestsKernel<Team, Group, Order, Items>;
  const int teams = claiming_teams<Team>(exec, ceil_div(rows.rows, Kernel::rows_at_once));
  const index_t each = ceil_div(ceil_div(rows.rows, teams), Kernel::rows_at_once);
  Team::launch(exec, "winnow::select::row_bests", teams,
               Kernel{items, rows, out, each * Kernel::rows_at_once});
}

}  // namespace winnow::detail
