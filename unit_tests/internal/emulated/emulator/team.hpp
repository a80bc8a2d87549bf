// The threads of one team, and the order in which they run.
#pragma once

#include "fiber.hpp"
#include "shared_memory.hpp"
#include "warp.hpp"

#include <map>

namespace emulator {

/// A warp runs as far as it can before the next has its turn, and so does each lane within it. That
/// puts threads as far apart as their barriers allow.
class Team {
 public:
  Team(unsigned index, Launch& launch, Schedule& schedule, const Kernel& kernel);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  /// Runs until it is another team's turn. Returns whether any thread ended or passed a collective,
  /// as opposed to polling. Throws Fault.
  bool take_turn();
  bool has_ended() const { return living_ == 0; }

  /// The team whose thread is running, if any. Only that thread calls the functions below.
  static inline Team* running = nullptr;

  int barrier(bool flag, const Barrier& barrier);
  void warp_barrier(Lanes members, const Barrier& barrier);
  std::uint64_t join(const Request& request);
  Lanes gather(const void* instruction);
  std::byte* static_memory(const void* key, std::size_t bytes);
  void count_atomic(const void* address);

  /// Lets others run, one time in `calls`.
  void pause(unsigned calls);

 private:
  Warp& own_warp() { return warps_[position.thread / lanes]; }
  static unsigned own_lane() { return position.thread % lanes; }
  void suspend() { threads_[position.thread].suspend(); }

  void run_warp(unsigned warp);
  void note(const Barrier& barrier);
  void check_end() const;
  std::string describe_deadlock() const;

  unsigned index_;
  Launch& launch_;
  Schedule& schedule_;
  SharedMemory memory_;
  std::map<const void*, SharedMemory> static_memory_;
  std::vector<Warp> warps_;
  std::vector<Fiber> threads_;
  int living_;

  Barrier barrier_;
  int arrived_ = 0;
  int votes_ = 0;
  int votes_of_last_barrier_ = 0;

  bool gives_way_ = false;
  bool has_advanced_ = false;
  std::string fault_;
};

}  // namespace emulator
