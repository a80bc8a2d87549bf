// The emulator itself: what it reports, and that it tries different orders.
#include "emulated_support.hpp"

#include <catch2/matchers/catch_matchers_string.hpp>

#include <set>

namespace test {

template <class Kernel>
void check_fault(const char* text, Index bytes, const Kernel& kernel) {
  CHECK_THROWS_WITH(Emulation().run_once(1, [&] { in_teams(2, bytes, kernel); }),
                    Catch::Matchers::ContainsSubstring(text));
}

TEST_CASE("what would hang a GPU is reported") {
  check_fault("127 threads wait at", 0, [](const UserTeam& team, std::byte* /*memory*/) {
    if (team.rank() != 77) team.barrier();
  });
  check_fault("31 wait for lanes", 0, [](const UserTeam& team, std::byte* /*memory*/) {
    if (team.rank() != 77) UserTeam::Warp::any(true);
  });
  check_fault("wait at both", 0, [](const UserTeam& team, std::byte* /*memory*/) {
    if (team.rank() == 77) team.barrier();
    team.barrier();
  });
  check_fault("different collectives", 0, [](const UserTeam& team, std::byte* /*memory*/) {
    if (team.rank() == 77) UserTeam::Warp::barrier();
    UserTeam::Warp::any(true);
  });
  const int never_set = 0;
  check_fault("poll", 0, [&](const UserTeam& team, std::byte* /*memory*/) {
    while (team.rank() == 0 && detail::load_relaxed(&never_set) == 0) continue;
  });
}

TEST_CASE("shared memory has bounds, and starts as garbage") {
  check_fault("too much", small_gpu().most_team_bytes + 1, [](const UserTeam&, std::byte*) {});
  for (const int at : {-4, 64}) {
    check_fault("outside", 64,
                [&](const UserTeam&, std::byte* memory) { std::memset(memory + at, 0, 4); });
  }
  std::set<std::byte> found;
  Emulation().run_once(1, [&] {
    in_teams(1, UserTeam::size,
             [&](const UserTeam& team, std::byte* memory) { found.insert(memory[team.rank()]); });
  });
  CHECK(found.size() > 50);
}

TEST_CASE("a seed fixes the order of threads, and teams take turns") {
  const auto order_under = [](unsigned seed) {
    std::vector<int> order;
    Emulation().run_once(seed, [&] {
      in_teams(4, 0, [&](const UserTeam& team, std::byte* /*memory*/) {
        for (int step = 0; step < 8; ++step) {
          order.push_back(team.index() * UserTeam::size + team.rank());
          team.barrier();
        }
      });
    });
    return order;
  };
  CHECK(identical(order_under(1), order_under(1)));
  CHECK_FALSE(identical(order_under(1), order_under(2)));
  CHECK_FALSE(std::ranges::is_sorted(order_under(1), {}, [](int i) { return i / UserTeam::size; }));
}

}  // namespace test
