#include <winnow/detail/accumulate/gpu/cells.hpp>
#include <winnow/detail/scatter/plan.hpp>

namespace winnow::detail {

namespace {

CellsPlan plan_cells(const TargetProblem& problem, index_t items, const DeviceInfo& device,
                     const ScatterTuning& tuning) {
  const index_t slots = max(problem.slots, 1);
  if (items < min(tuning.least_items_for_cells, tuning.least_items_per_slot * slots)) return {};
  const index_t memory = min(max(device.team_memory(tuned::scatter_team),
                                 min(tuning.least_team_bytes, device.largest_team_memory())) -
                                 chunk_header_bytes,
                             tuning.team_bytes);
  const index_t room = memory / problem.targets / vector_bytes * vector_bytes - cells_header_bytes;

  CellsPlan cells;
  const index_t line_bytes =
      (problem.cell_bytes << tuned::line_bits) + index_t{sizeof(std::uint32_t)};
  const bool has_short_tags = slots >> tuned::line_bits < low_bits(word_bits - scale_bits);
  // Four tags keep the cells after them aligned.
  if (has_short_tags) cells.lines = static_cast<int>(room / line_bytes / 4 * 4);
  cells.bytes = static_cast<int>(room);
  cells.runs =
      static_cast<int>(room / run_row / (problem.value_bytes + index_t{sizeof(std::uint32_t)}));
  if (!device.has_warps() || (problem.targets == 1 && cells.runs < tuned::least_runs))
    cells.runs = 0;

  if (problem.planes == 1 && in_whole_rows(slots) * problem.partial_bytes <= room) {
    const int copies = items_within(room - bank_row * problem.partial_bytes,
                                    slots * problem.partial_bytes, tuning.most_private_copies);
    cells.kind = CellKind::private_bins;
    cells.copy_bits = bit_width(copies) - 1;
    cells.private_cells = static_cast<int>(slots) * copies;
    // With a copy for each lane they never get crowded, and need no more memory.
    if (copies >= gpu_lanes) {
      cells.lines = cells.runs = 0;
      cells.bytes = static_cast<int>(in_whole_rows(cells.private_cells) * problem.partial_bytes);
    }
    return cells;
  }
  const bool has_vectors = problem.columns > 1 &&
                           problem.columns <= tuning.most_columns_of_vectors &&
                           items <= slots / problem.columns * tuning.most_items_per_vector;
  if (has_vectors || cells.lines == 0) return {};
  cells.kind = CellKind::table;
  return cells;
}

}  // namespace

TargetPlan plan(const TargetProblem& problem, const DeviceInfo& device, const Tuning& tuning) {
  const ScatterTuning& limits = tuning.scatter;
  if (device.is_cpu()) {
    const index_t page_bytes = index_t{problem.partial_bytes} << tuned::page_bits;
    const index_t affordable =
        limits.page_bytes / page_bytes / problem.targets / problem.cpu_threads;
    const index_t all = ceil_div(problem.slots, 1 << tuned::page_bits) * problem.planes;
    return {.pages = static_cast<int>(max(min(affordable, all), 1)),
            .flags_groups = problem.slots >= limits.least_flagged_slots};
  }
  const bool exchanges_rows =
      problem.slots >= limits.least_exchanged_rows * max(problem.columns, 1);
  if (problem.items) {
    const CellsPlan cells = plan_cells(problem, *problem.items, device, limits);
    // Only the kernel in which no target has cells sets flags.
    const bool flags_groups = cells.kind == CellKind::none && problem.targets == 1 &&
                              problem.slots >= max(limits.least_flagged_slots,
                                                   *problem.items * limits.flagged_slots_per_item);
    return {cells, 1, exchanges_rows, 0, flags_groups};
  }

  const auto bytes =
      static_cast<index_t>(limits.cache_share_of_copies * static_cast<double>(device.cache_bytes));
  const int copies =
      items_within(bytes, max(problem.slots, 1) * problem.partial_bytes, limits.most_copies);
  return {.copies = problem.may_copy && copies >= limits.least_copies ? copies : 1,
          .exchanges_rows = exchanges_rows};
}

BodyPlan plan(const BodyProblem& problem, const DeviceInfo& device, const Tuning& tuning) {
  if (device.is_cpu()) return {static_cast<int>(clamp(problem.items, 1, device.threads()))};

  const ScatterTuning& limits = tuning.scatter;
  const index_t steps = max(ceil_div(problem.items, device.team_size(problem.team)), 1);
  const int resident = device.resident_teams(problem.team, problem.team_bytes);
  const int first_steps = items_within(steps, resident, limits.most_first_steps);
  return {static_cast<int>(min(ceil_div(steps, first_steps), resident)), first_steps, resident,
          limits.chunks};
}

}  // namespace winnow::detail
