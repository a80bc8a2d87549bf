// The one best item of each row, which needs no buffer: a GPU thread keeps its best so far.
#pragma once

#include <winnow/detail/primitives/across_teams.hpp>
#include <winnow/detail/select/lists/row_tasks.hpp>
#include <winnow/detail/source/batch.hpp>
#include <winnow/detail/source/slice.hpp>

namespace winnow::detail {

/// A Group, which is a warp or a single lane, takes each row.
template <AnyTeam Team, AnyGroup Group, class Order, class Items>
struct RowBestKernel {
  using Shared = NoSharedMemory;
  using Key = typename Order::Key;
  static constexpr int rows_per_team = Team::size / Group::size;

  Items items;
  Rows rows;
  OutputRows<typename Order::Value> out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    for (index_t row = index_t{team.index()} * rows_per_team + team.rank() / Group::size;
         row < rows.rows; row += index_t{team.count()} * rows_per_team)
      run(rows.whole(row));
  }

  KOKKOS_FORCEINLINE_FUNCTION void run(const Task& task) const {
    const auto list = slice<true>(items, task.first, task.length);
    using List = decltype(slice<true>(items, 0, 0));
    using Shape =
        BatchShape<batch_count<Team, List>(tuned::gpu_batch_bytes), List::gpu_group, Group::size>;
    const Group group;
    // A thread meets its items in order, so a tie never replaces its best.
    ListEntry<Key> best{static_cast<std::uint32_t>(group.rank() * Shape::group), highest<Key>};
    WINNOW_DO_NOT_UNROLL
    for (index_t first = best.index; first < task.length; first += Shape::span) {
      visit_batch<Shape>(list, {first, task.length - first}, [&](int j, auto value) {
        const Key key = Order::key(value);
        if (key < best.key) best = {static_cast<std::uint32_t>(first) + Shape::offset(j), key};
      });
    }
    const Key key = group.least(best.key);
    const auto index = group.least(best.key == key ? best.index : std::uint32_t{~0U});
    if (group.rank() == 0)
      out.from(task.out_row).template store<Order>(task, items, 0, {index, key});
  }
};

template <class Order, bool ByWarps, class Exec, class Items>
void select_row_bests(const Exec& exec, const Items& items, const Rows& rows,
                      const OutputRows<typename Order::Value>& out) {
  using Team = team_t<Exec, tuned::row_best_team>;
  using Group = WarpGroup<std::conditional_t<ByWarps, typename Team::Warp, SingleLane>>;
  using Kernel = RowBestKernel<Team, Group, Order, Items>;
  Team::launch(exec, "winnow::select::row_best",
               claiming_teams<Team>(exec, ceil_div(rows.rows, Kernel::rows_per_team)),
               Kernel{items, rows, out});
}

}  // namespace winnow::detail
