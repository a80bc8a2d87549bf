// The rows of selection per row and per segment.
#include "cub_peers.hpp"
#include "data.hpp"

#include <winnow/select.hpp>

#include <algorithm>
#include <vector>

namespace perf {

template <class T, class Layout = Kokkos::LayoutRight>
using Matrix = Kokkos::View<T**, Layout>;

/// Whether each row's results are in the order of (value, column), and no other item precedes the
/// last.
template <class T, class Values, class Indices>
bool are_smallest_in_rows(const Matrix<T>& items, const Values& values, const Indices& indices) {
  const auto k = static_cast<Index>(values.extent(1));
  const auto columns = static_cast<Index>(items.extent(1));
  Index balance = 0;
  Kokkos::parallel_reduce(
      Range(0, static_cast<Index>(items.size())),
      KOKKOS_LAMBDA(Index i, Index & sum) {
        const Index r = i / columns;
        const Index c = i % columns;
        const T last = values(r, k - 1);
        if (items(r, c) < last || (items(r, c) == last && c <= indices(r, k - 1))) ++sum;
        if (c >= k) return;
        const bool in_order =
            c == 0 || values(r, c - 1) < values(r, c) ||
            (values(r, c - 1) == values(r, c) && indices(r, c - 1) < indices(r, c));
        if (!in_order || items(r, indices(r, c)) != values(r, c)) sum += k + 1;
      },
      balance);
  return balance == k * static_cast<Index>(items.extent(0));
}

/// Whether no unsorted result is worse than the last sorted one of its row.
template <class T>
bool none_worse(const Matrix<T>& unsorted, const Matrix<T>& sorted) {
  const auto k = static_cast<Index>(sorted.extent(1));
  Index worse = 0;
  Kokkos::parallel_reduce(
      Range(0, static_cast<Index>(sorted.size())),
      KOKKOS_LAMBDA(Index i, Index & sum) {
        sum += unsorted(i / k, i % k) > sorted(i / k, k - 1) ? 1 : 0;
      },
      worse);
  return worse == 0;
}

template <class T>
struct LoadAt {
  const T* data;
  Index columns;
  KOKKOS_FUNCTION T operator()(Index row, Index column) const {
    return data[row * columns + column];
  }
};

template <class T>
void per_row(Contest& contest, Index rows, Index columns, Index k,
             Pattern pattern = Pattern::random) {
  const auto flat = make_values<T>(rows * columns, pattern);
  const Matrix<T> items(flat.data(), rows, columns);
  const Matrix<T> values("values", rows, k);
  const Matrix<int> indices("indices", rows, k);
  const auto check = [&] { return are_smallest_in_rows(items, values, indices); };
  contest.reset_with([&] { Kokkos::deep_copy(indices, 0); });
  contest.time(
      "winnow", [&] { winnow::smallest_k_per_row(Exec(), items, values, indices); }, check);
  if constexpr (std::is_same_v<T, float>) {
    const auto loaded = winnow::computed(rows, columns, LoadAt<T>{flat.data(), columns});
    contest.time(
        "winnow computed", [&] { winnow::smallest_k_per_row(Exec(), loaded, values, indices); },
        check);
    const Matrix<T, Kokkos::LayoutLeft> left("left", rows, columns);
    const Matrix<T, Kokkos::LayoutLeft> left_values("left_values", rows, k);
    const Matrix<int, Kokkos::LayoutLeft> left_indices("left_indices", rows, k);
    Kokkos::deep_copy(left, items);
    contest.time(
        "winnow left", [&] { winnow::smallest_k_per_row(Exec(), left, left_values, left_indices); },
        [&] { return are_smallest_in_rows(items, left_values, left_indices); });
    winnow::RowSelection<T, Exec::memory_space> best;
    contest.time(
        "winnow returning", [&] { best = winnow::smallest_k_per_row(Exec(), items, k); },
        [&] { return are_smallest_in_rows(items, best.values, best.indices); });
  }
  constexpr Index item_bytes = sizeof(T);
  contest.time_floor(rows * columns * item_bytes, rows * k * (item_bytes + 4));

  const Matrix<T> peer_values("peer_values", rows, k);
  contest.reset_with([&] { Kokkos::deep_copy(peer_values, 9); });
  const auto check_peer = [&] { return none_worse(peer_values, values); };
  if constexpr (cub_peer::available) {
    const auto run = cub_peer::smallest_k_per_row(flat.data(), rows, columns, k, peer_values.data(),
                                                  indices.data());
    if (run) contest.time("cub", run, check_peer);
  }
  if constexpr (!on_gpu) {
    const auto sort_row = [&](Index r) {
      std::partial_sort_copy(&items(r, 0), &items(r, 0) + columns, &peer_values(r, 0),
                             &peer_values(r, 0) + k);
    };
    using Rows = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>;
    contest.time(
        "partial_sort", [&] { Kokkos::parallel_for(Rows(0, rows), sort_row); }, check_peer);
  }
}

/// The lengths are `shortest` times a power law with this exponent; zero makes them equal.
void per_segment(Contest& contest, Index n, double shortest, double exponent, Index k) {
  std::vector<int> firsts{0};
  while (firsts.back() < n) {
    const double length = shortest * std::pow(1 - uniform(std::ssize(firsts)), -exponent);
    firsts.push_back(static_cast<int>(std::min(firsts.back() + length, static_cast<double>(n))));
  }
  const Index segments = std::ssize(firsts) - 1;
  const Vector<int> offsets("offsets", firsts.size());
  Kokkos::deep_copy(offsets, Kokkos::View<int*, Kokkos::HostSpace>(firsts.data(), firsts.size()));
  const auto items = make_values<float>(n);
  const Vector<int> new_offsets("new_offsets", firsts.size());
  const Vector<float> values("values", std::min(n, segments * k));
  const Vector<int> indices("indices", values.size());
  const Kokkos::View<Index> count("count");

  const Vector<float> sorted("sorted", n);
  Contest::Run sort;
  if constexpr (cub_peer::available) {
    sort = cub_peer::sort_segments(items.data(), n, offsets.data(), segments, sorted.data());
  } else if constexpr (!on_gpu) {
    sort = [&] {
      Kokkos::parallel_for(
          Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, segments), [&](Index s) {
            const Index kept = std::min<Index>(k, firsts[s + 1] - firsts[s]);
            std::partial_sort_copy(items.data() + firsts[s], items.data() + firsts[s + 1],
                                   sorted.data() + firsts[s], sorted.data() + firsts[s] + kept);
          });
    };
  }
  const auto count_differences = KOKKOS_LAMBDA(Index s, Index & sum) {
    for (int at = new_offsets(s); at < new_offsets(s + 1); ++at) {
      if (values(at) != sorted(offsets(s) + at - new_offsets(s)) ||
          values(at) != items(indices(at)))
        ++sum;
    }
  };
  const auto check = [&] {
    Index differences = 0;
    Kokkos::parallel_reduce(Range(0, segments), count_differences, differences);
    return differences == 0 && value_of(count) > 0;
  };
  sort();
  contest.time(
      "winnow",
      [&] {
        winnow::smallest_k_per_segment(Exec(), offsets, items, k, new_offsets, values, indices,
                                       count);
      },
      check);
  contest.time_floor(4 * (n + segments), 8 * value_of(count) + 4 * segments);
  contest.time(on_gpu ? "cub sort" : "partial_sort", sort, check);
}

void add_list_rows() {
  const auto add = [](const std::string& id, Index columns, Index k,
                      Pattern pattern = Pattern::random) {
    add_row(id, [=](Contest& c) { per_row<float>(c, large / columns, columns, k, pattern); });
  };
  add("rows-128", 128, 12);
  add("rows-4096", 4096, 32);
  add("rows-65536", 65536, 10);
  add("rows-65536-1024", 65536, 1024);

  add_row("other-rows-small", [](Contest& c) { per_row<float>(c, 100, 1000, 5); });
  add_row("other-per-segment-7", [](Contest& c) { per_segment(c, large / 4, 7, 0, 3); });
  add_row("other-per-segment-300", [](Contest& c) { per_segment(c, large / 4, 300, 0, 20); });
  add_row("other-per-segment-power", [](Contest& c) { per_segment(c, large / 4, 4, 0.9, 8); });
  add_row("other-per-segment-long", [](Contest& c) { per_segment(c, large / 4, 1e6, 1, 2000); });
  add_row("other-per-segment-large-k",
          [](Contest& c) { per_segment(c, large / 4, 3e4, 0.3, 8000); });
  add_row("other-per-segment-small", [](Contest& c) { per_segment(c, 100'000, 10, 0.5, 4); });

  // Both sides of each switch between strategies.
  const Index shapes[][2] = {{8, 2},
                             {32, 4},
                             {32, 16},
                             {32, 17},
                             {384, 8},
                             {385, 8},
                             {256, 128},
                             {512, 16},
                             {4096, 8},
                             {16384, 16},
                             {256, 129},
                             {1024, 512},
                             {1024, 513},
                             {4096, 128},
                             {4096, 129},
                             {4096, 1024},
                             {4096, 1025},
                             {65536, 128},
                             {65536, 129},
                             {65536, 512},
                             {65536, 513},
                             {65536, 1025},
                             {65536, 3000},
                             {65536, 40'000},
                             {1'400'000, 12'000},
                             {1'500'000, 12'000},
                             {1'400'000, 100'000},
                             {1'500'000, 100'000},
                             {300'000, 1000},
                             {1'000'003, 1000},
                             {65536, 11'000},
                             {65536, 12'000},
                             {120'000, 50},
                             {130'000, 50},
                             {1'000'003, 5000},
                             {1 << 24, 10},
                             {1 << 24, 1000},
                             {1 << 24, 11'199},
                             {1 << 24, 11'200}};
  for (const auto& [columns, k] : shapes) {
    add("sweep-rows-" + std::to_string(columns) + "-" + std::to_string(k), columns, k);
  }
  const Index tuned[][2] = {{128, 12}, {4096, 32}, {65536, 1024}, {60'000, 30'000}};
  for (const auto& shape : tuned) {
    const std::string id = "sweep-rows-" + std::to_string(shape[0]);
    add(id + "-descending", shape[0], shape[1], Pattern::descending);
    add(id + "-ties", shape[0], shape[1], Pattern::few_values);
    add(id + "-equal", shape[0], shape[1], Pattern::in_runs);
    add_row(id + "-double", [columns = shape[0], k = shape[1]](Contest& c) {
      per_row<double>(c, large / columns / 2, columns, k);
    });
  }
}

}  // namespace perf
