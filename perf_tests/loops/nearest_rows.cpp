// The best few of many short lists: nearest sites, the least along a mesh's axis, and per segment.
#include "../by_hand.hpp"
#include "loops.hpp"

#include <winnow/select.hpp>

namespace perf {
namespace {

/// Points lie on a lattice, so that no rounding decides.
struct Distances {
  Kokkos::View<const float* [3]> queries;
  Kokkos::View<const float* [3]> sites;

  KOKKOS_FUNCTION float operator()(int query, int site) const {
    float squared = 0;
    for (int axis = 0; axis < 3; ++axis)
      squared +=
          (queries(query, axis) - sites(site, axis)) * (queries(query, axis) - sites(site, axis));
    return squared;
  }
};

void knn_row(Contest& contest, int queries, int sites) {
  constexpr int k = 8;
  const Vector<float> points("points", 3 * (queries + sites));
  Kokkos::parallel_for(
      Items(0, 3 * (queries + sites)), KOKKOS_LAMBDA(int i) {
        points(i) = static_cast<float>(static_cast<int>(2048 * uniform(i)));
      });
  const Distances distances{decltype(Distances::queries)(points.data(), queries),
                            decltype(Distances::sites)(points.data() + Index{3} * queries, sites)};
  const Kokkos::View<int**> expected("expected", queries, k);
  const Kokkos::View<int**> indices("indices", queries, k);
  const Kokkos::View<float**> values("values", queries, k);
  const auto stride = static_cast<Index>(expected.stride(1));
  const auto search = KOKKOS_LAMBDA(int query) {
    keep_smallest<k>(
        sites, [&](int site) { return distances(query, site); }, &expected(query, 0), stride);
  };
  contest.time(
      "by hand", [&] { Kokkos::parallel_for(Items(0, queries), search); }, [] { return true; });
  const auto source = winnow::computed(queries, sites, distances);
  const auto select = [&] { winnow::smallest_k_per_row(Exec(), source, values, indices); };
  const auto check = [&] {
    return agree(Load<int>{indices.data()}, Load<int>{expected.data()}, Index{queries} * k);
  };
  contest.time("winnow", select, check);
  auto tuning = winnow::detail::default_tuning(winnow::detail::device_info(Exec()));
  tuning.lists.most_bundled_winners = 0;
  const winnow::detail::ScopedTuning unbundled(tuning);
  contest.time("winnow unbundled", select, check);
}

/// A thread takes each row, or a vector of lanes each row that lies along the memory.
template <int K>
void along_by_hand(const float* items, Index rows, int length, Index inner, int* out) {
  if (K > 1 || inner > 1 || !on_gpu) {
    return Kokkos::parallel_for(
        Items(0, rows), KOKKOS_LAMBDA(int row) {
          const float* first = items + row / inner * length * inner + row % inner;
          keep_smallest<K>(
              length, [&](int i) { return first[i * inner]; },
              out + row / inner * K * inner + row % inner, inner);
        });
  }
  using Teams = Kokkos::TeamPolicy<Exec>;
  using Least = Kokkos::MinLoc<float, int>;
  constexpr int rows_per_team = 8;
  Kokkos::parallel_for(
      Teams(static_cast<int>(rows / rows_per_team), rows_per_team, 32),
      KOKKOS_LAMBDA(const Teams::member_type& team) {
        const Index row = team.league_rank() * rows_per_team + team.team_rank();
        Least::value_type least;
        Kokkos::parallel_reduce(
            Kokkos::ThreadVectorRange(team, length),
            [&](int i, Least::value_type& own) {
              if (items[row * length + i] < own.val) own = {items[row * length + i], i};
            },
            Least(least));
        Kokkos::single(Kokkos::PerThread(team), [&] { out[row] = least.loc; });
      });
}

template <int K>
void along_row(Contest& contest, int side, int axis) {
  const Index rows = Index{side} * side;
  const Index inner = axis == 0 ? rows : axis == 1 ? side : 1;
  const auto items = make_values<float>(rows * side);
  const Grid<const float***> mesh(items.data(), side, side, side);
  const Vector<int> expected("expected", rows * K);
  contest.time(
      "by hand", [&] { along_by_hand<K>(items.data(), rows, side, inner, expected.data()); },
      [] { return true; });
  contest.time_floor(4 * rows * side, 8 * rows * K);

  const auto extent = [&](int dimension) { return dimension == axis ? K : side; };
  const Grid<float***> values("values", extent(0), extent(1), extent(2));
  const Grid<int***> indices("indices", extent(0), extent(1), extent(2));
  const auto select = [&] { winnow::smallest_k_along(Exec(), mesh, axis, values, indices); };
  // MinLoc breaks ties in any way.
  const auto wanted = KOKKOS_LAMBDA(Index at) {
    return items((at / inner / K * side + expected(at)) * inner + at % inner);
  };
  const auto check = [&] { return agree(Load<float>{values.data()}, wanted, rows * K); };
  contest.time("winnow", select, check);
}

void segment_row(Contest& contest, int n, int length) {
  const int segments = n / length;
  const auto items = make_values<float>(n);
  const Vector<int> offsets("offsets", segments + 1);
  Kokkos::parallel_for(
      Items(1, segments + 1), KOKKOS_LAMBDA(int s) {
        offsets(s) = s == segments ? n : s * length - static_cast<int>(uniform(s) * length);
      });
  const Vector<int> expected("expected", segments);
  const Vector<int> indices("indices", segments);
  const Vector<float> values("values", segments);
  const Kokkos::View<int> count("count");
  contest.time(
      "by hand", [&] { least_by_hand(offsets, items, expected); }, [] { return true; });
  contest.time(
      "winnow", [&] { winnow::argmin_per_segment(Exec(), offsets, items, values, indices, count); },
      [&] { return agree(indices, expected, segments); });
}

}  // namespace

void add_nearest_rows() {
  constexpr int fewer = on_gpu ? 1 : 50;
  add_row("knn-20000", [](Contest& c) { knn_row(c, 200'000 / fewer, 20'000); });
  add_row("knn-1000", [](Contest& c) { knn_row(c, 1'000'000 / fewer, 1000); });
  add_row("knn-few-queries", [](Contest& c) { knn_row(c, 10'000 / fewer, 50'000); });
  for (const int side : {32, 128, on_gpu ? 640 : 320}) {
    for (const int axis : {0, 1, 2}) {
      const std::string shape = std::to_string(side) + "-axis-" + std::to_string(axis);
      add_row("along-1-of-" + shape, [=](Contest& c) { along_row<1>(c, side, axis); });
      add_row("along-4-of-" + shape, [=](Contest& c) { along_row<4>(c, side, axis); });
    }
  }
  add_row("argmin-segments-1e5", [](Contest& c) { segment_row(c, 100'000, 10); });
  add_row("argmin-segments-1e7", [](Contest& c) { segment_row(c, 10'000'000, 10); });
  add_row("argmin-segments-1e7-long", [](Contest& c) { segment_row(c, 10'000'000, 1000); });
}

}  // namespace perf
