// Accumulator: accumulation inside kernels that the user launches.
#pragma once

#include <winnow/detail/accumulate/accumulator/strategies.hpp>
#include <winnow/detail/accumulate/checks.hpp>

namespace winnow {

/// Takes the place of a `ScatterView` over `target`, a View of rank 1 or 2. Capture it by value,
/// call `add` in any number of kernels on Exec, and then `finish`. Copies share their state. The
/// target must be left alone from the first `add` until `finish` has run.
template <AnyView View, Operator Op = Sum, ExecutionSpace Exec = typename View::execution_space>
class Accumulator {
  using T = item_t<View>;
  using Real = detail::real_t<T>;
  using Strategy = std::conditional_t<detail::is_cpu<Exec>, detail::ByThreads<Real, Op, Exec>,
                                      detail::ByWarps<Real, Op, Exec>>;

 public:
  /// Allocates, and enqueues the initialisation on `exec`.
  Accumulator(const Exec& exec, const View& target, Op /*op*/ = {})
      : Accumulator(detail::Call<Exec>("winnow::Accumulator"), exec, target, target.use_count()) {}

  /// Combines `value` into an entry of the target. One that does not exist is counted, and `finish`
  /// reports it.
  template <class Bin, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Bin& bin, const Value& value) const {
    static_assert(detail::view_rank<View> == 1,
                  "winnow::Accumulator: a target of rank 2 needs add(bin, column, value)");
    add(bin, first_column, value);
  }

  template <class Bin, class Column, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Bin& bin, const Column& column,
                                       const Value& value) const {
    Intake intake(*this);
    if constexpr (detail::view_rank<View> == 1 && !detail::is_complex<T> &&
                  std::same_as<Column, FirstColumn>) {
      intake.add(detail::to_bin(bin), detail::taken_by<T, Op>(value));
    } else {
      intake.add(detail::to_bin(bin), detail::to_bin(column), detail::taken_by<T, Op>(value));
    }
    intake.bad_bins().add_to(bad_bins_.data());
  }

  /// Completes the target, waits for `exec`, and is then ready for more. Throws `std::out_of_range`
  /// if an entry did not exist; all other values have arrived. With the rank-0 View `rejected` it
  /// only enqueues, and writes their number there, or the largest that the View can hold.
  /// Throws `std::invalid_argument` if no one else holds the target, as after `Kokkos::resize`.
  template <AnyView... Rejected>
  requires(sizeof...(Rejected) <= 1) void finish(const Exec& exec,
                                                 const Rejected&... rejected) const {
    const detail::Call<Exec> call("winnow::Accumulator::finish");
    // Each copy of this object holds both Views once.
    if (holds_target_ && view_.use_count() <= bad_bins_.use_count()) {
      call.refuse("no one else holds the target, " + detail::describe(view_) +
                  "; after resizing or replacing it, make a new Accumulator");
    }
    (call.template check_index_output<0>(rejected, 0, view_), ...);
    detail::report_errors(
        call, exec, view_,
        [&](const detail::ErrorReport& report) {
          strategy_.finish(exec, {bad_bins_.data(), report});
        },
        rejected...);
  }

 private:
  enum FirstColumn { first_column };

  class Intake : public detail::BinChecks<Intake> {
   public:
    KOKKOS_FORCEINLINE_FUNCTION explicit Intake(const Accumulator& owner)
        : detail::BinChecks<Intake>(owner.strategy_.layout()), strategy_(owner.strategy_) {}

    template <class Number>
    KOKKOS_FORCEINLINE_FUNCTION void put(bool is_valid, std::int64_t place, Number number) const {
      strategy_.add(is_valid, place, static_cast<detail::total_t<T, Op>>(number));
    }

   private:
    const Strategy& strategy_;
  };

  Accumulator(const detail::Call<Exec>& call, const Exec& exec, const View& target, int holders)
      : view_((detail::check_target<Op>(call, target), target)),
        holds_target_(view_.use_count() > holders),

        strategy_(call, exec, detail::target_of(target)),
        bad_bins_(detail::allocate<decltype(bad_bins_)>(exec, call.label("bad_bins"))) {
    detail::launch_range(exec, "winnow::accumulate::start", 1,
                         detail::Fill<detail::BadBins>{bad_bins_.data(), {}});
  }

  // Keep these small. Kokkos passes a lambda of over 512 bytes through constant memory, which waits
  // for earlier kernels and cannot be captured in a graph.
  View view_;
  bool
      holds_target_;  ///< an unmanaged View may tell the holders of its memory, but is none of them
  Strategy strategy_;
  Kokkos::View<detail::BadBins, typename Exec::memory_space> bad_bins_;
};

}  // namespace winnow
