// The shared memory of one team.
#pragma once

#include "emulator.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace emulator {

/// It starts as garbage, and lies between two margins that nothing may write to.
class SharedMemory {
 public:
  SharedMemory(std::size_t bytes, Schedule& schedule)
      : bytes_(bytes + 2 * margin), atomics_(bytes / sizeof(std::uint32_t)) {
    for (std::byte& byte : garbage_) byte = static_cast<std::byte>(schedule.draw(256));
    for (std::size_t at = 0; at < bytes_.size(); at += period)
      std::memcpy(&bytes_[at], garbage_, std::min(period, bytes_.size() - at));
  }

  std::byte* data() { return bytes_.data() + margin; }

  bool has_intact_margins() const {
    for (const std::size_t first : {std::size_t{0}, bytes_.size() - margin}) {
      for (std::size_t at = first; at < first + margin; ++at) {
        if (bytes_[at] != garbage_[at % period]) return false;
      }
    }
    return true;
  }

  /// Returns the number of atomics on this word so far, or zero if it lies elsewhere.
  int count_atomic(const void* address) {
    const std::size_t word =
        (reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(data())) /
        sizeof(std::uint32_t);
    return word < atomics_.size() ? ++atomics_[word] : 0;
  }

 private:
  static constexpr std::size_t margin = 4 << 10;
  static constexpr std::size_t period = 251;

  std::byte garbage_[period];
  std::vector<std::byte> bytes_;
  std::vector<int> atomics_;
};

}  // namespace emulator
