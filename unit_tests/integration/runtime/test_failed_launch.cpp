// A kernel that does not start gives an exception, and never an earlier call's result.
#include "support.hpp"

#include <winnow/accumulate.hpp>
#include <winnow/compact.hpp>

namespace test {

#if defined(KOKKOS_ENABLE_CUDA)
/// Takes all of the GPU's memory but `left` bytes.
std::shared_ptr<void> take_memory(std::size_t left) {
  std::size_t free = 0;
  std::size_t all = 0;
  REQUIRE(cudaMemGetInfo(&free, &all) == cudaSuccess);
  void* memory = nullptr;
  REQUIRE(cudaMalloc(&memory, free - std::min(free, left)) == cudaSuccess);
  return {memory, cudaFree};
}

/// Zero, by way of 64 KiB of stack.
struct DeepZero {
  KOKKOS_FUNCTION int operator()(Index i) const {
    constexpr int words = 16 << 10;
    volatile int local[words];
    local[i % words] = 0;
    return local[i % words];
  }
};

TEST_CASE("a kernel whose stacks do not fit the GPU's free memory") {
  const Device exec;
  const auto ones = to_view<Device>(std::vector<int>(1000, 1));
  const Vector<int, Device> counts("counts", 2);
  const auto zeros = winnow::computed(1000, DeepZero{});
  CHECK(winnow::count_if(exec, ones) == 1000);
  {
    const auto taken = take_memory(512 << 20);
    CHECK_THROWS_AS(winnow::count_if(exec, zeros), std::runtime_error);
    CHECK_THROWS_AS(winnow::bincount(exec, zeros, counts), std::runtime_error);
  }
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK(winnow::count_if(exec, ones) == 1000);
}

TEST_CASE("an error that the application has dealt with is not a call's") {
  const auto ones = to_view<Device>(std::vector<int>(1000, 1));
  void* memory = nullptr;
  REQUIRE(cudaMalloc(&memory, std::size_t{1} << 50U) != cudaSuccess);
  CHECK(winnow::count_if(Device(), ones) == 1000);
}
#endif

}  // namespace test
