#include "warp.hpp"

#include <bit>

namespace emulator {

namespace {

bool has(Lanes set, unsigned lane) { return (set >> lane & 1U) != 0; }

template <class Use>
void for_each_lane(Lanes set, const Use& use) {
  for (; set != 0; set &= set - 1) use(static_cast<unsigned>(std::countr_zero(set)));
}

unsigned any_of(Lanes set, Schedule& schedule) {
  const unsigned start = schedule.draw(lanes);
  return (start + std::countr_zero(std::rotr(set, static_cast<int>(start)))) % lanes;
}

}  // namespace

unsigned Warp::take_lane(Schedule& schedule) {
  if (ready_ == 0) release_gathered(schedule);
  const unsigned lane = any_of(ready_, schedule);
  ready_ &= ~(1U << lane);
  return lane;
}

bool Warp::join(unsigned lane, const Request& request) {
  const Lanes members = request.members;
  if (!has(members, lane)) throw Fault("a lane is no member of its own collective");
  if (request.collective == Collective::shuffle && !has(members, request.from))
    throw Fault("a shuffle reads a lane that is no member");
  requests_[lane] = request;
  waiting_ |= 1U << lane;
  if ((waiting_ & members) != members) return false;

  // A member may still be in an earlier collective, with other lanes.
  bool all_are_here = true;
  for_each_lane(members, [&](unsigned each) {
    all_are_here = all_are_here && requests_[each].members == members;
  });
  if (!all_are_here) return false;

  const Lanes votes = request.collective == Collective::ballot ? members_with(members, 1) : 0;
  for_each_lane(members, [&](unsigned each) {
    const Request& own = requests_[each];
    if (own.collective != request.collective)
      throw Fault("the lanes of a warp meet in different collectives");
    results_[each] = own.collective == Collective::shuffle ? requests_[own.from].value
                     : own.collective == Collective::match ? members_with(members, own.value)
                                                           : votes;
  });
  waiting_ &= ~members;
  ready_ |= members;
  return true;
}

void Warp::gather(unsigned lane, const void* instruction) {
  requests_[lane].value = reinterpret_cast<std::uintptr_t>(instruction);
  gathering_ |= 1U << lane;
}

/// A GPU does not promise that lanes stay together, so now and then some are left behind.
void Warp::release_gathered(Schedule& schedule) {
  constexpr unsigned groups_per_split = 64;
  const unsigned leader = any_of(gathering_, schedule);
  Lanes group = members_with(gathering_, requests_[leader].value);
  if (schedule.one_in(groups_per_split)) group &= schedule.draw(all_lanes) | 1U << leader;
  for_each_lane(group, [&](unsigned each) { results_[each] = group; });
  gathering_ &= ~group;
  ready_ |= group;
}

Lanes Warp::members_with(Lanes members, std::uint64_t value) const {
  Lanes found = 0;
  for_each_lane(members, [&](unsigned each) {
    if (requests_[each].value == value) found |= 1U << each;
  });
  return found;
}

}  // namespace emulator
