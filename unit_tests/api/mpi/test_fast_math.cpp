// Compiled and linked with -ffast-math, under which finite input must give the same answers.
#include "mpi_support.hpp"
#include "sums_support.hpp"

#include <winnow/mpi.hpp>

#include <bit>

namespace test {

SPACE_TEST("Subnormal numbers keep their order and their sum across ranks, under fast math") {
  std::vector<float> items;
  for (const int bits : {5, 9, 3, 8, 4}) items.push_back(std::bit_cast<float>(bits));
  const auto own = own_view<TestType>(items, Split::uneven);
  CHECK(to_vector(winnow::mpi::smallest_k(world, TestType(), own, 3).indices) == Indices{2, 4, 0});
  CHECK(std::bit_cast<int>(winnow::mpi::kth_smallest(world, TestType(), own, 3)) == 8);
  CHECK(std::bit_cast<int>(winnow::mpi::exact_sum(world, TestType(), own)) == 29);
}

SPACE_TEST("Exact sums lose nothing to cancellation across ranks, under fast math") {
  const auto own = own_view<TestType>(cancelling_values(), Split::uneven);
  CHECK(winnow::mpi::exact_sum(world, TestType(), own) == 100'000);
}

}  // namespace test
