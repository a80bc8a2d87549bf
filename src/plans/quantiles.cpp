#include <winnow/detail/select/quantiles/steps.hpp>

#include <cmath>

namespace winnow::detail {

namespace {

/// The brackets from a sample of the n items, with room for all their survivors. If some items are
/// NaN, the same margins are only safer, and keep no more.
QuantileBrackets brackets_at(int stride_bits, index_t n, std::span<const double> fractions,
                             const QuantileTuning& tuning) {
  QuantileBrackets brackets{stride_bits, {}, 0, 0, tuning.most_tries};
  const auto samples = static_cast<double>(n >> stride_bits);
  const auto count = static_cast<double>(fractions.size());
  double margins = 0;
  double width = 0;
  double covered = 0;
  for (std::size_t at = 0; at < fractions.size(); ++at) {
    const double rank = fractions[at] * samples;
    const double margin =
        std::ceil(tuning.deviations * std::sqrt(rank * (1 - fractions[at])) + tuning.least_margin);
    brackets.margins[at] = static_cast<index_t>(margin);
    margins += margin;
    const double high = max(rank + margin + 2, covered);
    width += high - max(rank - margin - 1, covered);
    covered = high;
  }
  brackets.slack = static_cast<index_t>(std::ceil(tuning.slack_per_margin * margins / count));
  width += 2 * count * static_cast<double>(brackets.slack);
  const double room = max(width + tuning.room_deviations * std::sqrt(width), 0.0);
  brackets.capacity = static_cast<index_t>(room) << stride_bits;
  return brackets;
}

index_t most_stored(index_t items, int value_bytes, const QuantileTuning& tuning) {
  return items / tuning.items_per_stored + tuning.free_bytes / value_bytes;
}

/// The brackets that take the least work, if any fit `room` with their sample and their survivors.
std::optional<QuantileBrackets> cheapest_brackets(index_t n, index_t room,
                                                  std::span<const double> fractions,
                                                  const QuantileTuning& tuning) {
  std::optional<QuantileBrackets> best;
  index_t least_cost = highest<index_t>;
  for (int stride_bits = 1; n >> stride_bits > 0; ++stride_bits) {
    const index_t samples = n >> stride_bits;
    if (samples > room) continue;
    const QuantileBrackets brackets = brackets_at(stride_bits, n, fractions, tuning);
    const index_t cost =
        samples * tuning.cost_of_sampled + brackets.capacity * tuning.cost_of_survivor;
    if (cost >= least_cost || brackets.capacity > room) break;
    least_cost = cost;
    best = brackets;
  }
  return best;
}

std::optional<QuantileBrackets> plan_brackets(const QuantileProblem& problem, index_t n,
                                              QuantileTuning tuning) {
  const index_t storable = most_stored(n, problem.value_bytes, tuning);
  const index_t room = min(storable, n / tuning.least_items_per_survivor);
  std::optional<QuantileBrackets> brackets = cheapest_brackets(n, room, problem.fractions, tuning);
  while (!brackets && room == storable && tuning.deviations > tuning.least_deviations) {
    tuning.deviations -= tuning.narrowing_step;
    brackets = cheapest_brackets(n, room, problem.fractions, tuning);
  }
  // A rank whose share of the survivors passes its own bound searches its source instead.
  const index_t own = min(problem.items, most_stored(problem.items, problem.value_bytes, tuning));
  if (brackets) brackets->capacity = min(brackets->capacity, own);
  return brackets;
}

}  // namespace

QuantilePlan plan(const QuantileProblem& problem, const DeviceInfo& /*device*/,
                  const Tuning& tuning) {
  const QuantileTuning& limits = tuning.quantiles;
  const index_t n = problem.items_of_all.value_or(problem.items);
  const index_t least_reads =
      problem.items_of_all ? limits.least_bracketed_reads_of_all : limits.least_bracketed_reads;
  const int passes = search_for_neighbours(problem).passes_left();
  if (passes == 1 || n * passes < least_reads) return {limits.least_items_per_team, {}};
  return {limits.least_items_per_team, plan_brackets(problem, n, limits)};
}

}  // namespace winnow::detail
