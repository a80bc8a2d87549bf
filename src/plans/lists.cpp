#include <winnow/detail/select/lists/plan.hpp>

namespace winnow::detail {

namespace {

/// What the plans of lists derive from the items and the machine.
class ListPlanner {
 public:
  ListPlanner(const ItemTraits& traits, const DeviceInfo& device, const Tuning& tuning)
      : traits_(traits),
        device_(device),
        all_tuning_(tuning),
        tuning_(tuning.lists),
        warp_team_(traits.has_wide_keys() ? tuned::wide_warp_task_team : tuned::warp_task_team),
        warps_per_team_(device.team_size(warp_team_) / device.lanes),
        least_warp_room_(warp_buffer_entries(device.is_cpu(), device.has_warps())) {}

  RowsPlan plan_rows(const Rows& rows, bool is_columnar) const {
    const index_t worth_launches =
        min(rows.rows * tuning_.winners_worth_launches, most_winners_of_huge_list);
    if (rows.k > tuned::most_shortlisted && rows.k >= worth_launches)
      return {RowStrategy::row_by_row};

    const Routing routing = route({rows.rows * rows.length, rows.rows, rows.k, 0},
                                  tuning_.warp_row_shares, tuning_.longest_lane_row);
    if (const auto unbuffered = plan_without_buffers(rows, is_columnar, routing))
      return *unbuffered;
    if (routing.to_lane(rows.whole(0)) || suits_lanes_in_step(rows, is_columnar))
      return {RowStrategy::lanes};
    if (suits_bundles(rows, is_columnar)) return {RowStrategy::bundled};

    const index_t copied = is_columnar ? rows_per_copy(rows) : 0;
    if (is_columnar && is_worth_staging(rows.k, copied > 0)) {
      const int least_room = device_.is_cpu() ? tuned::least_cpu_staged_buffer : least_warp_room_;
      return {.strategy = RowStrategy::staged,
              .pieces = pieces_per_row(rows, staged_shape().band),
              .staged_room = static_cast<int>(max(buffer_entries(rows.k), least_room))};
    }
    if (tuning_.has_warp_tasks && routing.to_warp(rows.whole(0)))
      return {RowStrategy::warps, routing};
    if (copied == 0) return {.strategy = RowStrategy::teams, .pieces = pieces_per_row(rows, 1)};
    return {.strategy = RowStrategy::copied,
            .pieces = pieces_per_row({copied, rows.length, rows.k}, 1),
            .rows_per_copy = copied};
  }

  SegmentsPlan plan_segments(const SegmentBounds& bounds) const {
    const index_t lane_length = device_.has_warps() ? tuning_.longest_lane_segment
                                                    : tuning_.longest_lane_segment_without_warps;
    const int per_team = tuning_.segment_pieces_per_team;
    const Routing routing = route(bounds, 1.0 / per_team, lane_length);
    const Splitting splitting = plan_splitting(
        {traits_, bounds.items, bounds.most_k, tuned::task_team, per_team}, device_, all_tuning_);
    const index_t deferred = most_deferred(bounds, routing);
    if (bounds.items < 2 * splitting.least_items) return {routing, splitting, deferred, 0, 0};
    return {routing, splitting, deferred, bounds.items / splitting.least_items,
            splitting.most_piece_winners(bounds.items, bounds.most_k)};
  }

  TasksPlan plan_tasks(const TeamLoad& load, std::optional<TeamShape> given_team) const {
    // A few tasks with a large k must not crowd out the teams of all others.
    const index_t least =
        max(tuning_.least_buffer_bytes / traits_.entry_bytes(), team_buffer_entries);
    const index_t most =
        (device_.largest_team_memory() - task_header_bytes) / traits_.entry_bytes();
    const auto room =
        static_cast<int>(clamp(buffer_entries(min(load.most_k, 2 * load.mean_k)), least, most));
    const bool is_large =
        load.most_k > tuned::most_shortlisted &&
        tuning_.least_small_teams * room * traits_.entry_bytes() > device_.largest_team_memory();
    const TeamShape team = given_team.value_or(
        is_large ? linkable_shape(tuned::large_task_team, traits_.calls_user_code)
                 : tuned::task_team);
    const index_t longest_reread =
        reread_per_winner(team, traits_.is_contiguous) * winners_within(room);
    const bool needs_buffers = buffer_entries(load.most_k) > room && load.longest > longest_reread;
    return {is_large, static_cast<int>(min(load.tasks, device_.resident_teams(team))), room,
            longest_reread, needs_buffers ? buffer_entries(load.winners) : 0};
  }

 private:
  std::optional<RowsPlan> plan_without_buffers(const Rows& rows, bool is_columnar,
                                               const Routing& routing) const {
    if (rows.length > longest_task) return {};
    const index_t band = rows.rows / device_.threads() / word_bits * word_bits;
    if (device_.is_cpu() && is_columnar && rows.k <= tuning_.most_swept_winners && band > 0) {
      RowsPlan swept{RowStrategy::swept};
      swept.rows_per_band = min(band, tuned::most_swept_rows);
      return swept;
    }
    if (rows.k != 1 || !tuning_.keeps_one_best) return {};
    const bool is_quick_by_lanes =
        suits_lanes_in_step(rows, is_columnar) || rows.length <= tuning_.longest_lane_row;
    if ((!device_.is_cpu() && is_columnar && is_quick_by_lanes) ||
        rows.length <= tuned::longest_best_by_lane)
      return RowsPlan{RowStrategy::best_by_lanes};
    if (is_columnar || routing.to_lane(rows.whole(0)) || !routing.to_warp(rows.whole(0))) return {};
    return RowsPlan{device_.has_warps() ? RowStrategy::best_by_warps : RowStrategy::best_by_lanes};
  }

  bool suits_bundles(const Rows& rows, bool is_columnar) const {
    return device_.has_warps() && traits_.calls_user_code && !is_columnar &&
           rows.k <= tuning_.most_bundled_winners && rows.length <= longest_task &&
           rows.length >= tuning_.least_bundled_per_winner * rows.k &&
           rows.rows * tuning_.threads_per_bundled_row >= device_.threads();
  }

  /// Lanes that go along their rows in step read a column-major source in memory order, and share
  /// the loads of a function that depend on the column alone.
  bool suits_lanes_in_step(const Rows& rows, bool is_columnar) const {
    const int threads_per_row = is_columnar               ? tuning_.threads_per_columnar_row
                                : traits_.calls_user_code ? tuning_.threads_per_computed_row
                                                          : 0;
    return !device_.is_cpu() && suits_lane(rows.whole(0), longest_task) &&
           rows.rows * threads_per_row >= device_.threads();
  }

  /// The largest k for which two GPU teams with a buffer per warp fit on a multiprocessor.
  index_t most_buffered_winners() const {
    const index_t bytes_per_winner = buffer_entries(warps_per_team_ * traits_.entry_bytes());
    return min(device_.largest_team_memory() / 2 / bytes_per_winner, tuning_.most_warp_winners);
  }

  /// The longest task of a warp is `shares` times an equal share of all items. That of a lane is
  /// `lane_length`, if there are tasks enough for the lanes.
  Routing route(const SegmentBounds& lists, double shares, index_t lane_length) const {
    const index_t warps = index_t{device_.resident_teams(warp_team_)} * warps_per_team_;
    const index_t mean_length = max(lists.items / lists.segments, 1);
    const index_t per_warp = tuning_.items_per_warp;
    const auto share = static_cast<index_t>(shares * static_cast<double>(lists.items) /
                                            static_cast<double>(warps));
    Routing routing;
    routing.room = least_warp_room_;
    routing.most_winners_for_warp = min(routing.room / 2, tuned::most_shortlisted);
    routing.longest_for_warp = clamp(share, 2 * per_warp, longest_task);

    const bool has_larger_k = lists.most_k > routing.most_winners_for_warp;
    const bool is_short = mean_length <= per_warp && lists.most_k <= most_buffered_winners();
    if (device_.has_warps() && (is_short || !has_larger_k)) {
      if (has_larger_k) routing.longest_for_warp = 2 * per_warp;
      routing.room = max(routing.room, static_cast<int>(buffer_entries(lists.most_k)));
      routing.most_winners_for_warp = static_cast<int>(lists.most_k);
    }

    const bool fills_lanes = lists.segments >= tuning_.least_lane_tasks_per_warp * warps;
    if (!device_.is_cpu() && (fills_lanes || !device_.has_warps()))
      routing.longest_for_lane = lane_length;

    const index_t equal_share = ceil_div(lists.segments, warps);
    const index_t most_tasks = device_.is_cpu() ? equal_share : min(equal_share, device_.lanes);
    routing.tasks_per_warp = mean_length <= routing.longest_for_lane
                                 ? device_.lanes
                                 : static_cast<int>(clamp(per_warp / mean_length, 1, most_tasks));
    return routing;
  }

  static index_t most_deferred(const SegmentBounds& bounds, const Routing& routing) {
    const bool has_warps = routing.room > 0;
    const index_t longest = has_warps ? routing.longest_for_warp : routing.longest_for_lane;
    const index_t most_k = has_warps ? routing.most_winners_for_warp : tuned::most_inserted;
    const index_t with_larger_k = bounds.most_k > most_k ? bounds.capacity / (most_k + 1) : 0;
    return min(bounds.items / (longest + 1) + with_larger_k, bounds.segments);
  }

  index_t pieces_per_row(const Rows& rows, int rows_per_team) const {
    const SplittingProblem problem{traits_, rows.rows * rows.length, rows.k, tuned::task_team,
                                   rows_per_team * tuning_.row_pieces_per_team};
    return plan_splitting(problem, device_, all_tuning_).pieces(rows.length, rows.k);
  }

  index_t reread_per_winner(TeamShape team, bool is_contiguous) const {
    if (!is_contiguous) return tuning_.reread_if_not_contiguous;
    return device_.team_size(team) > portable_team_size ? tuning_.reread_by_large_team
                                                        : tuning_.reread_by_small_team;
  }

  StagedShape staged_shape() const {
    return {device_.team_size(warp_team_), device_.lanes,
            static_cast<int>(traits_.entry_bytes() / 2)};
  }

  /// For rows that cannot be copied, staging pays on a GPU even if a multiprocessor has room for
  /// only one team.
  bool is_worth_staging(index_t k, bool can_copy) const {
    if (!tuning_.stages_rows || least_warp_room_ == 0) return false;
    if (device_.is_cpu()) return k <= tuned::most_shortlisted;
    const StagedShape shape = staged_shape();
    const index_t row_bytes =
        shape.pitch * traits_.value_bytes + buffer_entries(k) * traits_.entry_bytes();
    return k <= most_buffered_winners() ||
           (!can_copy &&
            shape.band * row_bytes + traits_.entry_bytes() <= device_.largest_team_memory());
  }

  /// The rows that the bound on scratch lets be copied at once, or zero if they are too few to fill
  /// their sectors or to keep the teams busy.
  index_t rows_per_copy(const Rows& rows) const {
    // The bound on scratch leaves a copy 1/64 of the input, 4 MiB, and 40 bytes per winner. Rows
    // too long to be read again need 24 of those 40 for large buffers.
    const index_t longest_reread =
        reread_per_winner(tuned::large_task_team, true) * tuned::most_shortlisted;
    const index_t bytes_per_winner = rows.length <= longest_reread ? 40 : 16;
    const index_t row_bytes = rows.length * traits_.value_bytes;
    const index_t bytes = rows.rows * (row_bytes / 64 + rows.k * bytes_per_winner) + (4 << 20);
    const index_t affordable = min(bytes, tuning_.most_copied_bytes) / row_bytes;
    const index_t granule = tuning_.copied_row_granule;
    if (affordable >= rows.rows) return rows.rows < granule ? 0 : rows.rows;

    const index_t most = affordable / granule * granule;
    const auto busy_teams = static_cast<index_t>(tuning_.least_busy_in_copy *
                                                 device_.resident_teams(tuned::large_task_team));
    if (most < max(granule, busy_teams)) return 0;
    const index_t copies = ceil_div(rows.rows, most);
    return ceil_div(ceil_div(rows.rows, copies), granule) * granule;
  }

  const ItemTraits& traits_;
  const DeviceInfo& device_;
  const Tuning& all_tuning_;
  const ListTuning& tuning_;
  TeamShape warp_team_;
  int warps_per_team_;
  int least_warp_room_;
};

}  // namespace

RowsPlan plan(const RowsProblem& problem, const DeviceInfo& device, const Tuning& tuning) {
  return ListPlanner(problem.traits, device, tuning).plan_rows(problem.rows, problem.is_columnar);
}

SegmentsPlan plan(const SegmentsProblem& problem, const DeviceInfo& device, const Tuning& tuning) {
  return ListPlanner(problem.traits, device, tuning).plan_segments(problem.bounds);
}

SegmentBestsPlan plan(const SegmentBestsProblem& problem, const DeviceInfo& device,
                      const Tuning& tuning) {
  const ListTuning& limits = tuning.lists;
  const index_t teams = device.resident_teams(tuned::best_item_team);
  const index_t warps_per_team = device.team_size(tuned::best_item_team) / device.lanes;
  const index_t share = problem.items / (limits.segment_pieces_per_team * teams * warps_per_team);
  // An owner then reads no more of the slices' bests than a slice has items.
  const int balanced_bits = bit_width(problem.items) / 2;
  const int bits = min(max(bit_width(max(share, limits.items_per_warp - 1)), balanced_bits),
                       bit_width(longest_task / 8));
  const index_t slices = problem.segments == 0 ? 0 : ceil_div(problem.items, index_t{1} << bits);
  const index_t checking = problem.segments / limits.items_per_warp;
  const index_t mean_length = max(problem.items / max(problem.segments, 1), 1);
  const index_t most_per_warp =
      device.is_cpu() ? max(ceil_div(problem.segments, device.threads()), 1) : device.lanes;
  return {bits, slices,
          static_cast<int>(clamp(max(ceil_div(slices, warps_per_team), checking), 1, teams)),
          mean_length <= tuned::longest_best_by_lane && !device.is_cpu()
              ? most_per_warp
              : clamp(limits.items_per_warp / mean_length, 1, most_per_warp)};
}

TasksPlan plan(const TasksProblem& problem, const DeviceInfo& device, const Tuning& tuning) {
  return ListPlanner(problem.traits, device, tuning).plan_tasks(problem.load, problem.team);
}

Splitting plan_splitting(const SplittingProblem& problem, const DeviceInfo& device,
                         const Tuning& tuning) {
  const int threads = min(device.team_size(problem.team), tuning.lists.most_threads_of_piece);
  const index_t least_items = tuning.lists.least_piece_items_per_thread * threads;
  const index_t equal_share =
      problem.items / (problem.pieces_per_team * device.resident_teams(problem.team));

  // The winners of all pieces, with any large buffers, fit in 1/64 of the input and 8 MiB. A piece
  // must also shrink its items, and leave a huge list few enough winners to merge in one task.
  constexpr index_t least_items_per_winner = 4;
  constexpr index_t most_items_per_winner = longest_task / most_winners_of_huge_list / 2;
  const index_t buffer_bytes =
      problem.most_k > tuned::most_shortlisted ? buffer_entries(problem.traits.entry_bytes()) : 0;
  const index_t winner_bytes = buffer_bytes + problem.traits.value_bytes + index_t{sizeof(index_t)};
  const index_t budget = problem.items * problem.traits.value_bytes / 64 + (8 << 20);
  return {clamp(equal_share, least_items, longest_task / 2),
          clamp(ceil_div(problem.items * winner_bytes, budget), least_items_per_winner,
                most_items_per_winner)};
}

}  // namespace winnow::detail
