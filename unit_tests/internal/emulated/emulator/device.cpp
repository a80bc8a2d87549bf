#include "device.hpp"

#include "team.hpp"

namespace emulator {

namespace {

Team& own_team() {
  if (Team::running == nullptr) throw Fault("a kernel without teams calls a collective");
  return *Team::running;
}

bool is_alone(Lanes members) { return members == 1U << position.thread % lanes; }

}  // namespace

Position position;

int team_barrier(bool flag, const char* file, int line) {
  return own_team().barrier(flag, {file, line});
}

void warp_barrier(Lanes members, const char* file, int line) {
  if (!is_alone(members)) own_team().warp_barrier(members, {file, line});
}

Lanes ballot(Lanes members, bool flag) {
  if (is_alone(members)) return flag ? members : 0;
  return static_cast<Lanes>(own_team().join({Collective::ballot, members, flag ? 1U : 0U}));
}

Lanes match(Lanes members, std::uint64_t value) {
  if (is_alone(members)) return members;
  return static_cast<Lanes>(own_team().join({Collective::match, members, value}));
}

std::uint64_t shuffle(Lanes members, std::uint64_t value, unsigned from) {
  if (is_alone(members) && is_alone(1U << from)) return value;
  return own_team().join({Collective::shuffle, members, value, from});
}

[[gnu::noinline]] Lanes active_lanes() {
  return Team::running == nullptr ? 1 : Team::running->gather(__builtin_return_address(0));
}

std::byte* static_shared_memory(const void* key, std::size_t bytes) {
  return own_team().static_memory(key, bytes);
}

void before_shared_atomic(const void* address) {
  own_team().count_atomic(address);
  own_team().pause(8);
}

void may_pause() {
  if (Team::running != nullptr) Team::running->pause(4);
}

}  // namespace emulator
