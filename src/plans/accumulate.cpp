#include <winnow/detail/accumulate/gpu/hot_rows.hpp>
#include <winnow/detail/accumulate/plan.hpp>
#include <winnow/detail/accumulate/rules.hpp>
#include <winnow/detail/exact/blocks.hpp>
#include <winnow/detail/memory/team_memory.hpp>
#include <winnow/detail/source/walk.hpp>

#include <cmath>

namespace winnow::detail {

namespace {

index_t part_of(index_t bytes, double share) {
  return std::llround(share * static_cast<double>(bytes));
}

index_t record_bytes(index_t partial_bytes) { return partial_bytes + index_t{sizeof(Slot)}; }

/// The copies of all slots that fit in `bytes`, and that a team's items repay.
int copies_of_slots(const AccumulateProblem& problem, index_t items, index_t bytes, int most,
                    const AccumulateTuning& tuning) {
  const index_t slots = max(problem.slots, 1);
  return items_within(bytes, slots * problem.partial_bytes,
                      items_within(items, slots * tuning.least_items_per_copy, most));
}

class GpuPlanner {
 public:
  GpuPlanner(const AccumulateProblem& problem, const DeviceInfo& device,
             const AccumulateTuning& tuning, int teams)
      : problem_(problem),
        device_(device),
        tuning_(tuning),
        teams_(teams),
        items_(ceil_div(problem.items, teams)),
        rows_bytes_(problem.minds_crowds ? HotRows::cells * problem.partial_bytes : 0),
        owners_bytes_(problem.minds_crowds ? HotRows::bytes : 0),
        room_(device.team_memory(problem.team) - rows_bytes_ - owners_bytes_ - vector_bytes),
        room_beside_cache_(room_ -
                           (record_bytes(problem.partial_bytes) << tuning.small_cache_bits)) {}

  AccumulatePlan plan() const {
    AccumulatePlan plan{AccumulateStrategy::through_cache, teams_, without_spool(), spool()};
    if (plan.team.cache_bits == 0) plan.strategy = AccumulateStrategy::window;
    if (plan.spool.capacity > 0) {
      plan.strategy = AccumulateStrategy::spool;
      plan.spooling_team = spooling(plan.spool.ranges);
    }
    plan.looks_for_full_counts =
        problem_.counts_overflows && problem_.slots >= tuning_.least_slots_to_survey &&
        problem_.items >= max(tuning_.least_items_to_survey, problem_.slots);
    return plan;
  }

 private:
  TeamPlan without_spool() const {
    if (problem_.in_one_section && problem_.slots <= min(items_, room_ / problem_.partial_bytes)) {
      const bool exchanges = problem_.minds_crowds;
      const index_t bytes =
          exchanges ? tuning_.bytes_for_exchanged_copies : tuning_.bytes_for_copies;
      const int most = exchanges ? tuning_.most_exchanged_copies : tuning_.most_copies;
      return laid_out({static_cast<int>(problem_.slots),
                       copies_of_slots(problem_, items_, min(room_, bytes), most, tuning_)});
    }
    const index_t widest = room_beside_cache_ / problem_.partial_bytes;
    if (problem_.busy_slots <= min(items_, tuning_.most_windows * widest)) {
      const auto window = static_cast<int>(min(min(widest, problem_.slots), items_));
      const bool may_pair = problem_.in_one_section &&
                            problem_.slots <= tuning_.most_paired_windows * widest &&
                            items_ >= tuning_.least_items_per_paired_slot * widest;
      return laid_out({window, 1, tuning_.small_cache_bits, 0, may_pair});
    }
    const int cache =
        items_within(min(room_, items_), record_bytes(problem_.partial_bytes), tuning_.large_cache);
    return laid_out({0, 1, max(bit_width(cache) - 1, tuning_.small_cache_bits)});
  }

  /// A spool for a part of the items, were they evenly spread, or none if it would not pay.
  SpoolPlan spool() const {
    const index_t slots = problem_.slots;
    const index_t totals_bytes = slots * problem_.total_bytes;
    const index_t records =
        min(min(problem_.items + problem_.items / 8, tuning_.most_records_per_slot * slots),
            problem_.spare_bytes / record_bytes(problem_.partial_bytes));
    if (!problem_.may_spool || slots == 0 ||
        totals_bytes < part_of(device_.cache_bytes, tuning_.least_spooled_caches) ||
        totals_bytes > tuned::most_spool_ranges *
                           part_of(device_.cache_bytes, tuning_.most_caches_per_range) ||
        records * tuning_.most_slots_per_record < slots)
      return {};
    const int range_bits = bit_width((slots - 1) / tuned::most_spool_ranges);
    const index_t ranges = ceil_div(slots, index_t{1} << range_bits);
    const index_t groups = min(records / (teams_ * ranges), highest<int>) / SpoolPlan::group;
    return {static_cast<int>(ranges), range_bits,
            static_cast<std::uint32_t>(groups * SpoolPlan::group)};
  }

  TeamPlan spooling(int ranges) const {
    const index_t bytes_per_place = record_bytes(problem_.partial_bytes) * ranges;
    const index_t waiting_bytes =
        min(room_beside_cache_, tuning_.most_waiting_bytes) - SpoolPlan::counts_bytes;
    const auto per_range = static_cast<int>(waiting_bytes / bytes_per_place);
    return laid_out({0, 1, tuning_.small_cache_bits, per_range},
                    SpoolPlan::counts_bytes + bytes_per_place * per_range);
  }

  TeamPlan laid_out(TeamPlan plan, index_t spool_bytes = 0) const {
    plan.owners_at = static_cast<int>(plan.cells() * problem_.partial_bytes + rows_bytes_);
    plan.tags_at = static_cast<int>(plan.owners_at + owners_bytes_);
    const index_t tags_end = plan.tags_at + index_t{sizeof(Slot)} * plan.cache_size();
    plan.spool_at = static_cast<int>(ceil_div(tags_end, vector_bytes) * vector_bytes);
    plan.bytes = static_cast<int>(plan.spool_at + spool_bytes);
    return plan;
  }

  const AccumulateProblem& problem_;
  const DeviceInfo& device_;
  const AccumulateTuning& tuning_;
  int teams_;
  index_t items_;  ///< of one team
  index_t rows_bytes_;
  index_t owners_bytes_;
  index_t room_;
  index_t room_beside_cache_;
};

/// What the caches hold of the private copies of all CPU threads.
index_t cpu_cached_bytes(const DeviceInfo& device, const AccumulateTuning& tuning) {
  return max(tuning.least_cpu_cached_bytes, part_of(device.cache_bytes, tuning.cpu_cache_share));
}

/// The items whose lists fit in `bytes`, if those have a quarter to spare.
index_t listed_within(index_t bytes, index_t partial_bytes, const AccumulateTuning& tuning) {
  return min(tuning.most_listed, bytes / 4 * 3 / record_bytes(partial_bytes));
}

/// Room for `items` evenly spread values, and a cache that they repay.
OutboxPlan plan_outbox(index_t items, int threads, index_t partial_bytes,
                       const AccumulateTuning& tuning) {
  const int stripes = stripes_for(threads);
  const int cached =
      max(items_within(items, tuning.items_per_cached_slot, tuning.most_cached_slots), 2);
  // An odd length keeps the ends of the lists out of one set of the cache.
  const index_t capacity = (items + items / 4) / stripes / 16 * 16 + 21;
  const index_t records = stripes * capacity + cached;
  return {
      bit_width(cached) - 1, static_cast<std::uint32_t>(capacity),
      kept_apart(stripes * index_t{sizeof(std::uint32_t)} + records * record_bytes(partial_bytes))};
}

AccumulatePlan plan_on_cpu(const AccumulateProblem& problem, const DeviceInfo& device,
                           const AccumulateTuning& tuning, int threads) {
  const index_t items = ceil_div(problem.items, threads);
  const index_t sure_bytes = max(tuning.least_cpu_cached_bytes / threads, device.most_team_bytes);
  const index_t bytes =
      max(sure_bytes, min(cpu_cached_bytes(device, tuning), problem.spare_bytes) / threads);
  const index_t widest = min(bytes / problem.partial_bytes, items);
  if (problem.in_one_section && problem.slots <= widest) {
    const int copies =
        copies_of_slots(problem, items, tuning.bytes_for_copies, tuning.most_copies, tuning);
    return {.strategy = AccumulateStrategy::window,
            .teams = threads,
            .thread = {static_cast<int>(problem.slots), copies, true}};
  }
  // Beside a window the lists have little to hold, and need no rounds.
  const index_t window = problem.busy_slots > widest ? 0 : min(widest, problem.slots);
  const index_t listed = window > 0 ? tuning.listed_beside_window
                                    : listed_within(sure_bytes, problem.partial_bytes, tuning);
  return {.strategy = AccumulateStrategy::through_outbox,
          .teams = threads,
          .thread = {static_cast<int>(window)},
          .outbox = plan_outbox(min(items, listed), threads, problem.partial_bytes, tuning),
          .rounds = window > 0 ? 1 : max(ceil_div(items, listed), 1)};
}

}  // namespace

AccumulatePlan plan(const AccumulateProblem& problem, const DeviceInfo& device,
                    const Tuning& tuning) {
  const AccumulateTuning& limits = tuning.accumulate;
  if (problem.may_add_directly && problem.items > 0 &&
      problem.items <= problem.slots * limits.most_direct_items_per_slot &&
      problem.items * limits.threads_per_direct_item <= device.threads())
    return {AccumulateStrategy::direct,
            static_cast<int>(ceil_div(problem.items, device.team_size(problem.team)))};
  // A team's counts have 32 bits, which may take more teams than run at once.
  const int teams = max(teams_for_steps(device, problem.team, problem.steps),
                        static_cast<int>(problem.items >> 30) + 1);
  return device.is_cpu() ? plan_on_cpu(problem, device, limits, teams)
                         : GpuPlanner(problem, device, limits, teams).plan();
}

TablePlan plan(const TableProblem& problem, const DeviceInfo& device, const Tuning& tuning) {
  const AccumulateTuning& limits = tuning.accumulate;
  // An item has two terms at most, which leaves a fifth of the entries empty.
  const index_t entries =
      max(problem.items * 5 / 2 + 1,
          min(problem.items * limits.roomy_entries_per_item, limits.most_roomy_entries));
  if (problem.places * problem.total_bytes <= problem.items * limits.least_spared_bytes_per_item ||
      entries * record_bytes(problem.total_bytes) >
          limits.most_table_bytes + problem.items * problem.item_bytes / 8 * 7 ||
      entries >= no_slot)
    return {};
  const index_t per_team =
      device.is_cpu() ? limits.least_hashed_per_cpu_thread : device.team_size(tuned::plain_team);
  return {static_cast<std::uint32_t>(entries),
          static_cast<int>(clamp(ceil_div(problem.items, per_team), 1,
                                 device.resident_teams(tuned::plain_team)))};
}

ExactPlan plan(const ExactProblem& problem, const DeviceInfo& /*device*/, const Tuning& tuning) {
  const AccumulateTuning& limits = tuning.accumulate;
  constexpr index_t slot_bytes = sizeof(Limbs);
  const index_t for_all_blocks = problem.places * Blocks::count;
  const index_t few = limits.unsurveyed_bytes / slot_bytes;
  const index_t affordable = problem.most_bytes / slot_bytes;
  if (problem.has_one_block) return {min(min(problem.places, affordable), highest<int>), false};
  const bool is_cheap = for_all_blocks <= max(few, part_of(affordable, limits.unsurveyed_share));
  const index_t wanted =
      is_cheap ? for_all_blocks : max(problem.places * limits.ordinary_blocks, few);
  const index_t slots = min(min(wanted, affordable), highest<int>);
  return {slots, slots < for_all_blocks};
}

}  // namespace winnow::detail
