#include <winnow/detail/compact/plan.hpp>

namespace winnow::detail {

namespace {

CompactPlan cut_into_tiles(CompactStrategy strategy, const CompactProblem& problem,
                           const DeviceInfo& device, const CompactTuning& tuning) {
  const index_t threads = device.team_size(tuned::compact_team);
  const index_t all_spans = max(ceil_div(problem.items, threads * word_bits), 1);
  if (all_spans <= tuning.spans_of_lone_tile) return {strategy, static_cast<int>(all_spans), 1};

  const index_t tile_bytes =
      strategy == CompactStrategy::mark_only ? tuning.mask_tile_bytes : tuning.tile_bytes;
  const index_t held = tuned::most_spans(device.is_cpu());
  const index_t most =
      device.is_cpu() ? held : items_within(tile_bytes, threads * problem.bytes_per_word, held);
  const index_t wanted = ceil_div(
      all_spans, tuning.tiles_per_resident_team * device.resident_teams(tuned::compact_team));
  // Rounded up to a power of two, the spans are whole groups of those that a marker takes at once.
  const index_t spans = clamp(index_t{1} << bit_width(wanted - 1), tuning.least_spans, most);
  return {strategy, static_cast<int>(spans), static_cast<int>(ceil_div(all_spans, spans))};
}

}  // namespace

CompactPlan plan(const CompactProblem& problem, const DeviceInfo& device, const Tuning& tuning) {
  const auto tiled = [&](CompactStrategy strategy) {
    return cut_into_tiles(strategy, problem, device, tuning.compact);
  };
  if (problem.output == CompactOutput::mask) return tiled(CompactStrategy::mark_only);
  if (problem.output == CompactOutput::counted_hits) return tiled(CompactStrategy::two_passes);

  if (!device.has_forward_progress) {
    CompactPlan sectioned = tiled(CompactStrategy::two_passes);
    const index_t tile_words = index_t{sectioned.spans} * device.team_size(tuned::compact_team);
    sectioned.tiles_per_section = static_cast<int>(
        max(tuning.compact.section_words / tile_words, device.resident_teams(tuned::compact_team)));
    return sectioned;
  }
  if (problem.output == CompactOutput::values && problem.value_tile_items > 0) {
    // The tiles of large items are short, and a long source has more of them than an int counts.
    const index_t tiles = max(ceil_div(problem.items, problem.value_tile_items), 1);
    if (tiles <= most_value_tiles)
      return {CompactStrategy::one_pass_with_values, 1, static_cast<int>(tiles)};
  }
  return tiled(CompactStrategy::one_pass);
}

}  // namespace winnow::detail
