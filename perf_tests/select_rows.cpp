// The rows of argmin and smallest_k.
#include "cub_peers.hpp"
#include "data.hpp"

#include <winnow/select.hpp>

#include <Kokkos_Sort.hpp>

#include <algorithm>
#include <vector>

namespace perf {

/// Whether the k results are in the order of (value, index), and no other item precedes the last.
template <class T, class Values, class Indices>
bool are_smallest(const Vector<T>& items, const Values& values, const Indices& indices) {
  const auto k = static_cast<Index>(values.size());
  Index balance = 0;
  Kokkos::parallel_reduce(
      Range(0, static_cast<Index>(items.size())),
      KOKKOS_LAMBDA(Index i, Index & sum) {
        if (items(i) < values(k - 1) || (items(i) == values(k - 1) && i <= indices(k - 1))) ++sum;
        if (i >= k) return;
        const bool in_order = i == 0 || values(i - 1) < values(i) ||
                              (values(i - 1) == values(i) && indices(i - 1) < indices(i));
        if (!in_order || items(indices(i)) != values(i)) sum += k + 1;
      },
      balance);
  return balance == k;
}

template <class T>
bool same_after_sorting(const Vector<T>& unsorted, const Vector<T>& sorted) {
  const auto left = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), unsorted);
  const auto right = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), sorted);
  std::sort(left.data(), left.data() + left.size());
  return std::equal(left.data(), left.data() + left.size(), right.data());
}

/// What a host user writes: a partial sort per thread, then one of those results. Gives no indices.
template <class T>
void partial_sorts(const Vector<T>& items, const Vector<T>& out) {
  const Index threads = Exec().concurrency();
  const auto n = static_cast<Index>(items.size());
  const auto k = static_cast<Index>(out.size());
  std::vector<T> best(threads * k, std::numeric_limits<T>::max());
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, threads), [&](Index t) {
        std::partial_sort_copy(items.data() + n * t / threads, items.data() + n * (t + 1) / threads,
                               best.begin() + t * k, best.begin() + (t + 1) * k);
      });
  std::partial_sort_copy(best.begin(), best.end(), out.data(), out.data() + k);
}

template <class T>
void topk_row(Contest& contest, Index n, Index k, Pattern pattern = Pattern::random) {
  const auto items = make_values<T>(n, pattern);
  const Vector<T> values("values", k);
  const Vector<int> indices("indices", k);
  const auto check = [&] { return are_smallest(items, values, indices); };
  contest.reset_with([&] { Kokkos::deep_copy(indices, 0); });
  contest.time(
      "winnow", [&] { winnow::smallest_k(Exec(), items, values, indices); }, check);
  if constexpr (std::is_same_v<T, float>) {
    const auto loaded = winnow::computed(n, Load<T>{items.data()});
    contest.time(
        "winnow computed", [&] { winnow::smallest_k(Exec(), loaded, values, indices); }, check);
    winnow::Selection<T, Exec::memory_space> best;
    contest.time(
        "winnow returning", [&] { best = winnow::smallest_k(Exec(), items, k); },
        [&] { return are_smallest(items, best.values, best.indices); });
  }
  contest.time_floor(n * static_cast<Index>(sizeof(T)),
                     k * static_cast<Index>(sizeof(T) + sizeof(int)));

  contest.reset_with([] {});
  const Vector<T> peer_values("peer_values", k);
  const auto check_peer = [&] { return same_after_sorting(peer_values, values); };
  if constexpr (cub_peer::available_for<T>) {
    const auto run = cub_peer::smallest_k(items.data(), n, k, peer_values.data(), indices.data());
    if (run) contest.time("cub", run, check_peer);
  }
  if constexpr (!on_gpu) {
    contest.time(
        "partial_sort", [&] { partial_sorts(items, peer_values); }, check_peer);
  } else if constexpr (std::is_same_v<T, float>) {
    const Vector<T> sorted("sorted", n);
    contest.time(
        "sort",
        [&] {
          Kokkos::deep_copy(Exec(), sorted, items);
          Kokkos::sort(sorted);
        },
        [&] { return agree(sorted, values, k); });
  }
}

void median_row(Contest& contest, Index n, Pattern pattern = Pattern::random) {
  const auto items = make_values<float>(n, pattern);
  const Kokkos::View<float> median("median");
  const Vector<float> sorted("sorted", n);
  const auto sort = [&] {
    Kokkos::deep_copy(Exec(), sorted, items);
    Kokkos::sort(sorted);
  };
  const auto check = [&] {
    float middle = 0;
    Kokkos::deep_copy(middle, Kokkos::subview(sorted, n / 2));
    return value_of(median) == middle;
  };
  if (on_gpu) {
    sort();
  } else {
    Kokkos::deep_copy(sorted, items);
    std::nth_element(sorted.data(), sorted.data() + n / 2, sorted.data() + n);
  }
  contest.time(
      "winnow", [&] { winnow::kth_smallest(Exec(), items, n / 2, median); }, check);
  contest.time_floor(n * 4, 0);
  if (on_gpu) contest.time("sort", sort, check);
}

void argmin_row(Contest& contest, Index n, Pattern pattern = Pattern::random) {
  const auto items = make_values<float>(n, pattern);
  const Vector<float> value("value", 1);
  const Vector<int> index("index", 1);
  const auto check = [&] { return are_smallest(items, value, index); };
  const auto value_slot = Kokkos::subview(value, 0);
  const auto index_slot = Kokkos::subview(index, 0);
  contest.time(
      "winnow", [&] { winnow::argmin(Exec(), items, value_slot, index_slot); }, check);
  contest.time_floor(n * 4, 0);

#if KOKKOS_VERSION >= 30700
  using Reducer = Kokkos::MinFirstLoc<float, Index>;
#else
  using Reducer = Kokkos::MinLoc<float, Index>;
#endif
  Reducer::value_type least;
  const auto keep_least = KOKKOS_LAMBDA(Index i, Reducer::value_type & best) {
    if (items(i) < best.val) {
      best.val = items(i);
      best.loc = i;
    }
  };
  contest.time(
      "MinLoc", [&] { Kokkos::parallel_reduce(Range(0, n), keep_least, Reducer(least)); },
      [&] { return agree(Kokkos::subview(items, std::pair(least.loc, least.loc + 1)), value, 1); });
  if constexpr (cub_peer::available) {
    contest.reset_with([&] { Kokkos::deep_copy(index, 0); });
    contest.time("cub", cub_peer::argmin(items.data(), n, value.data(), index.data()), check);
  }
}

void add_select_rows() {
  add_row("argmin", [](Contest& c) { argmin_row(c, large); });
  add_row("topk-10", [](Contest& c) { topk_row<float>(c, large, 10); });
  add_row("topk-1024", [](Contest& c) { topk_row<float>(c, large, 1024); });
  add_row("topk-1m", [](Contest& c) { topk_row<float>(c, large, 1 << 20); });
  add_row("topk-double", [](Contest& c) { topk_row<double>(c, large, 10); });
  add_row("topk-clustered", [](Contest& c) { topk_row<float>(c, large, 10, Pattern::clustered); });
  add_row("topk-descending",
          [](Contest& c) { topk_row<float>(c, large, 10, Pattern::descending); });
  add_row("topk-ties", [](Contest& c) { topk_row<float>(c, large, 10, Pattern::few_values); });
  add_row("topk-1e4", [](Contest& c) { topk_row<float>(c, 10'000, 10); });
  add_row("topk-1e6", [](Contest& c) { topk_row<float>(c, 1'000'000, 10); });
  add_row("median", [](Contest& c) { median_row(c, large); });

  add_row("other-median-ties", [](Contest& c) { median_row(c, large, Pattern::few_values); });
  add_row("other-median-1e6", [](Contest& c) { median_row(c, 1'000'003); });
  add_row("other-topk-5000-descending",
          [](Contest& c) { topk_row<float>(c, large, 5000, Pattern::descending); });
  add_row("other-argmin-1e5", [](Contest& c) { argmin_row(c, 100'003); });
  add_row("other-topk-1e7", [](Contest& c) { topk_row<float>(c, 10'000'019, 37); });
  add_row("other-topk-half", [](Contest& c) { topk_row<Half>(c, large, 100); });

  // Both sides of each switch between strategies.
  for (const Index n :
       {Index{10'007}, Index{100'003}, Index{1'000'003}, Index{10'000'019}, large}) {
    for (const Index k : {48, 49, 192, 193, 1024, 1025, 8000}) {
      add_row("sweep-topk-" + std::to_string(k) + "-of-" + std::to_string(n),
              [=](Contest& c) { topk_row<float>(c, n, k); });
    }
  }
  for (const Index k : {48, 1024}) {
    const std::string id = "sweep-topk-" + std::to_string(k);
    add_row(id + "-descending",
            [=](Contest& c) { topk_row<float>(c, large, k, Pattern::descending); });
    add_row(id + "-ties", [=](Contest& c) { topk_row<float>(c, large, k, Pattern::few_values); });
    add_row(id + "-clustered",
            [=](Contest& c) { topk_row<float>(c, large, k, Pattern::clustered); });
    add_row(id + "-double", [=](Contest& c) { topk_row<double>(c, large / 2, k); });
  }
}

}  // namespace perf
