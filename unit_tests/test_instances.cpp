// Scratch is shared safely between calls, host threads, instances and graphs.
#include "lists_support.hpp"

#include <winnow/winnow.hpp>

#include <numeric>
#include <thread>

namespace test {

/// The enqueue-only calls, with the results that they must give.
template <class Exec>
class Job {
 public:
  Job(Index n, Index k)
      : items_("items", n), hits_("hits", n), values_("values", k), best_("best", k) {}

  /// Enqueues the filling of the input and the calls, with no fence between them.
  void enqueue(const Exec& exec) const {
    const auto items = items_;
    const auto salt = salt_;
    const auto totals = totals_;
    const auto weighed = weighed_;
    Kokkos::parallel_for(
        Range<Exec>(exec, 0, std::max<Index>(size(), bins)), KOKKOS_LAMBDA(Index i) {
          if (i < static_cast<Index>(items.size())) items(i) = item_at(i, salt());
          if (i < bins) totals(i) = 0;
          if (i == 0) weighed(0) = 0;
        });
    winnow::find_indices(exec, items_, winnow::less_than(5), found_, count_);
    winnow::smallest_k(exec, items_, values_, best_);
    winnow::scatter_add(exec, items_, items_, totals_, rejected_);
    winnow::exact_sum(exec, items_, sum_);
    winnow::histogram(exec, items_, axis_, items_, weighed_, outliers_, winnow::exact);
    winnow::bucket_by(exec, items_, offsets_, bucketed_, rejected_);
    winnow::kth_smallest(exec, totals_, 0, least_total_);
    winnow::smallest_k_per_segment(exec, offsets_, items_, 2, kept_offsets_, segment_values_,
                                   segment_best_, count_);
    winnow::smallest_k_per_row(exec, Row<const int>(items_.data(), 1, size()), row_values_,
                               row_best_);
    winnow::filter_segments(exec, offsets_, items_, winnow::less_than(5), kept_offsets_, hits_,
                            count_);
    winnow::backfill_plan(exec, items_, winnow::less_than(5), from_, to_, moves_);
    winnow::copy_if(exec, items_, winnow::less_than(5), copied_, count_);
  }

  void set_salt(int salt) const { Kokkos::deep_copy(salt_, salt); }

  bool is_right() const {
    std::vector<int> items(size());
    std::vector<int> totals(bins);
    const int salt = value_of(salt_);
    for (Index i = 0; i < size(); ++i) {
      items[i] = item_at(i, salt);
      totals[items[i]] += items[i];
    }
    Indices hits = to_vector(hits_);
    hits.resize(value_of(count_));
    Indices best = serial_best(items, static_cast<Index>(best_.size()));
    best.resize(best_.size(), winnow::no_index);
    Indices found = to_vector(found_);
    found.resize(hits.size());
    auto copied = to_vector(copied_);
    copied.resize(hits.size());
    Indices segment_best = serial_winners(items, to_vector(offsets_), [](Index) { return 2; });
    Indices from_segments = to_vector(segment_best_);
    from_segments.resize(segment_best.size());
    if (from_segments != segment_best || to_vector(row_best_) != best) return false;
    if (value_of(least_total_) != *std::min_element(totals.begin(), totals.end())) return false;
    const double sum = std::accumulate(totals.begin(), totals.end(), 0.0);
    if (value_of(sum_) != sum || to_vector(weighed_)[0] != sum) return false;
    const Index new_end = size() - std::ssize(hits);
    const Index holes = std::lower_bound(hits.begin(), hits.end(), new_end) - hits.begin();
    return found == hits && copied == gather(items, hits) && value_of(moves_) == holes &&
           to_vector(bucketed_) == serial_best(items, size()) &&
           to_vector(kept_offsets_).back() == std::ssize(hits) &&
           hits == serial_find(items, [](int item) { return item < 5; }) &&
           to_vector(best_) == best && to_vector(totals_) == totals && value_of(rejected_) == 0;
  }

 private:
  static constexpr Index bins = 97;

  template <class T>
  using Row = Kokkos::View<T**, typename Exec::memory_space>;

  KOKKOS_FUNCTION static int item_at(Index i, int salt) {
    return static_cast<int>((i * i + salt) % bins);
  }
  Index size() const { return static_cast<Index>(items_.size()); }

  Vector<int, Exec> items_;
  Vector<Index, Exec> hits_;
  Vector<int, Exec> values_;
  Vector<Index, Exec> best_;
  Vector<Index, Exec> found_{"found", items_.size()};
  Vector<int, Exec> copied_{"copied", items_.size()};
  Vector<Index, Exec> bucketed_{"bucketed", items_.size()};
  Vector<Index, Exec> from_{"from", 9};
  Vector<Index, Exec> to_{"to", 9};
  Vector<Index, Exec> offsets_{"offsets", bins + 1};
  Vector<Index, Exec> kept_offsets_{"kept_offsets", bins + 1};
  Vector<int, Exec> segment_values_{"segment_values", 2 * bins};
  Vector<Index, Exec> segment_best_{"segment_best", 2 * bins};
  Row<int> row_values_{"row_values", 1, best_.size()};
  Row<Index> row_best_{"row_best", 1, best_.size()};
  Scalar<int, Exec> least_total_{"least_total"};
  winnow::LogBins axis_ = winnow::log_bins(1, 1, bins);
  Vector<double, Exec> weighed_{"weighed", 1};
  Vector<double, Exec> outliers_{"outliers", 3};
  Scalar<double, Exec> sum_{"sum"};
  Scalar<int, Exec> moves_{"moves"};
  Vector<int, Exec> totals_{"totals", bins};
  Scalar<int, Exec> salt_{"salt"};
  Scalar<int, Exec> count_{"count"};
  Scalar<int, Exec> rejected_{"rejected"};
};

template <class Exec>
std::vector<Job<Exec>> mixed_jobs() {
  return {{100'000, 10}, {300'000, 500}, {30'000, 2000}, {0, 1}};
}

SPACE_TEST("10^4 calls of mixed sizes, some after an error") {
  const TestType exec;
  const std::vector<Job<TestType>> jobs{{40'000, 10}, {7, 3}, {3000, 1100}, {0, 1}};
  const auto strays = to_view<TestType>(std::vector<int>(20'000, 9));
  const auto picks = random_items<int>(1500, 0, 3);
  for (std::size_t round = 0; round < picks.size(); ++round) {
    const bool checked = round % 100 == 0;
    if (checked) {
      CHECK_THROWS_AS(winnow::scatter_add(exec, strays, strays, Vector<int, TestType>("few", 2)),
                      std::out_of_range);
      jobs[picks[round]].set_salt(static_cast<int>(round));
    }
    jobs[picks[round]].enqueue(exec);
    if (checked) CHECK(jobs[picks[round]].is_right());
  }
}

SPACE_TEST("scratch is reused, and can be released") {
  const Job<TestType> job(200'000, 10);
  winnow::release_scratch();
  CHECK(winnow::scratch_bytes() == 0);
  job.enqueue(TestType());
  const std::size_t bytes = winnow::scratch_bytes();
  job.enqueue(TestType());
  CHECK(bytes > 0);
  CHECK(winnow::scratch_bytes() == bytes);
  CHECK(job.is_right());
}

#if KOKKOS_VERSION >= 40000  // Kokkos 3 refuses kernels from other host threads
template <class Exec>
void check_threads(const std::vector<Exec>& instances) {
  const auto jobs = mixed_jobs<Exec>();
  jobs[0].enqueue(Exec());
  Kokkos::fence();
  std::vector<std::thread> threads;
  for (std::size_t t = 0; t < jobs.size(); ++t) {
    threads.emplace_back([&, t] {
      for (int round = 0; round < 20; ++round) jobs[t].enqueue(instances[t]);
    });
  }
  for (auto& thread : threads) thread.join();
  Kokkos::fence();
  for (const auto& job : jobs) CHECK(job.is_right());
}

SPACE_TEST("four host threads, on one instance and on four") {
  check_threads(std::vector<TestType>(4));
  if (TestType().concurrency() >= 4) {
    check_threads(Kokkos::Experimental::partition_space(TestType(), std::vector{1, 1, 1, 1}));
  }
}
#endif

// Kokkos 3 throws for a nested TeamPolicy, which the pure-Kokkos primitives use.
#if defined(KOKKOS_ENABLE_OPENMP) && (KOKKOS_VERSION >= 40000 || !defined(WINNOW_PORTABLE_ONLY))
TEST_CASE("calls from inside an OpenMP parallel region") {
  const auto jobs = mixed_jobs<Kokkos::OpenMP>();
#if KOKKOS_VERSION >= 50000  // Kokkos 5 itself aborts, with a message, unless OpenMP may nest
  omp_set_max_active_levels(2);
#endif
#pragma omp parallel for num_threads(2)
  for (int t = 0; t < 4; ++t) jobs[t].enqueue(Kokkos::OpenMP());
  for (const auto& job : jobs) CHECK(job.is_right());
}
#endif

#if defined(KOKKOS_ENABLE_CUDA)
TEST_CASE("warmed-up calls replay in a CUDA graph, even after scratch has grown") {
  const Device exec = Kokkos::Experimental::partition_space(Device(), std::vector{1})[0];
  for (const auto& job : mixed_jobs<Device>()) {
    job.enqueue(exec);
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t replay = nullptr;
    REQUIRE(cudaStreamBeginCapture(exec.cuda_stream(), cudaStreamCaptureModeGlobal) == cudaSuccess);
    job.enqueue(exec);
    REQUIRE(cudaStreamEndCapture(exec.cuda_stream(), &graph) == cudaSuccess);
    REQUIRE(cudaGraphInstantiate(&replay, graph, 0) == cudaSuccess);
    Job<Device>(5'000'000, 50'000).enqueue(exec);
    for (const int salt : {5, 6}) {
      job.set_salt(salt);
      REQUIRE(cudaGraphLaunch(replay, exec.cuda_stream()) == cudaSuccess);
      exec.fence();
      CHECK(job.is_right());
    }
    cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
  }
}
#endif

}  // namespace test
