#include "gpus.hpp"
#include "tuning_support.hpp"

#include <catch2/catch_session.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

#if defined(KOKKOS_ENABLE_CUDA)
/// Lowers the limits that Kokkos and Winnow see to those of another GPU. Both refuse a launch that
/// passes them.
bool imitate(std::string_view name) {
  using test::gpus;
  const test::Gpu* gpu = std::find_if(std::begin(gpus), std::end(gpus),
                                      [&](const test::Gpu& each) { return each.name == name; });
  if (gpu == std::end(gpus)) return false;
  auto& device = const_cast<cudaDeviceProp&>(Kokkos::Cuda().cuda_device_prop());
  const auto lower = [](auto& limit, auto most) { limit = std::min(limit, most); };
  lower(device.multiProcessorCount, gpu->multiprocessors);
  lower(device.maxThreadsPerMultiProcessor, gpu->threads);
  lower(device.maxBlocksPerMultiProcessor, gpu->blocks);
  lower(device.sharedMemPerMultiprocessor, gpu->shared_kib << 10U);
  lower(device.sharedMemPerBlockOptin, gpu->block_kib << 10U);
  lower(device.l2CacheSize, gpu->l2_mib << 20);
  return true;
}
#else
bool imitate(std::string_view /*name*/) { return false; }
#endif

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  if (const char* name = std::getenv("WINNOW_IMITATE"); name != nullptr && !imitate(name)) {
    std::fprintf(stderr, "WINNOW_IMITATE needs CUDA, and one of V100, T4, A100 and L40\n");
    return 1;
  }
  if (std::getenv("WINNOW_NEVER_STORE") != nullptr)
    winnow::detail::default_cost_tuning() = test::never_storing;
  Catch::Session session;
  session.configData().warnings = Catch::WarnAbout::NoAssertions;
  return session.run(argc, argv);
}
