// Scratch is shared safely between calls, host threads, instances and graphs.
#include "graph.hpp"
#include "job.hpp"

#include <optional>
#include <thread>

namespace test {

SPACE_TEST("10^4 calls of mixed sizes, some after an error") {
  const TestType exec;
  const std::vector<Job<TestType>> jobs{{40'000, 10}, {7, 3}, {3000, 1100}, {0, 1}};
  const auto strays = to_view<TestType>(std::vector<int>(20'000, 9));
  const auto picks = random_items<int>(500, 0, 3);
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

SPACE_TEST("output forms overwrite what their outputs held, also for empty input") {
  for (const Index n : {0, 1, 5000}) {
    CAPTURE(n);
    const Job<TestType> job(n, 3);
    job.preset_outputs(77);
    job.enqueue(TestType());
    CHECK(job.is_right());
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
    const Graph graph(exec.cuda_stream(), [&] { job.enqueue(exec); });
    Job<Device>(5'000'000, 50'000).enqueue(exec);
    for (const int salt : {5, 6}) {
      job.set_salt(salt);
      graph.replay();
      exec.fence();
      CHECK(job.is_right());
    }
  }
}

TEST_CASE("a graph shares no scratch with an instance that came after its own had ended") {
  const Vector<int, Device> zeros("zeros", 50'000'000);
  const Scalar<int, Device> replayed("replayed");
  const Scalar<int, Device> called("called");
  cudaStream_t streams[2];
  for (auto& stream : streams) REQUIRE(cudaStreamCreate(&stream) == cudaSuccess);
  std::optional<Device> exec(streams[0]);
  const auto count_all = [&] { winnow::count_if(*exec, zeros, winnow::less_than(5), replayed); };
  count_all();
  const Graph graph(streams[0], count_all);
  exec.emplace(streams[1]);
  for (int round = 0; round < 50; ++round) {
    graph.replay();
    winnow::count_if(*exec, zeros, winnow::less_than(0), called);
    REQUIRE(value_of(replayed) == std::ssize(zeros));
    REQUIRE(value_of(called) == 0);
  }
  exec.reset();
  for (auto& stream : streams) cudaStreamDestroy(stream);
}

TEST_CASE("the scratch of ended streams does not pile up") {
  const Vector<int, Device> zeros("zeros", 1000);
  const auto bytes_after = [&](int streams) {
    for (int done = 0; done < streams; ++done)
      winnow::count_if(Kokkos::Experimental::partition_space(Device(), std::vector{1})[0], zeros,
                       winnow::less_than(5));
    return winnow::scratch_bytes();
  };
  winnow::release_scratch();
  const std::size_t of_one = bytes_after(1);
  CHECK(bytes_after(50) <= 5 * of_one);
}

TEST_CASE("a graph and other calls take turns at the same large scratch") {
  const Device exec = Kokkos::Experimental::partition_space(Device(), std::vector{1})[0];
  const auto ones = to_view<Device>(std::vector<int>(3'000'000, 1));
  const Vector<double, Device> totals("totals", 10'000);
  const Vector<Index, Device> offsets("offsets", 10'001);
  const Vector<Index, Device> indices("indices", ones.size());
  const auto rejected = scalar<Device>(0);
  // The sum wants its scratch zero, and the buckets leave it dirty.
  const auto sum = [&] { winnow::scatter_add(exec, ones, ones, totals, rejected, winnow::exact); };
  const auto bucket = [&] { winnow::bucket_by(exec, ones, offsets, indices, rejected); };
  bucket();
  sum();
  const Graph summing(exec.cuda_stream(), sum);
  const Graph bucketing(exec.cuda_stream(), bucket);
  bucket();
  summing.replay();
  sum();
  bucketing.replay();
  sum();
  std::vector<double> expected(totals.size());
  expected[1] = 4.0 * static_cast<double>(ones.size());
  CHECK(identical(to_vector(totals), expected));
}

TEST_CASE("one graph sorts keys into short buckets and into crowded ones") {
  constexpr int buckets = 20'000;
  const Device exec = Kokkos::Experimental::partition_space(Device(), std::vector{1})[0];
  const Vector<int, Device> keys("keys", 100'000);
  const Vector<Index, Device> offsets("offsets", buckets + 1);
  const Vector<Index, Device> indices("indices", keys.size());
  const auto rejected = scalar<Device>(0);
  const auto bucket = [&] { winnow::bucket_by(exec, keys, offsets, indices, rejected); };
  bucket();
  const Graph bucketing(exec.cuda_stream(), bucket);
  for (const int used : {buckets, 30, buckets}) {
    const auto drawn = random_items<int>(std::ssize(keys), 0, used - 1);
    upload(keys, [&](Index i, Index /*j*/) { return drawn[i]; });
    Kokkos::fence();
    bucketing.replay();
    CHECK(identical(to_vector(indices), serial_best(drawn, std::ssize(drawn))));
  }
}
#endif

#if defined(KOKKOS_ENABLE_HIP)
TEST_CASE("a HIP stream keeps its scratch while it is captured, and shares none with another") {
  using winnow::detail::stream_of;
  const auto instances = Kokkos::Experimental::partition_space(Device(), std::vector{1, 1});
  const Device& exec = instances[0];
  const auto before = stream_of(exec);
  CHECK_FALSE(before.is_capturing);
  CHECK(before.id != stream_of(instances[1]).id);

  hipGraph_t graph = nullptr;
  REQUIRE(hipStreamBeginCapture(exec.hip_stream(), hipStreamCaptureModeGlobal) == hipSuccess);
  const auto during = stream_of(exec);
  REQUIRE(hipStreamEndCapture(exec.hip_stream(), &graph) == hipSuccess);
  REQUIRE(hipGraphDestroy(graph) == hipSuccess);
  CHECK(during.is_capturing);
  CHECK(during.id == before.id);
}
#endif

}  // namespace test
