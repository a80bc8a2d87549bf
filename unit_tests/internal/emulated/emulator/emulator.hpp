// Runs GPU kernels on one host thread. Each of their threads is a fiber, and a seed decides which
// goes next. This is the host's side; device.hpp is the kernel's.
#pragma once

#include <cstddef>
#include <functional>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace emulator {

/// What would hang a GPU, or is undefined on one.
class Fault : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// A team or warp barrier, by its place in the source.
struct Barrier {
  std::string_view file;
  int line = 0;

  bool operator==(const Barrier&) const = default;
  std::string name() const { return std::string(file).append(":").append(std::to_string(line)); }
};

struct Launch {
  std::string label;
  std::string_view kernel_type{};
  int teams = 0;
  int team_size = 0;
  int resident_teams = 0;  ///< the most that may run at once
  std::size_t bytes = 0;   ///< of each team's shared memory

  // What the kernel did.
  std::vector<Barrier> barriers{};  ///< each once, in the order in which they were first passed
  int shared_atomics = 0;
  int most_atomics_on_a_word = 0;
};

/// The order in which threads run.
class Schedule {
 public:
  /// All threads walk past the barrier `skipped`, whose file may be the end of a path.
  explicit Schedule(unsigned seed, Barrier skipped = {}) : generator_(seed), skipped_(skipped) {}

  /// A number below `count`.
  unsigned draw(unsigned count) { return (generator_() >> 32U) * count >> 32U; }
  bool one_in(unsigned count) { return draw(count) == 0; }

  bool skips(const Barrier& barrier) const {
    return barrier.line == skipped_.line && barrier.file.ends_with(skipped_.file);
  }

 private:
  std::mt19937_64 generator_;
  Barrier skipped_;
};

/// What each thread runs, with its team's shared memory.
using Kernel = std::function<void(std::byte*)>;

/// Runs all teams to their end, and notes in `launch` what they did. Throws Fault.
void run(Launch& launch, Schedule& schedule, const Kernel& kernel);

}  // namespace emulator
