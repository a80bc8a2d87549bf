#include "contest.hpp"

#include <winnow/core/scratch.hpp>

#include <algorithm>
#include <chrono>
#include <vector>

namespace perf {
namespace {

double median_microseconds(const Contest::Run& run) {
  constexpr double budget = 3e4;
  constexpr std::size_t least_runs = on_gpu ? 3 : 7;
  constexpr std::size_t most_runs = 501;
  std::vector<double> times;
  for (double spent = 0;
       times.size() < least_runs || (spent < budget && times.size() < most_runs);) {
    const auto start = std::chrono::steady_clock::now();
    run();
    Exec().fence();
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    times.push_back(time.count());
    spent += time.count();
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace

struct alignas(16) Packet {
  std::uint64_t low;
  std::uint64_t high;
};

/// Reads all of `in`, and copies an evenly spread part of it to `out`.
struct MoveBytes {
  static constexpr int lanes = on_gpu ? 256 : 1;
  static constexpr int per_thread = on_gpu ? 4 : 256;
  static constexpr int per_block = lanes * per_thread;

  const Packet* in;
  Packet* out;
  double written_share;

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const Index block = thread / lanes;
    const Packet* from = in + block * per_block + thread % lanes;
    const auto out_block = static_cast<Index>(static_cast<double>(block) * written_share);
    Packet* to = out + out_block * per_block + thread % lanes;
    if (static_cast<Index>(static_cast<double>(block + 1) * written_share) != out_block) {
      Packet packets[per_thread];
      for (Index j = 0; j < per_thread; ++j) packets[j] = from[j * lanes];
      for (Index j = 0; j < per_thread; ++j) to[j * lanes] = packets[j];
    } else {
      std::uint64_t bits = 0;
      for (Index j = 0; j < per_thread; ++j) bits ^= from[j * lanes].low ^ from[j * lanes].high;
      if (bits == 1) to->low = bits;
    }
  }
};

void Contest::time(const std::string& name, const Run& run, const Check& check) {
  reset_();
  run();
  if (!check()) state_.SetLabel(wrong_ += " WRONG: " + name);
  state_.counters[name] = median_microseconds(run);
}

void Contest::time_floor(Index bytes_read, Index bytes_written) {
  constexpr Index block_bytes = MoveBytes::per_block * sizeof(Packet);
  const Index blocks = std::max(bytes_read, bytes_written) / block_bytes + 1;
  const Vector<Packet> in("in", blocks * MoveBytes::per_block);
  const Vector<Packet> out("out", (bytes_written / block_bytes + 2) * MoveBytes::per_block);
  Kokkos::parallel_for(
      Range(0, static_cast<Index>(in.size())), KOKKOS_LAMBDA(Index i) {
        in(i) = {static_cast<std::uint64_t>(i) * 0x9E3779B97F4A7C15U, 2};
      });
  const MoveBytes move{
      in.data(), out.data(),
      static_cast<double>(bytes_written) / static_cast<double>(blocks * block_bytes)};
  Exec().fence();
  state_.counters["floor"] =
      median_microseconds([&] { Kokkos::parallel_for(Range(0, blocks * MoveBytes::lanes), move); });
}

void Contest::record_scratch() {
  state_.counters["scratch MiB"] = static_cast<double>(winnow::scratch_bytes()) / (1 << 20);
}

void Contest::finish() {
  while (state_.KeepRunning()) state_.SetIterationTime(state_.counters["winnow"] * 1e-6);
}

void add_row(const std::string& id, const std::function<void(Contest&)>& row) {
  const auto run_row = [row](benchmark::State& state) {
    Contest contest(state);
    row(contest);
    contest.finish();
    winnow::release_scratch();
  };
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): Google Benchmark owns the row.
  benchmark::RegisterBenchmark(((on_gpu ? "" : "host-") + id).c_str(), run_row)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMicrosecond);
}

}  // namespace perf
