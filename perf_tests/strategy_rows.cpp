// Each strategy of selection beside what the plan would choose without it. A strategy stays only
// while it is 1.3 times as fast on its row.
#include "data.hpp"

#include <winnow/select.hpp>

namespace perf {
namespace {

using winnow::detail::Tuning;
using Retune = void (*)(Tuning&);

constexpr Index never = Index{1} << 42;

/// Times `select(values, indices)` as it is, and then under the changed tuning.
template <class Select>
void time_with_and_without(Contest& contest, Index winners, Retune retune, const Select& select) {
  const Vector<float> values("values", winners);
  const Vector<int> with("with", winners);
  const Vector<int> without("without", winners);
  Tuning tuning = winnow::detail::default_tuning(winnow::detail::device_info(Exec()));
  retune(tuning);
  const Contest::Run run_without = [&] {
    const winnow::detail::ScopedTuning changed(tuning);
    select(values, without);
  };
  const auto check = [&] { return agree(with, without, winners); };
  run_without();
  contest.time(
      "winnow", [&] { select(values, with); }, check);
  contest.time("without", run_without, check);
}

void add_whole_source(const std::string& name, Index n, Index k, Retune retune) {
  add_row("strategy-" + name, [=](Contest& contest) {
    const auto items = make_values<float>(n);
    time_with_and_without(contest, k, retune, [&](const auto& values, const auto& indices) {
      winnow::smallest_k(Exec(), items, values, indices);
    });
  });
}

template <class Layout = Kokkos::LayoutRight>
void add_per_row(const std::string& name, Index columns, Index k, Retune retune) {
  add_row("strategy-" + name, [=](Contest& contest) {
    const Index rows = large / columns;
    const auto flat = make_values<float>(rows * columns);
    const Kokkos::View<float**, Layout> items(flat.data(), rows, columns);
    time_with_and_without(contest, rows * k, retune, [&](const auto& values, const auto& indices) {
      winnow::smallest_k_per_row(Exec(), items,
                                 Kokkos::View<float**, Layout>(values.data(), rows, k),
                                 Kokkos::View<int**, Layout>(indices.data(), rows, k));
    });
  });
}

}  // namespace

void add_strategy_rows() {
  const Retune no_bracket = [](Tuning& t) { t.select.least_bracketed_items = never; };
  const Retune no_staging = [](Tuning& t) { t.lists.stages_rows = false; };
  const Retune no_copy = [](Tuning& t) { t.lists.most_copied_bytes = 0; };
  add_whole_source(on_gpu ? "tournament" : "stream", 1'000'000, 10,
                   [](Tuning& t) { t.select.most_in_one_read = 0; });
  add_whole_source("bracket", large, 1 << 20, no_bracket);
  add_per_row("warps", 1024, 32, [](Tuning& t) { t.lists.has_warp_tasks = false; });
  add_per_row("pieces", large / 2, 10,
              [](Tuning& t) { t.lists.least_piece_items_per_thread = large / (on_gpu ? 256 : 1); });
  add_per_row("row-by-row", large / 16, 100'000,
              [](Tuning& t) { t.lists.winners_worth_launches = never; });
  add_per_row<Kokkos::LayoutLeft>("staging", 4096, 32, no_staging);
  add_per_row<Kokkos::LayoutLeft>("copy", 65536, on_gpu ? 1024 : 2000, no_copy);
  if (!on_gpu) {
    add_per_row<Kokkos::LayoutLeft>("sweep", 640, 8,
                                    [](Tuning& t) { t.lists.most_swept_winners = 0; });
    add_per_row("best", 640, 1, [](Tuning& t) { t.lists.keeps_one_best = false; });
    return;
  }

  add_whole_source("sieve", 30'000, 64, [](Tuning& t) { t.select.most_sieved = 0; });
  add_whole_source("ranking", 1'000'000, 4000,
                   [](Tuning& t) { t.select.most_ranked_by_counting = 0; });
  add_per_row("lanes", 32, 4, [](Tuning& t) { t.lists.longest_lane_row = 0; });
  const Retune with_buffers = [](Tuning& t) { t.lists.keeps_one_best = false; };
  add_per_row<Kokkos::LayoutLeft>("best-by-lanes", 640, 1, with_buffers);
  add_per_row("best-by-lanes-short", 32, 1, with_buffers);
  add_per_row("best-by-warps", 640, 1, with_buffers);
  add_per_row("large-teams", 65536, 8000, [](Tuning& t) { t.lists.least_small_teams = 0; });
  add_per_row("rounds", 65536, 20'000, [](Tuning& t) { t.lists.reread_by_large_team = 0; });
}

}  // namespace perf
