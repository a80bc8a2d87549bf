// Times one loop by hand and through each of Winnow's interfaces. A loop is a functor
// `loop(i, sink)`, which takes any sink.
#pragma once

#include "../data.hpp"

#include <winnow/accumulate.hpp>

#include <Kokkos_ScatterView.hpp>

namespace perf {

template <class Data>
using Grid = Kokkos::View<Data, Kokkos::LayoutRight>;

/// Gives the access of a ScatterView the functions of a sink. On a GPU it adds by atomics, and on a
/// CPU into a copy per thread.
template <class Access>
struct AccessSink {
  const Access& access;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void add(int i, T value) const {
    access(i) += value;
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void add(int i, int j, T value) const {
    access(i, j) += value;
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void add(int i, int j, int k, T value) const {
    access(i, j, k) += value;
  }
  template <class Row>
  KOKKOS_FORCEINLINE_FUNCTION void add_row(int i, const Row& row) const {
    for (int j = 0; j < static_cast<int>(Row::size()); ++j) access(i, j) += row[j];
  }
};

template <class Loop, class Scatter, class... Partial>
struct ThroughScatterView {
  Loop loop;
  Scatter scatter;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, Partial&... partial) const {
    const auto access = scatter.access();
    AccessSink<decltype(access)> sink{access};
    loop(i, sink, partial...);
  }
};

template <class Loop, class Accumulator>
struct ThroughAccumulator {
  Loop loop;
  Accumulator accumulator;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i) const { loop(i, accumulator); }
};

/// Whether two targets differ by at most `tolerance` times their largest entry.
template <class Target>
bool nearly_equal(const Target& actual, const Target& expected, double tolerance) {
  const auto* left = actual.data();
  const auto* right = expected.data();
  const Range all(0, static_cast<Index>(expected.size()));
  double largest = 0;
  Kokkos::parallel_reduce(
      all, KOKKOS_LAMBDA(Index i, double& most) { most = fmax(most, fabs(double{right[i]})); },
      Kokkos::Max<double>(largest));
  Index apart = 0;
  Kokkos::parallel_reduce(
      all,
      KOKKOS_LAMBDA(Index i, Index & sum) {
        sum += fabs(double{left[i]} - right[i]) <= tolerance * largest ? 0 : 1;
      },
      apart);
  return apart == 0 && largest > 0;
}

template <class Target>
class LoopContest {
 public:
  LoopContest(Contest& contest, const Target& target, int n)
      : contest_(contest), target_(target), expected_("expected", target.layout()), n_(n) {
    contest.reset_with([target] { Kokkos::deep_copy(target, 0); });
  }

  /// Comes first, since it gives the result that the others must have. `result` is of a reduction.
  template <class Loop, class... Result>
  void by_hand(const Loop& loop, Result&... result) {
    auto scatter = Kokkos::Experimental::create_scatter_view(target_);
    const ThroughScatterView<Loop, decltype(scatter), Result...> kernel{loop, scatter};
    const auto run = [&] {
      scatter.reset_except(target_);
      if constexpr (sizeof...(Result) == 0) {
        Kokkos::parallel_for(Items(0, n_), kernel);
      } else {
        Kokkos::parallel_reduce(Items(0, n_), kernel, result...);
      }
      Kokkos::Experimental::contribute(target_, scatter);
    };
    contest_.time("by hand", run, [&] {
      Kokkos::deep_copy(expected_, target_);
      return true;
    });
  }

  template <class Loop, class Op = winnow::Sum>
  void scatter(const Loop& loop, Op op = {}, const std::string& name = "winnow") {
    time(name, [&] { winnow::scatter(Exec(), n_, target_, op, loop, rejected_); });
  }

  /// With an Accumulator that is kept, and with one that is made for each step.
  template <class Loop>
  void accumulators(const Loop& loop) {
    using Accumulator = winnow::Accumulator<Target>;
    const auto step = [&](const Accumulator& accumulator) {
      Kokkos::parallel_for(Items(0, n_), ThroughAccumulator<Loop, Accumulator>{loop, accumulator});
      accumulator.finish(Exec(), rejected_);
    };
    const Accumulator kept(Exec(), target_);
    time("winnow Accumulator", [&] { step(kept); });
    time("winnow new Accumulator", [&] { step(Accumulator(Exec(), target_)); });
  }

  void time(
      const std::string& name, const Contest::Run& run,
      const Contest::Check& check_more = [] { return true; }) {
    constexpr double tolerance = sizeof(typename Target::value_type) == sizeof(float) ? 1e-4 : 1e-8;
    contest_.time(name, run, [&] {
      return nearly_equal(target_, expected_, tolerance) && value_of(rejected_) == 0 &&
             check_more();
    });
  }

 private:
  Contest& contest_;
  Target target_;
  Target expected_;
  Kokkos::View<int> rejected_{"rejected"};
  int n_;
};

void add_deposit_rows();
void add_force_rows();
void add_bin_rows();
void add_costly_rows();
void add_few_rows();
void add_particle_rows();
void add_cell_rows();
void add_nearest_rows();

}  // namespace perf
