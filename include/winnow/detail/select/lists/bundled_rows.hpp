// Computed rows with a small k, on a GPU. A warp evaluates the same columns of a bundle of rows
// together, so the compiler loads only once what depends on the column alone, such as a site's
// position. Lane l keeps each row's l-th best.
#pragma once

#include <winnow/detail/base/leaps.hpp>
#include <winnow/detail/primitives/across_teams.hpp>
#include <winnow/detail/select/lists/best_item.hpp>
#include <winnow/detail/select/lists/row_tasks.hpp>

namespace winnow::detail {

template <AnyWarp Warp, class Order>
class ListInLanes {
  using Key = typename Order::Key;
  using Entry = ListEntry<Key>;

 public:
  /// Lane l has the items `first + l`, and so on at steps of a warp.
  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION void offer(const typename Order::Value (&items)[Count],
                                         std::uint32_t first, std::uint32_t length, int k) {
    bool may_enter = false;
    WINNOW_UNROLL
    for (int j = 0; j < Count; ++j) may_enter |= may_beat_(items[j], 0);
    if (!Warp::any(may_enter)) return;
    Entry entries[Count];
    WINNOW_UNROLL
    for (int j = 0; j < Count; ++j) {
      const std::uint32_t index = first + j * Warp::lanes + Warp::lane();
      entries[j] = index < length ? Entry{index, Order::key(items[j])} : Entry::none();
    }
    while (insert_best(entries, k)) continue;
    may_beat_ = {{Warp::shuffle(kept_.key, k - 1), 0}, 0};
  }

  KOKKOS_FORCEINLINE_FUNCTION const Entry& own() const { return kept_; }

 private:
  /// Moves the warp's best entry to the list, and says whether it was among the k best.
  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION bool insert_best(Entry (&entries)[Count], int k) {
    Entry best = entries[0];
    WINNOW_UNROLL
    for (int j = 1; j < Count; ++j) best = entries[j].beats(best) ? entries[j] : best;
    best = best_in_group(WarpGroup<Warp>{}, best);
    const int lane = Warp::lane();
    const LaneMask beaten = Warp::ballot(lane < k && best.beats(kept_));
    if (!beaten.any()) return false;
    const int from = max(lane - 1, 0);
    const Entry before{Warp::shuffle(kept_.index, from), Warp::shuffle(kept_.key, from)};
    kept_ = lane > beaten.first() ? before : lane == beaten.first() ? best : kept_;
    WINNOW_UNROLL
    for (Entry& entry : entries) entry = entry.index == best.index ? Entry::none() : entry;
    return true;
  }

  Entry kept_ = Entry::none();
  MayBeat<Order> may_beat_{Candidate<Key>::none(), 0};  ///< passes all ties
};

/// Warps leap from one span of columns to the next, so sorted rows cost little more than others.
/// Past the last row or column they evaluate that one again.
template <AnyTeam Team, class Order, class Items>
struct BundledRowsKernel {
  using Shared = NoSharedMemory;
  using Warp = typename Team::Warp;
  static constexpr int bundle = tuned::bundled_rows<typename Order::Key>;
  static constexpr int steps = tuned::bundled_steps;
  static constexpr int span = steps * Warp::lanes;
  static constexpr int rows_per_team = Team::size / Warp::lanes * bundle;

  Items items;
  Rows rows;
  OutputRows<typename Order::Value> out;
  int spans = static_cast<int>(ceil_div(rows.length, span));
  int leap = golden_leap(spans);

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    for (index_t first = index_t{team.index()} * rows_per_team + team.rank() / Warp::lanes * bundle;
         first < rows.rows; first += index_t{team.count()} * rows_per_team)
      run_bundle(first);
  }

  KOKKOS_FORCEINLINE_FUNCTION void run_bundle(index_t first_row) const {
    const auto length = static_cast<std::uint32_t>(rows.length);
    cursor_t<decltype(items.item_at), 2> cursors[bundle];
    WINNOW_UNROLL
    for (int row = 0; row < bundle; ++row)
      cursors[row] = cursor_at(items.item_at, Point<2>{{min(first_row + row, rows.rows - 1), 0}});
    ListInLanes<Warp, Order> lists[bundle];
    int at = 0;
    WINNOW_DO_NOT_UNROLL
    do {
      const std::uint32_t first = static_cast<std::uint32_t>(at) * span;
      typename Order::Value values[bundle][steps];
      WINNOW_UNROLL
      for (int j = 0; j < steps; ++j) {
        const auto column =
            static_cast<int>(min(first + j * Warp::lanes + Warp::lane(), length - 1));
        WINNOW_UNROLL
        for (int row = 0; row < bundle; ++row)
          values[row][j] = item_after(items.item_at, cursors[row], column);
      }
      WINNOW_UNROLL
      for (int row = 0; row < bundle; ++row)
        lists[row].offer(values[row], first, length, static_cast<int>(rows.k));
      at += leap - (at + leap < spans ? 0 : spans);
    } while (at != 0);
    WINNOW_UNROLL
    for (int row = 0; row < bundle; ++row) {
      if (first_row + row >= rows.rows || Warp::lane() >= rows.k) continue;
      out.from(first_row + row)
          .template store<Order>(rows.whole(first_row + row), items, Warp::lane(),
                                 lists[row].own());
    }
  }
};

template <class Order, class Exec, class Items>
void select_bundled(const Exec& exec, const Items& items, const Rows& rows,
                    const OutputRows<typename Order::Value>& out) {
  using Team = team_t<Exec, tuned::bundle_team>;
  using Kernel = BundledRowsKernel<Team, Order, Items>;
  Team::launch(exec, "winnow::select::bundled_rows",
               claiming_teams<Team>(exec, ceil_div(rows.rows, Kernel::rows_per_team)),
               Kernel{items, rows, out});
}

}  // namespace winnow::detail
