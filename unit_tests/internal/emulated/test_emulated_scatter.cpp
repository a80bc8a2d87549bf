#include "emulated_support.hpp"

#include "grid_support.hpp"

#include <span>

namespace test {

/// Whole numbers of both signs, which lie in two scales of a table.
struct WholeNumbers {
  std::mt19937_64 generator{};  // NOLINT(cert-msc32-c, cert-msc51-cpp)

  double operator()() { return static_cast<double>(static_cast<Index>(generator() % 1001) - 500); }
};

/// `n` items in the order of their corners, `per_corner` at each, which then move by up to `drift`.
Script particles(Index side, Index n, Index per_corner, Index drift,
                 const Kokkos::Array<int, 3>& widths = {2, 2, 2}) {
  Script script{{{-1, -1, -1}, {side, side, side}}};
  WholeNumbers values;
  const auto moves = random_items<Index>(n, 0, drift);
  for (Index p = 0; p < n; ++p)
    script.add_item((p / per_corner + moves[p]) % script.box.size(), widths, values);
  return script;
}

/// Returns the launch of the body.
template <class Op = winnow::Sum>
emulator::Launch deposit(const Script& script, Op op = {}, Emulation emulation = {}) {
  CAPTURE(script.items(), script.box.size());
  emulation.tuning.scatter.least_items_for_cells = 0;
  const auto expected = script.sums<double>();
  const Index strays = script.strays();
  const auto body = script.body<Host>();
  return emulation
      .run([&] {
        const auto grid = script.box.grid<double, Host>();
        const auto rejected = scalar<Host>(Index{-1});
        winnow::scatter(Host(), script.items(), grid, op, body, rejected);
        CHECK(identical(entries_of(grid.view()), expected));
        CHECK(value_of(rejected) == strays);
      })
      .first("scatter::body");
}

Index adds_of(const Script& script) { return std::ssize(script.adds) - script.strays(); }

TEST_CASE("a table follows drifted particles, and misses random ones") {
  const Script drifted = particles(40, 12'001, 16, 3);
  CHECK(deposit(drifted).shared_atomics > 2 * adds_of(drifted));
  const Script random = particles(60, 6001, 1, 200'000);
  CHECK(deposit(random).shared_atomics < 2 * adds_of(random));
}

TEST_CASE("bad adds leave no trace in a table, whatever their scale") {
  Script script = particles(40, 6001, 16, 3);
  for (int at = 0; at < std::ssize(script.adds); at += 37)
    script.adds[at] = {{-2, 0, 0}, std::ldexp(1.5, at % 2100 - 1076)};
  deposit(script);
  deposit(script, winnow::exact);
}

TEST_CASE("runs take over from the table or the private bins while the particles are sorted") {
  for (const Index side : {40, 12}) {
    Script script = particles(side, 30'001, 32, 0, {1, 2, 2});
    const Script drifted = particles(side, 8001, 16, 3, {1, 2, 2});
    CHECK(deposit(script).shared_atomics < (side == 40 ? 3 : 1) * adds_of(script) / 2);
    for (const int start : std::span(drifted.starts).subspan(1))
      script.starts.push_back(start + static_cast<int>(script.adds.size()));
    script.adds.insert(script.adds.end(), drifted.adds.begin(), drifted.adds.end());
    deposit(script);
  }
}

TEST_CASE("private bins have copies, and give way to a table when they are crowded") {
  const Script few = particles(2, 20'001, 1, 7, {1, 1, 1});
  CHECK(deposit(few).most_atomics_on_a_word < adds_of(few) / 8 / 32);

  // Near lanes share their bins, but not the next ones, so merging does not help.
  Script crowded{{{0, 0, 0}, {14, 14, 14}}};
  WholeNumbers values;
  for (const Index corner : random_items<Index>(40'001, 0, 5))
    crowded.add_item(corner * 100, {1, 1, 1}, values);
  CHECK(deposit(crowded).shared_atomics > 2 * adds_of(crowded));
}

TEST_CASE("lanes merge their single adds to one slot") {
  const Script sorted = particles(40, 40'001, 500, 0, {1, 1, 1});
  CHECK(deposit(sorted).shared_atomics < 3 * adds_of(sorted) / 2);
}

TEST_CASE("cells that wrap around lose nothing") {
  // Each is the largest of its scale, or of what threads combine under `fixed_point`.
  const auto repeated = [](double value) {
    Script script{{{0, 0, 0}, {20, 20, 20}}};
    const auto corners = random_items<Index>(40'001, 0, 1);
    for (const Index corner : corners)
      script.add_item(corner * 100, {1, 1, 1}, [&] { return corner == 0 ? value : -value; });
    return script;
  };
  Emulation emulation;
  emulation.device.multiprocessors = 1;
  emulation.tuning.scatter.most_first_steps = 32;
  deposit(repeated(63.75), winnow::Sum{}, emulation);
  deposit(repeated(1.99), winnow::exact, emulation);
  deposit(repeated(0x1.ffp32), winnow::exact, emulation);

  Script cancelling = repeated(0x1.fp54);
  for (int at = 0; at < 20'000; ++at)
    cancelling.adds[20'001 + at] = {{0, cancelling.adds[at].at[1], 0}, -cancelling.adds[at].value};
  deposit(cancelling, winnow::fixed_point(1), emulation);
}

TEST_CASE("exact and fixed-point sums through runs and tables") {
  for (const Index drift : {0, 3}) {
    Script script = particles(30, 14'001, 16, drift, {1, 2, 2});
    deposit(script, winnow::fixed_point(0.5));
    const auto values = spread_values<double>(std::ssize(script.adds), -70, 70);
    for (std::size_t at = 0; at < values.size(); ++at) script.adds[at].value = values[at];
    deposit(script, winnow::exact);
  }
}

TEST_CASE("lanes exchange their rows, however many of them come") {
  constexpr int n = 3001;
  const auto atoms = random_items<int>(n, -n, n - 1);
  std::vector<float> expected(3 * std::size_t{n});
  for (int i = 0; i < n; ++i) {
    for (int d = 0; d < 3 && atoms[i] >= 0; ++d)
      expected[3 * atoms[i] + d] += static_cast<float>(i + d * n);
  }
  Emulation emulation;
  emulation.tuning.scatter.least_exchanged_rows = 0;
  emulation.run([&] {
    const Matrix<float, Host> forces("forces", n, 3);
    const winnow::Accumulator sums(Host(), forces);
    in_warps(n, [&](Index i) {
      if (atoms[i] >= 0)
        sums.add_row(atoms[i], Kokkos::Array<Index, 3>{i, i + n, i + Index{2} * n});
    });
    sums.finish(Host());
    CHECK(identical(to_vector(forces), expected));
  });
}

TEST_CASE("an Accumulator merges the lanes of a warp, and folds its copies") {
  const Script script = particles(3, 20'001, 100, 0, {1, 1, 1});
  const auto body = script.body<Host>();
  const Kernels kernels = Emulation().run([&] {
    const auto grid = script.box.grid<double, Host>();
    const winnow::Accumulator sums(Host(), grid);
    in_warps(script.items(), [&](Index p) { body(static_cast<int>(p), sums); });
    sums.finish(Host());
    CHECK(identical(entries_of(grid.view()), script.sums<double>()));
  });
  CHECK(kernels.has("scatter::fold"));
}

}  // namespace test
