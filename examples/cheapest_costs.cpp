// Keeps the least and the ten least of 2^27 computed costs, with no lock and no array of costs.
#include "example.hpp"

#include <winnow/select.hpp>

#include <set>

/// The distance, in city blocks, from site i to a depot.
struct Cost {
  KOKKOS_FUNCTION float operator()(Index i) const {
    const auto site = static_cast<std::uint32_t>(i);
    const auto x = static_cast<int>((site * 0xC13FA9A9U) >> 8U);
    const auto y = static_cast<int>((site * 0x91E10DA5U) >> 8U);
    return static_cast<float>(abs(x - 5'000'000) + abs(y - 9'000'000)) / 1024;
  }
};

/// By hand: one reduction per place, each of which passes over the earlier winners.
void cheapest_by_reductions(Index n, int k) {
  using Least = Kokkos::MinLoc<float, Index>;
  Least::value_type last;
  last.val = -1;
  last.loc = -1;
  for (int place = 0; place < k; ++place) {
    const Least::value_type taken = last;
    Kokkos::parallel_reduce(
        Range(0, n),
        KOKKOS_LAMBDA(Index i, Least::value_type & best) {
          const float cost = Cost{}(i);
          if (cost < best.val && (cost > taken.val || (cost == taken.val && i > taken.loc))) {
            best.val = cost;
            best.loc = i;
          }
        },
        Least(last));
  }
}

int cheapest_costs(const Arguments& /*arguments*/) {
  constexpr Index n = Index{1} << 27;
  constexpr int k = 10;
  const Exec exec;
  const auto costs = winnow::computed(n, Cost{});

  const auto cheapest = winnow::argmin(exec, costs);
  winnow::Selection<float, Exec::memory_space> best;
  const double winnow_ms = milliseconds([&] { best = winnow::smallest_k(exec, costs, k); });
  const double usual_ms = milliseconds([&] { cheapest_by_reductions(n, k); });

  std::set<std::pair<float, Index>> expected;
  for (Index i = 0; i < n; ++i) {
    if (i < k || Cost{}(i) < expected.rbegin()->first) expected.emplace(Cost{}(i), i);
    if (expected.size() > k) expected.erase(std::prev(expected.end()));
  }
  const auto values = on_host(best.values);
  const auto indices = on_host(best.indices);
  bool right = *expected.begin() == std::pair(cheapest.value, cheapest.index);
  int place = 0;
  for (const auto& winner : expected) {
    right = right && winner == std::pair(values(place), indices(place));
    ++place;
  }
  std::printf("The least of 2^27 costs is %g, at site %td; the tenth is %g\n", cheapest.value,
              cheapest.index, values(k - 1));
  return report(winnow_ms, "ten MinLoc reductions", usual_ms, right);
}

int main(int argc, char** argv) { return run_example(argc, argv, cheapest_costs); }
