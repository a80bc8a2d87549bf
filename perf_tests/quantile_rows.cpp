// The rows of quantiles.
#include "data.hpp"

#include <winnow/select.hpp>

#include <Kokkos_Sort.hpp>

#include <algorithm>
#include <functional>
#include <vector>

namespace perf {
namespace {

using Doubles = std::vector<double>;

Doubles fractions_for(int count) {
  if (count == 3) return {0.05, 0.5, 0.95};
  Doubles fractions(count);
  for (int at = 0; at < count; ++at) fractions[at] = (at + 1.0) / (count + 1);
  return fractions;
}

template <class T>
void quantiles_row(Contest& contest, const Vector<T>& items, int count, bool with_sort = false) {
  const auto n = static_cast<Index>(items.size());
  const Doubles fractions = fractions_for(count);
  const auto rank_of = [&](int at) {
    return static_cast<Index>(fractions[at] * static_cast<double>(n - 1));
  };
  // The peers find only the lower of the two numbers that a quantile lies between.
  const auto from_rank = [&](Index beyond, const auto& number_at) {
    Doubles numbers(count);
    for (int at = 0; at < count; ++at) numbers[at] = number_at(rank_of(at) + beyond);
    return numbers;
  };
  const auto kth = [&](Index rank) { return winnow::kth_smallest(Exec(), items, rank); };
  const Doubles lower = from_rank(0, kth);
  const Doubles upper = from_rank(1, kth);
  Doubles found;
  const auto check = [&] {
    return std::equal(lower.begin(), lower.end(), found.begin(), found.end(),
                      std::less_equal<>()) &&
           std::equal(found.begin(), found.end(), upper.begin(), std::less_equal<>());
  };
  contest.reset_with([&] { found.clear(); });
  const Contest::Run run = [&] { found = winnow::quantiles(Exec(), items, fractions); };
  contest.time("winnow", run, check);
  contest.time_floor(n * static_cast<Index>(sizeof(T)), 0);
  contest.time(
      "kth_smallest", [&] { found = from_rank(0, kth); }, check);

  auto tuning = winnow::detail::default_tuning(winnow::detail::device_info(Exec()));
  tuning.quantiles.least_bracketed_reads = winnow::detail::highest<Index>;
  contest.time(
      "winnow unsampled",
      [&] {
        const winnow::detail::ScopedTuning without_brackets(tuning);
        run();
      },
      check);
  if (!with_sort) return;

  const Vector<T> sorted("sorted", n);
  const auto sorted_at = [&](Index rank) {
    T number = 0;
    Kokkos::deep_copy(number, Kokkos::subview(sorted, rank));
    return number;
  };
  contest.time(
      "sort",
      [&] {
        Kokkos::deep_copy(Exec(), sorted, items);
        Kokkos::sort(sorted);
      },
      [&] { return from_rank(0, sorted_at) == lower; });
}

/// Sums of three uniform numbers around zero, whose keys spread over both signs and many binades.
template <class T>
Vector<T> bell_shaped(Index n) {
  Vector<T> items("items", n);
  Kokkos::parallel_for(
      Range(0, n), KOKKOS_LAMBDA(Index i) {
        items(i) = static_cast<T>(uniform(i, 1) + uniform(i, 2) + uniform(i, 3) - 1.5);
      });
  return items;
}

}  // namespace

void add_quantile_rows() {
  const auto add = [](const std::string& id, Index n, int count, Pattern pattern) {
    const bool with_sort = pattern == Pattern::random && (on_gpu || n < large);
    add_row(id, [=](Contest& c) {
      quantiles_row(c, make_values<float>(n, pattern), count, with_sort);
    });
  };
  for (const int count : {3, 16}) {
    const std::string id = "quantiles-" + std::to_string(count);
    add(id, large, count, Pattern::random);
    add(id + "-1e4", 10'000, count, Pattern::random);
    add(id + "-1e6", 1'000'000, count, Pattern::random);
  }
  add("other-quantiles-ties", large, 16, Pattern::few_values);
  add("other-quantiles-descending", large, 16, Pattern::descending);
  add_row("other-quantiles-bell",
          [](Contest& c) { quantiles_row(c, bell_shaped<float>(large), 16); });
  add_row("other-quantiles-bell-double",
          [](Contest& c) { quantiles_row(c, bell_shaped<double>(large / 2), 16); });
  add("sweep-quantiles-of-20000003", 20'000'003, 16, Pattern::random);
}

}  // namespace perf
