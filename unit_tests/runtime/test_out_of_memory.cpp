// Each allocation of scratch is made to fail in turn.
#include "job.hpp"

namespace test {

/// Makes one allocation of scratch throw, after `spared` others.
class FailingAllocation {
 public:
  explicit FailingAllocation(int spared) {
    left = spared;
    Kokkos::Tools::Experimental::set_allocate_data_callback(allocated);
  }
  FailingAllocation(const FailingAllocation&) = delete;
  FailingAllocation& operator=(const FailingAllocation&) = delete;
  ~FailingAllocation() { Kokkos::Tools::Experimental::set_callbacks({}); }

 private:
  static void allocated(Kokkos_Profiling_SpaceHandle space, const char* label, const void* memory,
                        std::uint64_t bytes) {
    if (std::string_view(label) != "winnow::scratch" || left-- != 0) return;
    if (std::string_view(space.name) == Kokkos::HostSpace::name())
      Kokkos::HostSpace().deallocate(const_cast<void*>(memory), bytes);
    throw std::bad_alloc();
  }

  static inline int left = 0;
};

/// Fails each allocation that `call` makes when it starts with no scratch, and then runs `check`.
template <class Call, class Check>
void fail_each_allocation(const Call& call, const Check& check) {
  for (int spared = 0;; ++spared) {
    CAPTURE(spared);
    winnow::release_scratch();
    try {
      const FailingAllocation failing(spared);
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
  // So many bins take several passes over the input.
  for (const Index n_bins : {5, 7'000'000}) {
    const auto bins = to_view<TestType>(random_items<int>(100'000, 0, n_bins - 1));
    const std::vector<float> ones(n_bins, 1);
    const auto target = to_view<TestType>(ones);
    const auto check = [&] { CHECK(identical(to_vector(target), ones)); };
    fail_each_allocation([&] { winnow::scatter_add(exec, bins, bins, target); }, check);
    Kokkos::deep_copy(target, 1);
    fail_each_allocation([&] { winnow::scatter_add(exec, bins, bins, target, winnow::exact); },
                         check);
  }
}

}  // namespace test
