#include <winnow/detail/select/lists/plan.hpp>
#include <winnow/detail/select/plan.hpp>

#include <cmath>

namespace winnow::detail {

namespace {

/// A bracket around the k-th best, or with Goal::bound around all of the k best; or none, if too
/// many items would survive.
std::optional<BracketPlan> plan_bracket(const SelectProblem& problem, const DeviceInfo& device,
                                        const SelectTuning& tuning) {
  const index_t n = problem.items;
  const int stride_bits = max(bit_width(n) - tuning.most_sample_bits, tuning.least_stride_bits);
  if (n >> stride_bits == 0) return {};
  const auto samples = static_cast<double>(n >> stride_bits);
  const auto margin = [&](double rank) {
    return tuning.deviations * std::sqrt(rank * max(1 - rank / samples, 0.0)) + tuning.least_margin;
  };
  const double rank = samples * static_cast<double>(min(problem.k, n)) / static_cast<double>(n);
  const double slack = std::ceil(tuning.slack_per_margin * margin(rank));
  const double low =
      problem.goal == Goal::value ? max(std::floor(rank - margin(rank)) - slack, 0.0) : 0;
  const double high = std::ceil(rank + margin(rank));
  const double width = high + slack - low;
  const index_t capacity =
      (static_cast<index_t>(width + margin(width)) << stride_bits) + 2 * longest_run(device);
  if (capacity > n / tuning.least_items_per_survivor) return {};
  return BracketPlan{stride_bits, static_cast<index_t>(low),
                     high > samples ? 0 : static_cast<index_t>(high), capacity,
                     static_cast<index_t>(slack)};
}

SelectPlan plan_radix(const SelectProblem& problem, const DeviceInfo& device,
                      const SelectTuning& tuning) {
  // Narrow items take as long to count as 32-bit ones.
  const auto bytes = static_cast<double>(problem.items * max(problem.traits.value_bytes, 4));
  const bool is_cheap_to_reread =
      problem.traits.is_contiguous &&
      bytes < std::floor(tuning.least_bracketed_caches * static_cast<double>(device.cache_bytes));
  SelectPlan radix{SelectStrategy::radix};
  if (problem.items >= tuning.least_bracketed_items && !is_cheap_to_reread)
    radix.bracket = plan_bracket(problem, device, tuning);
  radix.ranks_by_counting = problem.k <= min(problem.items, tuning.most_ranked_by_counting);
  return radix;
}

SelectPlan plan_sieve(const SelectProblem& problem, const DeviceInfo& device,
                      const Tuning& tuning) {
  const index_t n = problem.items;
  const index_t k = min(problem.k, n);
  const TeamShape team = linkable_shape(tuned::large_task_team, problem.traits.calls_user_code);
  SelectPlan sieve{SelectStrategy::sieve};
  sieve.pieces = plan_splitting({problem.traits, n, k, team, 1}, device, tuning).pieces(n, k);
  const bool needs_bracket =
      n > tuning.select.most_items_in_pieces || sieve.pieces * k > tuning.select.most_piece_winners;
  if (needs_bracket && sieve.pieces > 1)
    sieve.bracket = plan_bracket(problem, device, tuning.select);
  // If the bracket misses, the winners of the pieces take the place of its survivors.
  if (sieve.bracket) sieve.bracket->capacity = max(sieve.bracket->capacity, sieve.pieces * k);
  return sieve;
}

}  // namespace

SelectPlan plan(const SelectProblem& problem, const DeviceInfo& device, const Tuning& tuning) {
  const SelectTuning& limits = tuning.select;
  if (problem.goal == Goal::value) return plan_radix(problem, device, limits);
  if (problem.k <= limits.most_in_one_read)
    return {device.is_cpu() ? SelectStrategy::stream : SelectStrategy::tournament};
  const bool is_quicker_by_radix = problem.k > limits.most_sieved_twice &&
                                   problem.items >= limits.items_quicker_by_radix.first &&
                                   problem.items < limits.items_quicker_by_radix.last;
  if (device.is_cpu() || problem.k > limits.most_sieved || is_quicker_by_radix)
    return plan_radix(problem, device, limits);
  return plan_sieve(problem, device, tuning);
}

}  // namespace winnow::detail
