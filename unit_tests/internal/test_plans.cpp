// Asks each plan about machines that the test does not run on.
#include "gpus.hpp"
#include "support.hpp"

#include <winnow/winnow.hpp>

#include <cmath>

namespace test::plans {

using namespace winnow::detail;

DeviceInfo info_of(const Gpu& gpu) {
  return {DeviceKind::native_gpu,
          gpu.multiprocessors,
          gpu.threads,
          32,
          static_cast<Index>(gpu.shared_kib) << 10,
          static_cast<Index>(gpu.block_kib) << 10,
          Index{gpu.l2_mib} << 20,
          true};
}

const DeviceInfo h100 = info_of({"H100", 132, 2048, 32, 228, 227, 50});
const DeviceInfo v100 = info_of(gpus[0]);
const DeviceInfo t4 = info_of(gpus[1]);
const DeviceInfo portable = portable_gpu_info(200'000);
const DeviceInfo cpu{DeviceKind::cpu, 16, 1, 1, 0, 256 << 10, 32 << 20, false};

std::vector<DeviceInfo> all_devices() {
  std::vector<DeviceInfo> devices{h100, portable, cpu};
  for (const Gpu& gpu : gpus) devices.push_back(info_of(gpu));
  return devices;
}

template <class Problem>
auto plan_on(const DeviceInfo& device, const Problem& problem) {
  return plan(problem, device, default_tuning(device));
}

constexpr Index large = Index{1} << 28;
constexpr ItemTraits floats{sizeof(float)};

AccumulateProblem sum_of_doubles(const DeviceInfo& device, Index items, Index bins) {
  const Index steps = ceil_div(items, 8 * device.team_size(tuned::source_team));
  return {items, steps, tuned::source_team, bins, bins, true, 8, 8, items * 10, true, true, false};
}

/// Calls `use(device, size)` for each device, many times. `size(most)` draws a number from 1 to
/// `most`, evenly on a scale of logarithms.
template <class Use>
void for_drawn_sizes(const Use& use) {
  std::mt19937_64 generator(3);
  const auto size = [&](Index most) {
    const double power = std::uniform_real_distribution<>(0, 1)(generator);
    return clamp(static_cast<Index>(std::pow(static_cast<double>(most) + 1, power)), 1, most);
  };
  for (const DeviceInfo& device : all_devices()) {
    CAPTURE(device.multiprocessors, device.most_team_bytes);
    for (int drawn = 0; drawn < 2000; ++drawn) use(device, size);
  }
}

TEST_CASE("the benchmark's rows get the strategies that they were tuned for") {
  const auto selection = [](const DeviceInfo& device, Index n, Index k) {
    return plan_on(device, SelectProblem{floats, n, k});
  };
  CHECK(selection(h100, large, 10).strategy == SelectStrategy::tournament);
  CHECK(selection(cpu, large, 1024).strategy == SelectStrategy::stream);
  CHECK(selection(h100, large, 1024).strategy == SelectStrategy::sieve);
  CHECK(selection(h100, large, 1024).bracket.has_value());
  CHECK(selection(h100, 1'000'003, 1024).ranks_by_counting);
  CHECK(selection(h100, large, 1 << 20).strategy == SelectStrategy::radix);

  const auto per_row = [](Index columns, Index k, bool is_columnar = false) {
    return plan_on(h100, RowsProblem{floats, {large / columns, columns, k}, is_columnar}).strategy;
  };
  CHECK(per_row(128, 12) == RowStrategy::lanes);
  CHECK(per_row(640, 4, true) == RowStrategy::lanes);
  CHECK(per_row(4096, 32) == RowStrategy::warps);
  CHECK(per_row(65536, 1024) == RowStrategy::teams);
  CHECK(per_row(4096, 32, true) == RowStrategy::staged);
  CHECK(per_row(65536, 1024, true) == RowStrategy::copied);
  CHECK(per_row(1 << 24, 100'000) == RowStrategy::row_by_row);

  const auto sum = [](const DeviceInfo& device, Index bins) {
    return plan_on(device, sum_of_doubles(device, large, bins)).strategy;
  };
  CHECK(sum(h100, 4096) == AccumulateStrategy::window);
  CHECK(sum(h100, 1 << 20) == AccumulateStrategy::through_cache);
  CHECK(sum(h100, 1 << 26) == AccumulateStrategy::spool);
  CHECK(sum(cpu, 1 << 20) == AccumulateStrategy::through_outbox);

  const CompactProblem copy{large, 128, CompactOutput::values, 8192};
  CHECK(plan_on(h100, copy).strategy == CompactStrategy::one_pass_with_values);
  CHECK(plan_on(portable, copy).strategy == CompactStrategy::two_passes);
}

TEST_CASE("plans follow the device's cache and shared memory") {
  const SelectProblem median{floats, 1 << 23, 1 << 22, Goal::value};
  CHECK_FALSE(plan_on(h100, median).bracket.has_value());
  CHECK(plan_on(v100, median).bracket.has_value());
  CHECK(plan_on(v100, sum_of_doubles(v100, large, 1 << 21)).strategy == AccumulateStrategy::spool);
  CHECK(plan_on(t4, sum_of_doubles(t4, large, 16384)).strategy ==
        AccumulateStrategy::through_cache);
  CHECK(plan_on(h100, sum_of_doubles(h100, large, 16384)).strategy == AccumulateStrategy::window);
  CHECK(plan_on(h100, BucketsProblem{1'000'000, 256}).strategy == BucketStrategy::one_pass);
  CHECK(plan_on(h100, BucketsProblem{1'000'000, 100'000}).strategy == BucketStrategy::tickets);
  for (const BucketsProblem& problem :
       {BucketsProblem{1'000'000, 10'000}, BucketsProblem{20'000'000, 2'000'000},
        BucketsProblem{1000, 1'000'000}})
    CHECK(plan_on(h100, problem).strategy == BucketStrategy::digits);
  CHECK(plan_on(portable, BucketsProblem{1'000'000, 100'000}).strategy == BucketStrategy::digits);

  const PartitionProblem wide{large, 256, 8, false};
  CHECK(plan_on(h100, wide).strategy == PartitionStrategy::teams);
  CHECK(plan_on(t4, wide).strategy == PartitionStrategy::small_teams);
  CHECK(plan_on(portable, wide).strategy == PartitionStrategy::workers);
}

TEST_CASE("tiles cover any source, and fit their teams") {
  for_drawn_sizes([](const DeviceInfo& device, const auto& size) {
    const CompactProblem problem{size(most_items), word_bits * static_cast<int>(size(16)),
                                 CompactOutput::hits};
    CAPTURE(problem.items, problem.bytes_per_word);
    const CompactPlan tiles = plan_on(device, problem);
    const Index tile_items = Index{tiles.spans} * device.team_size(tuned::compact_team) * word_bits;
    REQUIRE(tiles.tiles == ceil_div(problem.items, tile_items));
    REQUIRE(tiles.spans <= tuned::most_spans(device.is_cpu()));
    REQUIRE((tiles.strategy == CompactStrategy::one_pass) == device.has_forward_progress);
  });
}

TEST_CASE("a selection's buffers fit the team's memory, and its pieces a task") {
  for_drawn_sizes([](const DeviceInfo& device, const auto& size) {
    const ItemTraits traits{1 << (bit_width(size(15)) - 1), size(3) == 1};
    const Index length = size(Index{1} << 33);
    Rows rows{size(most_items / length), length, size(length)};
    const bool is_columnar = !traits.is_contiguous && rows.rows > 1;
    CAPTURE(traits.value_bytes, rows.rows, rows.length, rows.k, is_columnar);
    const RowsPlan chosen = plan_on(device, RowsProblem{traits, rows, is_columnar});
    const TeamShape shape =
        traits.has_wide_keys() ? tuned::wide_warp_task_team : tuned::warp_task_team;
    const Index warps = device.team_size(shape) / device.lanes;
    rows.pieces = chosen.pieces;
    if (chosen.strategy == RowStrategy::lanes) {
      REQUIRE(rows.k <= tuned::most_inserted);
    } else if (chosen.strategy == RowStrategy::warps) {
      REQUIRE(chosen.routing.room >= 2 * rows.k);
      REQUIRE(warps * chosen.routing.room * traits.entry_bytes() <= device.largest_team_memory());
    } else if (chosen.strategy != RowStrategy::row_by_row) {
      REQUIRE(rows.length / rows.pieces >= rows.k);
      REQUIRE(ceil_div(rows.length, rows.pieces) <= longest_task);
      const TasksPlan tasks = plan_on(device, TasksProblem{traits, rows.load()});
      REQUIRE(task_header_bytes + tasks.room * traits.entry_bytes() <=
              device.largest_team_memory());
      REQUIRE(tasks.room >= buffer_entries(winnow::detail::min(rows.k, tuned::most_shortlisted)));
    }
  });
}

TEST_CASE("an accumulation fits the team's memory, and its spool the spare bytes") {
  for_drawn_sizes([](const DeviceInfo& device, const auto& size) {
    const AccumulateProblem problem =
        sum_of_doubles(device, size(most_items), size(Index{1} << 31));
    CAPTURE(problem.items, problem.slots);
    const AccumulatePlan chosen = plan_on(device, problem);
    REQUIRE(ceil_div(problem.items, chosen.teams) < Index{1} << 31);
    const int window = device.is_cpu() ? chosen.thread.window : chosen.team.window;
    REQUIRE((chosen.strategy != AccumulateStrategy::window || window == problem.slots));
    REQUIRE(max(chosen.team.bytes, chosen.spooling_team.bytes) <= device.team_memory(problem.team));
    REQUIRE(Index{12} * chosen.spool.capacity * chosen.spool.ranges * chosen.teams <=
            problem.spare_bytes);
  });
}

TEST_CASE("the cells of a body's targets fit the team's memory together") {
  for_drawn_sizes([](const DeviceInfo& device, const auto& size) {
    const int partial_bytes = 4 << (size(3) - 1);
    const TargetProblem problem{size(Index{1} << 32),
                                partial_bytes == 16 ? Blocks::count : 1,
                                size(8) - 1,
                                partial_bytes,
                                std::min(partial_bytes, 8),
                                std::min(partial_bytes, 12),
                                true,
                                static_cast<int>(size(40)),
                                size(Index{1} << 34),
                                16};
    CAPTURE(problem.slots, problem.partial_bytes, problem.targets, *problem.items);
    const TargetPlan chosen = plan_on(device, problem);
    const CellsPlan& cells = chosen.cells;
    REQUIRE(device.is_cpu() == (chosen.pages > 0));
    if (cells.kind == CellKind::none) return;
    REQUIRE(chunk_header_bytes + problem.targets * (cells_header_bytes + cells.bytes) <=
            device.largest_team_memory());
    REQUIRE(in_whole_rows(cells.private_cells) * partial_bytes <= cells.bytes);
    REQUIRE(cells.lines * ((problem.cell_bytes << tuned::line_bits) + 4) <= cells.bytes);
    REQUIRE(cells.runs * run_row * (problem.value_bytes + 4) <= cells.bytes);
    REQUIRE(
        (cells.kind == CellKind::table ? cells.lines > 0 : cells.private_cells >= problem.slots));
  });
}

TEST_CASE("forces need no cells, and the moments of cells get a table") {
  const auto kind = [](Index rows, Index items) {
    return plan_on(h100, TargetProblem{3 * rows, 1, 3, 8, 8, 12, true, 1, items}).cells.kind;
  };
  CHECK(kind(1'000'000, 900'000) == CellKind::none);
  CHECK(kind(1'000'000, 20'000'000) == CellKind::table);
  CHECK(kind(100, 20'000'000) == CellKind::private_bins);
}

TEST_CASE("a scoped tuning holds for its scope alone") {
  const auto strategy = [] { return plan_for(Host(), SelectProblem{floats, 1000, 10}).strategy; };
  Tuning tuning = default_tuning(cpu);
  tuning.select.most_in_one_read = 0;
  {
    const ScopedTuning forced(tuning);
    CHECK(strategy() == SelectStrategy::radix);
  }
  CHECK(strategy() == SelectStrategy::stream);
}

TEST_CASE("quantiles of a large source always have brackets, which fit the bound on scratch") {
  for_drawn_sizes([](const DeviceInfo& device, const auto& size) {
    const Index n = size(1 << 17) << 25;
    const int bytes = size(2) == 1 ? 4 : 8;
    const KeyRange keys{0, highest<std::uint64_t> >> (64 - 8 * bytes)};
    std::vector<double> fractions(tuned::fractions_at_once + 1 - size(tuned::fractions_at_once));
    const auto spacing = static_cast<double>(size(300)) / 10'000;
    for (int at = 0; at < std::ssize(fractions); ++at) fractions[at] = 0.5 + spacing * at;
    const Index own = n / size(1000);
    CAPTURE(n, own, bytes, fractions);
    const auto brackets = plan_on(device, QuantileProblem{bytes, keys, fractions, own, n}).brackets;
    REQUIRE(brackets);
    const Index stored = bytes * max(brackets->capacity, own >> brackets->stride_bits);
    CHECK(stored + stored / 16 <= own * bytes / 50 + (15 << 20));
    // Another rank, with another device and no items, must find the same bounds.
    const auto other = plan_on(cpu, QuantileProblem{bytes, keys, fractions, 0, n}).brackets;
    REQUIRE(other);
    CHECK(std::tie(other->stride_bits, other->margins, other->slack) ==
          std::tie(brackets->stride_bits, brackets->margins, brackets->slack));
  });
}

}  // namespace test::plans
