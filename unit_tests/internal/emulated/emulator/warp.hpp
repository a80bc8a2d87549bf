// Which lanes of a warp can run, and what the others wait for.
#pragma once

#include "device.hpp"
#include "emulator.hpp"

namespace emulator {

enum class Collective { barrier, ballot, match, shuffle };

/// One lane's part in a collective.
struct Request {
  Collective collective;
  Lanes members;
  std::uint64_t value = 0;
  unsigned from = 0;  ///< the lane that a shuffle reads
};

class Warp {
 public:
  bool can_run() const { return (ready_ | gathering_) != 0; }
  Lanes in_collectives() const { return waiting_; }

  /// Takes one of the lanes that can run, which is then not ready until something makes it so.
  unsigned take_lane(Schedule& schedule);
  void make_ready(Lanes ready) { ready_ |= ready; }

  /// The last member to join gives all their results, makes them ready, and gets true.
  /// Throws Fault.
  bool join(unsigned lane, const Request& request);

  /// The lane waits for others to come to the same instruction. Its result is those that go on
  /// together.
  void gather(unsigned lane, const void* instruction);

  std::uint64_t result(unsigned lane) const { return results_[lane]; }

 private:
  void release_gathered(Schedule& schedule);
  Lanes members_with(Lanes members, std::uint64_t value) const;

  Lanes ready_ = all_lanes;
  Lanes waiting_ = 0;
  Lanes gathering_ = 0;
  Request requests_[lanes]{};
  std::uint64_t results_[lanes]{};
};

}  // namespace emulator
