// Costly functions are stored first, and cheap ones are not.
#include "graph.hpp"
#include "support.hpp"
#include "tuning_support.hpp"

#include <winnow/winnow.hpp>

namespace test {

/// Takes `rounds` steps that no compiler can skip, and counts its evaluations.
struct Laborious {
  int rounds;
  Index* evaluations;

  KOKKOS_FUNCTION static int value_at(Index i) { return static_cast<int>(i * 7919 % 1009); }

  KOKKOS_FUNCTION int operator()(Index i) const {
    if (evaluations != nullptr) Kokkos::atomic_add(evaluations, Index{1});
    auto state = static_cast<std::uint64_t>(i) + 1;
    for (int round = 0; round < rounds; ++round) state ^= state << 13U ^ state >> 7U;
    return value_at(i) + (state == 0 ? 1 : 0);
  }
};

struct LaboriousTest {
  KOKKOS_FUNCTION bool operator()(int item) const { return item % 3 == 0; }
};

struct InColumns {
  KOKKOS_FUNCTION int operator()(Index row, Index column) const {
    return Laborious::value_at(row * 100 + column);
  }
};

struct EveryTenth {
  KOKKOS_FUNCTION int operator()(Index i) const { return static_cast<int>(i % 10); }
};

struct LaboriousEmit {
  Laborious work;
  int* out;

  KOKKOS_FUNCTION void operator()(Index slot, Index index) const { out[slot] += work(index); }
};

template <class Exec>
winnow::detail::Tuning all_slow() {
  auto tuning = default_tuning<Exec>();
  tuning.costs.least_cycles = tuning.costs.least_cycles_of_many = 0;
  tuning.costs.least_nanoseconds = 0;
  return tuning;
}

SPACE_TEST("stored values and outcomes give the results of plain ones, from one evaluation each") {
  const TestType exec;
  winnow::release_scratch();
  const winnow::detail::ScopedTuning forced(all_slow<TestType>());
  constexpr Index n = 30'000;
  std::vector<int> items(n);
  for (Index i = 0; i < n; ++i) items[i] = Laborious::value_at(i);
  const Indices hits = serial_find(items, LaboriousTest{});
  const auto evaluations = scalar<TestType>(Index{0});
  const auto source = winnow::computed(n, Laborious{0, evaluations.data()});

  CHECK(identical(to_vector(winnow::smallest_k(exec, source, 2000).indices),
                  serial_best(items, 2000)));
  CHECK(winnow::kth_smallest(exec, source, n / 2) == items[serial_best(items, n)[n / 2]]);
  CHECK(identical(to_vector(winnow::find_indices(exec, source, LaboriousTest{})), hits));
  const Vector<int, TestType> values("values", hits.size());
  winnow::copy_if(exec, source, LaboriousTest{}, values, scalar<TestType>(0));
  CHECK(identical(to_vector(values), gather(items, hits)));
  CHECK(value_of(evaluations) == 4 * n);

  Indices sums(10);
  Indices counts(1009);
  for (Index i = 0; i < n; ++i) {
    sums[i % 10] += items[i];
    ++counts[items[i]];
  }
  const Vector<Index, TestType> totals("totals", 10);
  winnow::scatter_add(exec, winnow::computed(n, EveryTenth{}), source, totals);
  CHECK(identical(to_vector(totals), sums));
  CHECK(identical(to_vector(winnow::bincount(exec, source, 1009)), counts));

  const Vector<int, TestType> emitted("emitted", hits.size());
  CHECK(winnow::for_each_hit(exec, source, LaboriousTest{},
                             LaboriousEmit{{0, nullptr}, emitted.data()}) == std::ssize(hits));
  CHECK(identical(to_vector(emitted), gather(items, hits)));
  CHECK(value_of(evaluations) == 7 * n);

  using Left = Kokkos::Rank<2, Kokkos::Iterate::Left, Kokkos::Iterate::Left>;
  const auto columns =
      winnow::computed(Kokkos::MDRangePolicy<TestType, Left>({0, 0}, {300, 100}), InColumns{});
  CHECK(identical(to_vector(winnow::find_indices(exec, columns, LaboriousTest{})), hits));
}

/// How often 20 runs of `call` launch the kernel with this label.
template <class Call>
int launches_of(const char* label, const Call& call) {
  static int launches = 0;
  static std::string wanted;
  launches = 0;
  wanted = label;
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
      [](const char* name, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
        launches += name == wanted ? 1 : 0;
      });
  for (int run = 0; run < 20; ++run) call();
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr);
  return launches;
}

SPACE_TEST("a function is stored for as long as it is found slow") {
  const Vector<int, TestType> out("out", 1000);
  for (const bool is_slow : {true, false}) {
    // The clocks are real, but no interruption can make a quick function reach these limits.
    auto tuning = default_tuning<TestType>();
    if (!is_slow) tuning.costs.least_cycles = tuning.costs.least_nanoseconds = 1U << 31U;
    const winnow::detail::ScopedTuning forced(tuning);
    winnow::release_scratch();
    const Laborious work{is_slow ? 5000 : 0, nullptr};
    CHECK(launches_of("winnow::store_items", [&] {
            CHECK(winnow::argmin(TestType(), winnow::computed(1000, work)).index == 0);
          }) == (is_slow ? 20 : 1));
    CHECK(launches_of("winnow::compact::emit_listed", [&] {
            winnow::for_each_hit(TestType(), winnow::computed(1000, EveryTenth{}),
                                 LaboriousEmit{work, out.data()});
          }) == (is_slow ? 20 : 1));
  }
}

TEST_CASE("a large source is stored only once it has proved costly, and only on a GPU") {
  using namespace winnow::detail;
  DeviceInfo gpu{DeviceKind::native_gpu, 100, 2048, 32, 0, 0, 0, true, Index{16} << 30};
  const auto planned = [&](Index mib, int slow, int quick, bool is_due = false) {
    CostProblem problem{mib << 20, {}, is_due};
    std::fill_n(std::fill_n(problem.last.paces, slow, Pace::slow), quick, Pace::quick);
    return plan(problem, gpu, winnow::detail::default_tuning(gpu));
  };
  CHECK(planned(50, 0, 0) == Evaluation::apart);
  CHECK(planned(50, 6, 10) == Evaluation::apart);
  CHECK(planned(50, 2, 14) == Evaluation::in_engine);
  CHECK(planned(50, 2, 14, true) == Evaluation::apart);
  CHECK(planned(200, 0, 0) == Evaluation::probed);
  CHECK(planned(200, 0, 16) == Evaluation::in_engine);
  CHECK(planned(200, 0, 16, true) == Evaluation::probed);
  CHECK(planned(200, 16, 0) == Evaluation::apart);
  CHECK(planned(300, 16, 0) == Evaluation::in_engine);
  gpu.memory_bytes = 0;
  CHECK(planned(200, 16, 0) == Evaluation::in_engine);
}

TEST_CASE("each stream has its own record, and a graph repeats the last evaluation of its size") {
  using namespace winnow::detail;
  winnow::release_scratch();
  const auto verdict = [&](std::uint64_t stream, bool is_capturing = false, Index bytes = 1000) {
    return recall_cost(typeid(int), {stream, 0, is_capturing}, bytes, device_info(Host()),
                       allocate_timings<Kokkos::HostSpace>);
  };
  const CostVerdict first = verdict(1);
  REQUIRE(first.evaluation == Evaluation::apart);
  std::fill_n(first.timings->paces, Timings::count, Pace::quick);
  CHECK(verdict(1, false, 2000).evaluation == Evaluation::in_engine);
  CHECK(verdict(1, true).evaluation == Evaluation::apart);
  CHECK(verdict(1, true, 2000).evaluation == Evaluation::in_engine);
  for (int call = 2; call < CostTuning{}.calls_between_timings; ++call)
    CHECK(verdict(1).evaluation == Evaluation::in_engine);
  CHECK(verdict(1, true).evaluation == Evaluation::in_engine);
  CHECK(verdict(2).evaluation == Evaluation::apart);
  CHECK(verdict(1).evaluation == Evaluation::apart);
  winnow::release_scratch();
}

#if defined(WINNOW_NATIVE_CUDA)
TEST_CASE("a probed source gives its result, and a graph can capture each evaluation") {
  const Kokkos::Cuda exec = Kokkos::Experimental::partition_space(Kokkos::Cuda(), 1, 1)[0];
  auto tuning = all_slow<Kokkos::Cuda>();
  tuning.costs.most_bytes_on_trial = 4000;
  const winnow::detail::ScopedTuning forced(tuning);
  winnow::release_scratch();
  const auto evaluations = scalar<Kokkos::Cuda>(Index{0});
  const auto value = scalar<Kokkos::Cuda>(-1);
  const auto index = scalar<Kokkos::Cuda>(Index{-1});
  Kokkos::fence();
  const auto call = [&] {
    winnow::argmax(exec, winnow::computed(50'000, Laborious{0, evaluations.data()}), value, index);
  };
  for (const bool probes : {true, false}) {
    call();
    exec.fence();
    CHECK(value_of(value) == 1008);
    fill(value, -1);
    Kokkos::fence();
    Graph(exec.cuda_stream(), call).replay();
    exec.fence();
    CHECK(value_of(value) == 1008);
    if (probes) CHECK(value_of(evaluations) >= 2 * 50'000 + 1000);
  }
  CHECK(launches_of("winnow::store_items", call) == 20);
  exec.fence();
}
#endif

}  // namespace test
