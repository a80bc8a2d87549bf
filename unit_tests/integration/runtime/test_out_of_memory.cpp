// Calls under a cap on memory, and with each allocation of scratch made to fail in turn.
#include "job.hpp"

#include <map>

namespace test {

/// While it lives, Winnow's allocations throw once `spared` of scratch have been made, and whenever
/// they would hold over `cap` bytes. It starts with no scratch.
class MemoryLimit {
 public:
  static constexpr Index unlimited = std::numeric_limits<Index>::max();

  MemoryLimit(Index spared, Index cap) {
    winnow::release_scratch();
    left = spared;
    room = cap;
    held.clear();
    Kokkos::Tools::Experimental::set_allocate_data_callback(allocated);
    Kokkos::Tools::Experimental::set_deallocate_data_callback(freed);
  }
  MemoryLimit(const MemoryLimit&) = delete;
  MemoryLimit& operator=(const MemoryLimit&) = delete;
  ~MemoryLimit() { Kokkos::Tools::Experimental::set_callbacks({}); }

  static inline Index left = 0;

 private:
  static void allocated(Kokkos_Profiling_SpaceHandle space, const char* label, const void* memory,
                        std::uint64_t bytes) {
    if (!std::string_view(label).starts_with("winnow::")) return;
    const bool is_scratch = std::string_view(label) == "winnow::scratch";
    if (static_cast<Index>(bytes) <= room && (!is_scratch || left-- > 0)) {
      room -= held[memory] = static_cast<Index>(bytes);
      return;
    }
    const auto free_in = [&](const auto& memory_space) {
      if (std::string_view(space.name) != memory_space.name()) return false;
      memory_space.deallocate(const_cast<void*>(memory), bytes);
      return true;
    };
    if (!free_in(Kokkos::HostSpace())) free_in(Device::memory_space());
    throw std::bad_alloc();
  }

  static void freed(Kokkos_Profiling_SpaceHandle /*space*/, const char* /*label*/,
                    const void* memory, std::uint64_t /*bytes*/) {
    if (const auto entry = held.extract(memory)) room += entry.mapped();
  }

  static inline Index room = 0;
  static inline std::map<const void*, Index> held;
};

/// Fails each allocation that `call` makes when it starts with no scratch, and then runs `check`.
template <class Call, class Check>
void fail_each_allocation(const Call& call, const Check& check) {
  for (int spared = 0;; ++spared) {
    CAPTURE(spared);
    try {
      const MemoryLimit limit(spared, MemoryLimit::unlimited);
      call();
    } catch (const std::bad_alloc&) {
      check();
      continue;
    }
    CHECK(spared > 0);
    return;
  }
}

SPACE_TEST("after a failed allocation the input is whole, and the next calls work") {
  const TestType exec;
  for (const Job<TestType>& job : {Job<TestType>(40'000, 10), Job<TestType>(20'000, 2000)}) {
    job.enqueue(exec);
    const auto items = to_vector(job.items());
    const auto check = [&] {
      CHECK(identical(to_vector(job.items()), items));
      job.enqueue(exec);
      CHECK(job.is_right());
    };
    fail_each_allocation([&] { job.enqueue(exec); }, check);
    fail_each_allocation([&] { job.count_hits(exec); }, check);
  }
}

SPACE_TEST("a failed allocation leaves a target as it was") {
  const TestType exec;
  // So many bins go through a hash table.
  for (const Index n_bins : {5, 7'000'000}) {
    const auto bins = to_view<TestType>(random_items<int>(100'000, 0, n_bins - 1));
    const std::vector<float> ones(n_bins, 1);
    const auto target = to_view<TestType>(ones);
    const auto check = [&] { CHECK(identical(to_vector(target), ones)); };
    fail_each_allocation([&] { winnow::scatter_add(exec, bins, bins, target); }, check);
    fill(target, 1);
    fail_each_allocation([&] { winnow::scatter_add(exec, bins, bins, target, winnow::exact); },
                         check);
  }
}

/// Calls that each need tens of MiB of scratch, in one array or several, zeroed or not.
template <class Exec>
class HungryCalls {
 public:
  static constexpr int count = 5;

  void run(int call) const {
    const auto first = [](const auto& view, Index n) {
      return Kokkos::subview(view, std::pair<Index, Index>(0, n));
    };
    const Exec exec;
    if (call == 0) winnow::bucket_by(exec, keys_, offsets_, indices_, rejected_);
    if (call == 1) winnow::scatter_add(exec, keys_, ones_, totals_, rejected_);
    if (call == 2)
      winnow::scatter_add(exec, keys_, ones_, first(totals_, n / 2), rejected_, winnow::exact);
    if (call == 3) winnow::smallest_k(exec, keys_, first(values_, n / 2), first(indices_, n / 2));
    if (call == 4) winnow::scatter_add(exec, keys_, ones_, first(totals_, n), rejected_);
  }

  void run_all() const {
    for (int call = 0; call < count; ++call) run(call);
  }

  /// Whether each of the three sums has run `times` times.
  bool has_summed(int times) const {
    std::vector<float> expected(totals_.size());
    for (const int key : to_vector(keys_)) expected[key] += static_cast<float>(3 * times);
    return identical(to_vector(totals_), expected);
  }

  const Vector<int, Exec>& keys() const { return keys_; }

 private:
  static constexpr Index n = 3'000'000;

  Vector<int, Exec> keys_ = to_view<Exec>(random_items<int>(n, 0, 9999));
  Vector<int, Exec> ones_ = to_view<Exec>(std::vector<int>(n, 1));
  Vector<int, Exec> values_{"values", n};
  Vector<Index, Exec> offsets_{"offsets", 10'001};
  Vector<Index, Exec> indices_{"indices", n};
  Vector<float, Exec> totals_{"totals", 2 * n};
  Scalar<int, Exec> rejected_{"rejected"};
};

SPACE_TEST("calls share their scratch, and give it up when memory runs out") {
  const HungryCalls<TestType> calls{};
  Index largest = 0;
  for (int call = 0; call < calls.count; ++call) {
    winnow::release_scratch();
    calls.run(call);
    largest = std::max(largest, static_cast<Index>(winnow::scratch_bytes()));
  }
  const MemoryLimit limit(MemoryLimit::unlimited, largest * 3 / 2);
  calls.run_all();
  CHECK(static_cast<Index>(winnow::scratch_bytes()) <= largest * 5 / 4);
  const Index left = MemoryLimit::left;
  calls.run_all();
  CHECK(MemoryLimit::left == left);
  CHECK(calls.has_summed(3));
  // A result fits only once the scratch is gone.
  CHECK(std::ssize(winnow::bincount(TestType(), calls.keys(), largest / 8)) == largest / 8);

  // So does this one, though its call has a few MiB of scratch in use by then.
  calls.run_all();
  const Index n = 40'000'000;
  const auto bytes = to_view<TestType>(random_items<std::int8_t>(n, 0, 99));
  const auto is_hit = winnow::less_than(largest * 100 / 8 / n);
  CHECK(std::ssize(winnow::find_indices(TestType(), bytes, is_hit)) ==
        winnow::count_if(TestType(), bytes, is_hit));
}

/// Fills in bins that lie `step` apart.
struct Leap {
  int* bins;
  Index n_bins;
  Index step;
  KOKKOS_FUNCTION void operator()(Index i) const { bins[i] = static_cast<int>(i * step % n_bins); }
};

SPACE_TEST("a GPU groups items in bounded scratch, and does without if it must") {
  if constexpr (winnow::detail::is_cpu<TestType>) {
    SKIP("this needs a GPU");
  } else {
    constexpr Index n_bins = 10'000'000;
    constexpr Index each = 30;
    const Vector<int, TestType> bins("bins", each * n_bins);
    const Vector<Index, TestType> counts("counts", n_bins);
    const auto rejected = scalar<TestType>(0);
    const auto count_within = [&](Index cap, const auto&... form) {
      const MemoryLimit limit(MemoryLimit::unlimited, cap);
      winnow::bincount(TestType(), bins, counts, form...);
      return winnow::scratch_bytes();
    };
    Kokkos::parallel_for(Range<TestType>(0, each * n_bins), Leap{bins.data(), n_bins, 1});
    CHECK(count_within(MemoryLimit::unlimited) < 1 << 20);
    CHECK(count_within(MemoryLimit::unlimited, rejected) < 40 * n_bins);
    Kokkos::parallel_for(Range<TestType>(0, each * n_bins), Leap{bins.data(), n_bins, 1'234'567});
    CHECK(count_within(MemoryLimit::unlimited) < 40 * n_bins);
    count_within(1 << 20);
    count_within(1 << 20, rejected);
    CHECK(identical(to_vector(counts), Indices(n_bins, 5 * each)));
  }
}

}  // namespace test
