#include "emulator.hpp"

#include "team.hpp"

namespace emulator {

namespace {

/// Gives a team one turn, or so many that it gets far ahead of the others. Returns false if its
/// threads only polled.
bool run_for_a_while(Team& team, Schedule& schedule) {
  const unsigned turns = 1U << schedule.draw(10);
  unsigned taken = 0;
  while (taken < turns && !team.has_ended() && team.take_turn()) ++taken;
  return taken > 0;
}

}  // namespace

/// Teams start in the order of their index, as others end. Now and then a launch gets only a part
/// of the device, as if other kernels were running.
void run(Launch& launch, Schedule& schedule, const Kernel& kernel) {
  constexpr int most_idle_turns = 1 << 16;
  const std::size_t room =
      schedule.one_in(4) ? 1 + schedule.draw(launch.resident_teams) : launch.resident_teams;
  std::vector<std::unique_ptr<Team>> resident;
  int idle_turns = 0;
  try {
    if (launch.teams < 1) throw Fault("a launch has no teams");
    for (int started = 0; started < launch.teams || !resident.empty();) {
      while (started < launch.teams && resident.size() < room)
        resident.push_back(std::make_unique<Team>(started++, launch, schedule, kernel));
      const auto team = resident.begin() + schedule.draw(resident.size());
      idle_turns = run_for_a_while(**team, schedule) ? 0 : idle_turns + 1;
      if (idle_turns > most_idle_turns) throw Fault("threads poll a word that none of them writes");
      if ((*team)->has_ended()) resident.erase(team);
    }
  } catch (const Fault& fault) {
    throw Fault(launch.label + ": " + fault.what());
  }
}

}  // namespace emulator
