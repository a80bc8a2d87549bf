// One row of the benchmark: Winnow, the memory floor and the peers, timed on the same data.
#pragma once

#include <benchmark/benchmark.h>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <functional>
#include <string>

namespace perf {

using Exec = Kokkos::DefaultExecutionSpace;
using Index = std::int64_t;
using Half = Kokkos::Experimental::half_t;  ///< `float`, in a build for CPUs alone
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;
using Items = Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>>;

template <class T>
using Vector = Kokkos::View<T*>;

inline constexpr bool on_gpu = !std::is_same_v<Exec, Kokkos::DefaultHostExecutionSpace>;

/// The number of items of a large row.
inline constexpr Index large = on_gpu ? Index{1} << 28 : Index{1} << 26;

class Contest {
 public:
  using Run = std::function<void()>;
  using Check = std::function<bool()>;

  explicit Contest(benchmark::State& state) : state_(state) {}

  /// Sets what clears the outputs before the run whose result is checked.
  void reset_with(const Run& reset) { reset_ = reset; }

  /// Checks one run, then records the median time from the call until the instance is idle.
  /// "winnow" is the row's subject, and other names that start so are its other interfaces.
  void time(const std::string& name, const Run& run, const Check& check);

  /// Times a kernel that only moves this many bytes.
  void time_floor(Index bytes_read, Index bytes_written);

  /// Records the scratch that Winnow holds now.
  void record_scratch();

  /// Reports the subject's time to Google Benchmark.
  void finish();

 private:
  benchmark::State& state_;
  Run reset_ = [] {};
  std::string wrong_;  ///< the row's label, which names each contender whose result was wrong
};

/// Registers a row. On the host its id gets the prefix "host-".
void add_row(const std::string& id, const std::function<void(Contest&)>& row);

/// Registers all rows. Each benchmark program defines it.
void add_rows();

void add_compact_rows();
void add_grouping_rows();
void add_kernel_rows();
void add_select_rows();
void add_quantile_rows();
void add_list_rows();
void add_strategy_rows();
void add_accumulate_rows();
void add_count_rows();
void add_data_rows();

}  // namespace perf
