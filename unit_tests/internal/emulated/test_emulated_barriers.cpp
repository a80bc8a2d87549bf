// The emulator walks past one barrier of a library kernel, as if it had been deleted.
#include "emulated_support.hpp"

#include <winnow/accumulate.hpp>
#include <winnow/compact.hpp>

namespace test {

/// Checks that `is_right()` holds, and that it fails without the n-th barrier that a kernel passes
/// in `file`. The kernel must not then write outside its arrays, since it shares this process.
void check_needs_barrier(const std::string& label, std::string_view file, int n,
                         const std::function<bool()>& is_right) {
  Emulation emulation;
  const Kernels kernels = emulation.run([&] { CHECK(is_right()); });
  std::vector<emulator::Barrier> barriers = kernels.first(label).barriers;
  std::erase_if(barriers, [&](const auto& each) { return !each.file.ends_with(file); });
  emulation.skipped = barriers.at(n);
  CAPTURE(emulation.skipped.name());

  bool is_caught = false;
  for (unsigned seed = 1; seed <= 8 && !is_caught; ++seed) {
    try {
      emulation.run_once(seed, [&] { is_caught = !is_right(); });
    } catch (const emulator::Fault&) {
      is_caught = true;
    }
  }
  winnow::release_scratch();  // the kernel may not have left its counters at zero
  CHECK(is_caught);
}

TEST_CASE("a missing warp barrier spoils a compaction") {
  const auto items = random_items<int>(20'000, 0, 9);
  const Indices expected = serial_find(items, [](int item) { return item < 5; });
  check_needs_barrier("compact::emit", "emit.hpp", 0, [&] {
    const auto hits = winnow::find_indices(Host(), to_view<Host>(items), winnow::less_than(5));
    return identical(to_vector(hits), expected);
  });
}

bool counts_rightly(Index slots) {
  const auto bins = random_items<int>(20'000, 0, slots - 1);
  Indices expected(slots);
  for (const int bin : bins) ++expected[bin];
  const Vector<Index, Host> counts("counts", slots);
  winnow::bincount(Host(), to_view<Host>(bins), counts);
  return identical(to_vector(counts), expected);
}

TEST_CASE("a missing team barrier spoils a count") {
  // These follow the clearing of the window, and the last addition to the cache.
  check_needs_barrier("accumulate::in_window", "team_funnel.hpp", 0,
                      [] { return counts_rightly(5000); });
  check_needs_barrier("accumulate::through_cache", "team_funnel.hpp", 2,
                      [] { return counts_rightly(30'000); });
}

}  // namespace test
