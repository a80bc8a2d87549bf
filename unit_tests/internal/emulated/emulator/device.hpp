// What an emulated thread can ask for. In a kernel that Kokkos runs, a thread is the only active
// lane of its warp.
#pragma once

#include <cstddef>
#include <cstdint>

namespace emulator {

inline constexpr int lanes = 32;

/// Lane l is bit l.
using Lanes = std::uint32_t;
inline constexpr Lanes all_lanes = ~Lanes{0};

/// Where the running thread is in its launch.
struct Position {
  unsigned thread = 0;
  unsigned team = 0;
  unsigned teams = 1;
};

extern Position position;

/// Returns the number of threads whose flag is set.
int team_barrier(bool flag, const char* file, int line);
void warp_barrier(Lanes members, const char* file, int line);

Lanes ballot(Lanes members, bool flag);
Lanes match(Lanes members, std::uint64_t value);
std::uint64_t shuffle(Lanes members, std::uint64_t value, unsigned from);

/// Some or all of the lanes that come to the caller's instruction, this one among them.
Lanes active_lanes();

/// The team's own memory for the array that `key` stands for.
std::byte* static_shared_memory(const void* key, std::size_t bytes);

/// Other threads may run during these two.
void before_shared_atomic(const void* address);
void may_pause();

/// Reads a word that another thread may be about to write.
template <class T>
T poll(const T* address) {
  may_pause();
  return *static_cast<const volatile T*>(address);
}

}  // namespace emulator
