#include "team.hpp"

#include <bit>

namespace emulator {

Team::Team(unsigned index, Launch& launch, Schedule& schedule, const Kernel& kernel)
    : index_(index),
      launch_(launch),
      schedule_(schedule),
      memory_(launch.bytes, schedule),
      warps_(launch.team_size / lanes),
      threads_(launch.team_size),
      living_(launch.team_size) {
  for (Fiber& thread : threads_) {
    thread.start([this, &kernel] {
      try {
        kernel(memory_.data());
      } catch (const Fault& fault) {  // no exception may leave a fiber
        fault_ = fault.what();
      }
    });
  }
}

bool Team::take_turn() {
  has_advanced_ = false;
  const auto count = static_cast<unsigned>(warps_.size());
  do {
    unsigned warp = schedule_.draw(count);
    for (unsigned tried = 1; !warps_[warp].can_run(); ++tried, warp = (warp + 1) % count) {
      if (tried == count) throw Fault(describe_deadlock());
    }
    run_warp(warp);
  } while (!has_ended() && !schedule_.one_in(4));
  if (has_ended()) check_end();
  return has_advanced_;
}

void Team::run_warp(unsigned warp) {
  for (gives_way_ = false; !gives_way_ && warps_[warp].can_run();) {
    const unsigned thread = warp * lanes + warps_[warp].take_lane(schedule_);
    position = {thread, index_, static_cast<unsigned>(launch_.teams)};
    running = this;
    threads_[thread].resume();
    running = nullptr;
    position = {};
    if (!threads_[thread].has_ended()) continue;
    if (!fault_.empty()) throw Fault(fault_);
    --living_;
    has_advanced_ = true;
  }
}

int Team::barrier(bool flag, const Barrier& barrier) {
  if (schedule_.skips(barrier)) return 0;
  if (arrived_ > 0 && barrier != barrier_)
    throw Fault("threads wait at both " + barrier_.name() + " and " + barrier.name());
  barrier_ = barrier;
  votes_ += flag ? 1 : 0;
  if (++arrived_ == launch_.team_size) {
    note(barrier);
    votes_of_last_barrier_ = std::exchange(votes_, 0);
    arrived_ = 0;
    for (Warp& warp : warps_) warp.make_ready(all_lanes);
    gives_way_ = has_advanced_ = true;
  }
  suspend();
  return votes_of_last_barrier_;
}

void Team::warp_barrier(Lanes members, const Barrier& barrier) {
  if (schedule_.skips(barrier)) return;
  join({Collective::barrier, members});
  if (own_lane() == 0) note(barrier);
}

std::uint64_t Team::join(const Request& request) {
  constexpr unsigned collectives_per_turn = 64;
  if (own_warp().join(own_lane(), request)) {
    has_advanced_ = true;
    gives_way_ = schedule_.one_in(collectives_per_turn);
  }
  suspend();
  return own_warp().result(own_lane());
}

Lanes Team::gather(const void* instruction) {
  own_warp().gather(own_lane(), instruction);
  suspend();
  return static_cast<Lanes>(own_warp().result(own_lane()));
}

std::byte* Team::static_memory(const void* key, std::size_t bytes) {
  return static_memory_.try_emplace(key, bytes, schedule_).first->second.data();
}

void Team::count_atomic(const void* address) {
  ++launch_.shared_atomics;
  launch_.most_atomics_on_a_word =
      std::max(launch_.most_atomics_on_a_word, memory_.count_atomic(address));
}

void Team::pause(unsigned calls) {
  if (!schedule_.one_in(calls)) return;
  own_warp().make_ready(1U << own_lane());
  gives_way_ = schedule_.one_in(4);
  suspend();
}

void Team::note(const Barrier& barrier) {
  std::vector<Barrier>& passed = launch_.barriers;
  if (std::ranges::find(passed, barrier) == passed.end()) passed.push_back(barrier);
}

void Team::check_end() const {
  bool is_intact = memory_.has_intact_margins();
  for (const auto& [key, memory] : static_memory_)
    is_intact = is_intact && memory.has_intact_margins();
  if (!is_intact) throw Fault("a thread wrote outside its team's shared memory");
}

std::string Team::describe_deadlock() const {
  int in_collectives = 0;
  for (const Warp& warp : warps_) in_collectives += std::popcount(warp.in_collectives());
  std::string text = "deadlock: ";
  if (arrived_ > 0) text += std::to_string(arrived_) + " threads wait at " + barrier_.name() + ", ";
  return text + std::to_string(in_collectives) + " wait for lanes of their warp, and " +
         std::to_string(launch_.team_size - living_) + " have ended";
}

}  // namespace emulator
