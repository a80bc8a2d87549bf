// A small call's time is mostly its launches, so each call has a limit on those.
#include "emulated_support.hpp"

#include <winnow/winnow.hpp>

#include <catch2/generators/catch_generators.hpp>

namespace test {

TEST_CASE("the small calls of a time step launch few kernels") {
  const Index n = GENERATE(10'000, 100'000);
  Emulation emulation;
  emulation.device.multiprocessors = 16;
  emulation.device.cache_bytes = 50 << 20;
  const auto launches = [&](const std::function<void()>& call) {
    emulation.run_once(1, call);
    const Kernels kernels = emulation.run_once(1, call);
    std::string labels;
    for (const emulator::Launch& launch : kernels.launches) labels.append(launch.label).append(" ");
    UNSCOPED_INFO(n << " items: " << labels);
    return kernels.launches.size();
  };
  const Host exec;
  const auto x = to_view<Host>(random_items<float>(n, 0, 999));
  const auto cells = to_view<Host>(random_items<int>(n, 0, 999));
  const auto offsets = to_view<Host>(std::vector<int>{0, 7, 900, static_cast<int>(n)});
  const auto low = winnow::less_than(50);
  const Vector<int, Host> out("out", n);
  const Vector<int, Host> more("more", n);
  const Vector<float, Host> values("values", 1000);
  const Vector<double, Host> sums("sums", 1000);
  const Vector<int, Host> counts("counts", 1000);
  const Vector<int, Host> three("three", 3);
  const auto first = [](const auto& view, int count) {
    return Kokkos::subview(view, std::pair(0, count));
  };
  const auto count = scalar<Host>(0);
  const auto value = scalar<Host>(0.0F);
  const winnow::BitMask<Kokkos::HostSpace> mask(exec, "mask", n);

  CHECK(launches([&] { winnow::count_if(exec, x, low, count); }) <= 1);
  CHECK(launches([&] { winnow::find_indices(exec, x, low, out, count); }) <= 1);
  CHECK(launches([&] { winnow::copy_if(exec, x, low, values, count); }) <= 1);
  CHECK(launches([&] { winnow::make_mask(exec, x, low, mask); }) <= 1);
  CHECK(launches([&] { winnow::backfill_plan(exec, x, low, out, more, count); }) <= 3);
  CHECK(launches([&] {
          winnow::filter_segments(exec, offsets, x, low, first(more, 4), out, count);
        }) <= 4);
  CHECK(launches([&] { winnow::bucket_by(exec, cells, first(more, 1001), out, count); }) <= 7);
  CHECK(launches([&] { winnow::remove_if(exec, x, low, winnow::arrays(out), count); }) <= 3);
  CHECK(launches([&] { winnow::argmin(exec, x, value, count); }) <= 1);
  CHECK(launches([&] { winnow::smallest_k(exec, x, first(values, 10), first(out, 10)); }) <= 1);
  CHECK(launches([&] { winnow::kth_smallest(exec, x, n / 2, value); }) <= 2);
  CHECK(launches([&] {
          winnow::smallest_k_per_segment(exec, offsets, x, 3, first(more, 4), values, counts,
                                         count);
        }) <= 7);
  CHECK(launches([&] { winnow::scatter_add(exec, cells, x, sums, count); }) <= 1);
  CHECK(launches([&] { winnow::scatter_add(exec, cells, x, values, count); }) <= 3);
  CHECK(launches([&] { winnow::scatter_add(exec, cells, x, sums, count, winnow::exact); }) <= 2);
  CHECK(launches([&] { winnow::bincount(exec, cells, counts, count); }) <= 1);
  CHECK(launches([&] {
          winnow::histogram(exec, x, winnow::uniform_bins(1000, 0, 1000), counts, three);
        }) <= 2);
  CHECK(launches([&] { winnow::exact_sum(exec, x, value); }) <= 3);
}

}  // namespace test
