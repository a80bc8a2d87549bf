#include <winnow/detail/memory/team_memory.hpp>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace winnow::detail {

index_t cpu_cached_bytes() {
#if defined(_SC_LEVEL3_CACHE_SIZE)
  static const index_t last_level = sysconf(_SC_LEVEL3_CACHE_SIZE);
  return max(cpu_team_bytes, last_level / 2);
#else
  return cpu_team_bytes;
#endif
}

}  // namespace winnow::detail
