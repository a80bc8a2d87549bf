#include <winnow/detail/backend/device_info.hpp>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace winnow::detail {

DeviceInfo cpu_info(int threads) {
  constexpr index_t least_own_cache_bytes = 256 << 10;  // of any core that runs HPC codes
#if defined(_SC_LEVEL3_CACHE_SIZE)
  static const index_t last_level = max<index_t>(sysconf(_SC_LEVEL3_CACHE_SIZE), 0);
#else
  constexpr index_t last_level = 0;
#endif
  return {.kind = DeviceKind::cpu,
          .multiprocessors = threads,
          .threads_per_multiprocessor = 1,
          .lanes = 1,
          .shared_bytes = 0,
          .most_team_bytes = least_own_cache_bytes,
          .cache_bytes = last_level,
          .has_forward_progress = false};
}

}  // namespace winnow::detail
