// Loops of one value per item: the maximum of each block of a mesh, and awkward patterns of bins.
#include "loops.hpp"

namespace perf {
namespace {

constexpr int block_side = 16;
constexpr int ghosts = 2;

using Blocks = Grid<double****>;

struct InteriorMax {
  Blocks u;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int block, int i, int j, int k,
                                              winnow::Sink<double, winnow::Max>& sink) const {
    sink.add(block, fabs(u(block, i, j, k)));
  }
};

struct TeamPerBlock {
  Blocks u;
  Vector<double> maxima;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<Exec>::member_type& team) const {
    const int block = team.league_rank();
    double most = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, block_side * block_side * block_side),
        [&](int at, double& own) {
          own = fmax(own, fabs(u(block, ghosts + at / block_side / block_side,
                                 ghosts + at / block_side % block_side, ghosts + at % block_side)));
        },
        Kokkos::Max<double>(most));
    if (team.team_rank() == 0) maxima(block) = most;
  }
};

void block_max_row(Contest& contest) {
  constexpr int blocks = 2048;
  constexpr int side = block_side + 2 * ghosts;
  const auto values = make_values<double>(Index{blocks} * side * side * side);
  const Blocks u(values.data(), blocks, side, side, side);
  const Vector<double> expected("expected", blocks);
  const Vector<double> maxima("maxima", blocks);
  const Kokkos::View<int> rejected("rejected");
  contest.time(
      "by hand",
      [&] {
        Kokkos::parallel_for(Kokkos::TeamPolicy<Exec>(blocks, Kokkos::AUTO),
                             TeamPerBlock{u, expected});
      },
      [] { return true; });
  constexpr int last = side - ghosts;
  const Kokkos::MDRangePolicy<Exec, Kokkos::Rank<4, Kokkos::Iterate::Right, Kokkos::Iterate::Right>>
      interior({0, ghosts, ghosts, ghosts}, {blocks, last, last, last});
  contest.time(
      "winnow",
      [&] { winnow::scatter(Exec(), interior, maxima, winnow::Max{}, InteriorMax{u}, rejected); },
      [&] { return agree(maxima, expected, blocks); });
}

struct OnePerItem {
  Vector<int> bins;
  Vector<double> values;

  template <class Sink>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, Sink& sink) const {
    sink.add(bins(i), values(i));
  }
};

enum class Bins { uniform, in_turn, multiples_of_16, two_hot, late_hot, sorted, zipf };

struct DrawBins {
  Vector<int> bins;
  int count;
  Bins pattern;

  KOKKOS_FUNCTION void operator()(int i) const {
    const auto n = static_cast<double>(bins.size());
    auto bin = static_cast<int>(count * uniform(i, 5));
    if (pattern == Bins::in_turn) bin = i % 3;
    if (pattern == Bins::multiples_of_16) bin -= bin % 16;
    if (pattern == Bins::two_hot && uniform(i, 6) < 0.5) bin = count / 3 * (1 + bin % 2);
    if (pattern == Bins::late_hot && fmod(64.0 * i / n, 1.0) > 0.5)
      bin = count / 2 + bin % 5 * 1000;
    if (pattern == Bins::sorted) bin = static_cast<int>(i / n * count);
    if (pattern == Bins::zipf) bin = static_cast<int>(pow(count + 1.0, uniform(i, 5))) - 1;
    bins(i) = bin;
  }
};

void add_bins(const std::string& id, int count, Bins pattern) {
  add_row("bins-" + id, [=](Contest& contest) {
    constexpr int n = on_gpu ? 1 << 26 : 1 << 24;
    const OnePerItem loop{Vector<int>("bins", n), make_values<double>(n)};
    Kokkos::parallel_for(Items(0, n), DrawBins{loop.bins, count, pattern});
    const Vector<double> totals("totals", count);
    const Kokkos::View<int> rejected("rejected");
    LoopContest loops(contest, totals, n);
    loops.by_hand(loop);
    loops.scatter(loop);
    loops.accumulators(loop);
    loops.time("winnow scatter_add",
               [&] { winnow::scatter_add(Exec(), loop.bins, loop.values, totals, rejected); });
  });
}

}  // namespace

void add_bin_rows() {
  add_row("block-max", block_max_row);
  for (const int count : {3, 16, 4096, 16384, 65536, 1 << 20})
    add_bins(std::to_string(count), count, Bins::uniform);
  add_bins("16384-in-turn", 16384, Bins::in_turn);
  add_bins("16384-multiples", 16384, Bins::multiples_of_16);
  add_bins("4096-zipf", 4096, Bins::zipf);
  add_bins("1m-two-hot", 1 << 20, Bins::two_hot);
  add_bins("1m-late-hot", 1 << 20, Bins::late_hot);
  add_bins("1m-sorted", 1 << 20, Bins::sorted);
  add_bins("1m-zipf", 1 << 20, Bins::zipf);
}

}  // namespace perf
