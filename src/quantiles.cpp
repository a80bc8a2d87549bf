#include <winnow/detail/base/errors.hpp>
#include <winnow/detail/base/ordering.hpp>
#include <winnow/detail/select/quantiles/steps.hpp>

#include <algorithm>
#include <charconv>
#include <numeric>

namespace winnow::detail {

namespace {

using DoubleOrder = Ordering<double, Direction::smallest>;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// By its key, which -ffast-math cannot reason away.
bool is_infinite(double number) {
  const std::uint64_t key = DoubleOrder::key(number);
  return key == DoubleOrder::best_key || key == DoubleOrder::worst_number_key;
}

/// A result that no compiler may regroup with the next operation.
double rounded(double number) {
  const volatile double stored = number;
  return stored;
}

/// The number that lies `part` of the way from `low` to `high`, for a part in [0, 1). It is taken
/// from the nearer end, as NumPy does.
double between(double low, double high, double part) {
  if (part == 0 || DoubleOrder::key(low) == DoubleOrder::key(high)) return low;
  if (is_infinite(low)) return is_infinite(high) ? not_a_number : low;
  if (is_infinite(high)) return high;
  const double rest = rounded(1 - part);
  const double distance = rounded(high - low);
  if (is_infinite(distance)) return unfused_product(low, rest) + unfused_product(high, part);
  return part < 0.5 ? low + unfused_product(distance, part)
                    : high - unfused_product(distance, rest);
}

std::string shortest_text(double number) {
  char text[32];
  return {text, std::to_chars(text, text + sizeof(text), number).ptr};
}

}  // namespace

int RankSearch::passes_left() const {
  int bits = 0;
  for (int at = 0; at < count; ++at) {
    if (is_open(at)) bits = max(bits, wanted[at].keys.bits());
  }
  const auto passes_for = [&](int rest) {
    return static_cast<int>(ceil_div(max(rest, 0), digit_width(count)));
  };
  // At first all ranks share one range, and so its digit has all the counters.
  return numbers == uncounted ? 1 + passes_for(bits - digit_width(1)) : passes_for(bits);
}

RankSearch search_for_neighbours(const QuantileProblem& problem) {
  RankSearch search{};
  search.count = 2 * static_cast<int>(problem.fractions.size());
  search.numbers = RankSearch::uncounted;
  std::copy(problem.fractions.begin(), problem.fractions.end(), search.fractions);
  for (int at = 0; at < search.count; ++at) search.wanted[at] = {problem.keys, most_items, at % 2};
  return search;
}

RankSearch search_for_bounds(const QuantileProblem& problem, const QuantileBrackets& brackets) {
  RankSearch search = search_for_neighbours(problem);
  search.slack = brackets.slack;
  for (int at = 0; at < search.count; ++at)
    search.wanted[at].rank += (at % 2 == 0 ? -1 : 1) * brackets.margins[at / 2];
  return search;
}

KeyClasses classes_between(const RankSearch& bounds, const QuantileProblem& problem,
                           const QuantileBrackets& brackets) {
  KeyClasses classes{};
  std::uint64_t* end = classes.lasts;
  for (int at = 0; at < bounds.count; ++at) {
    const KeyRange keys = bounds.wanted[at].keys;
    const bool is_upper = at % 2 == 1;
    const bool has_many_ties = bounds.wanted[at].rivals > bounds.slack;
    if ((!is_upper || has_many_ties) && keys.first > problem.keys.first) *end++ = keys.first - 1;
    if (is_upper || has_many_ties) *end++ = keys.last;
  }
  *end++ = problem.keys.last;
  std::sort(classes.lasts, end);
  classes.count = static_cast<int>(std::unique(classes.lasts, end) - classes.lasts);

  // A bracket that reaches past an end of the sample has no bound on that side.
  const RankSearch asked = search_for_bounds(problem, brackets);
  const auto keys_at = [&](int at) {
    const bool exists =
        bounds.numbers > 0 && is_below(asked.rank_among(bounds.numbers, at), bounds.numbers);
    return exists ? bounds.wanted[at].keys : problem.keys;
  };
  for (int lower = 0; lower < bounds.count; lower += 2) {
    const KeyRange bracket{keys_at(lower).first, keys_at(lower + 1).last};
    std::uint64_t first = problem.keys.first;
    for (int at = 0; at < classes.count; first = classes.lasts[at++] + 1) {
      const std::uint64_t last = classes.lasts[at];
      if (first >= bracket.first && first < last && last <= bracket.last)
        classes.is_kept[at] = true;
    }
  }
  return classes;
}

bool narrow_to_classes(RankSearch& search, const KeyClasses& classes, const ClassCounts& counts) {
  const index_t* per_class = counts.per_class;
  search.numbers = std::accumulate(per_class, per_class + classes.count, index_t{0});
  bool is_bracketed = true;
  for (int at = 0; at < search.count; ++at) {
    WantedRank& wanted = search.wanted[at];
    if (search.numbers == 0) {
      wanted.rivals = 0;
      continue;
    }
    wanted.rank = min(search.rank_among(search.numbers, at), search.numbers - 1);
    int found = 0;
    for (; wanted.rank >= per_class[found]; ++found) {
      wanted.rank -= per_class[found];
      wanted.keys.first = classes.lasts[found] + 1;
    }
    wanted.keys.last = classes.lasts[found];
    wanted.rivals = per_class[found];
    if (search.is_open(at) && !classes.is_kept[found]) is_bracketed = false;
  }
  return is_bracketed;
}

Fractions::Fractions(const char* call, std::span<const double> given)
    : given_(given), different_(given.begin(), given.end()), of_given_(given.size()) {
  for (std::size_t at = 0; at < given.size(); ++at) {
    const std::uint64_t key = DoubleOrder::key(given[at]);
    if (key >= DoubleOrder::key(0) && key <= DoubleOrder::key(1)) continue;
    throw_invalid_argument(call, "fraction " + std::to_string(at) + " is " +
                                     shortest_text(given[at]) + ", but must be from 0 to 1");
  }
  std::sort(different_.begin(), different_.end());
  different_.erase(std::unique(different_.begin(), different_.end()), different_.end());
  of_different_.assign(different_.size(), not_a_number);
}

index_t Fractions::groups() const {
  return ceil_div(std::ssize(different_), tuned::fractions_at_once);
}

std::span<const double> Fractions::group(index_t at) const {
  const auto rest = std::span(different_).subspan(at * tuned::fractions_at_once);
  return rest.first(min(rest.size(), tuned::fractions_at_once));
}

void Fractions::interpolate(index_t at, const RankSearch& search,
                            double (*number_of)(std::uint64_t key)) {
  if (search.numbers == 0) return;
  for (int lower = 0; lower < search.count; lower += 2) {
    const double position = position_of(search.fractions[lower / 2], search.numbers);
    of_different_[at * tuned::fractions_at_once + lower / 2] = between(
        number_of(search.wanted[lower].keys.first), number_of(search.wanted[lower + 1].keys.first),
        rounded(position - static_cast<double>(static_cast<index_t>(position))));
  }
}

std::vector<double> Fractions::take_quantiles() {
  for (std::size_t at = 0; at < given_.size(); ++at) {
    const auto found = std::lower_bound(different_.begin(), different_.end(), given_[at]);
    of_given_[at] = of_different_[found - different_.begin()];
  }
  return std::move(of_given_);
}

}  // namespace winnow::detail
