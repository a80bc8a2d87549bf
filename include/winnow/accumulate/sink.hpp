// Sink: where one thread puts its contributions.
#pragma once

#include <winnow/accumulate/common_totals.hpp>
#include <winnow/core/strays.hpp>

namespace winnow {
namespace detail {

/// Who else writes the totals that a thread adds to. A kernel fixes this at compile time, so the
/// tests of it vanish once the body is inlined.
enum class Sharing { nobody, team, everybody };

/// A team's totals, in several copies so that updates of one bin meet less often.
template <class Total>
struct Replicas {
  Total* totals = nullptr;  ///< by bin, then by copy
  int copies = 1;           ///< a power of two
};

}  // namespace detail

/// The second parameter of a `scatter` body, for a target of T under Op. It has this type on every
/// back end and under every strategy.
template <Number T, Operator Op = Sum>
class Sink {
  using Total = typename Op::template Total<T>;
  using Common = detail::CommonTotals<Total, Op>;

 public:
  KOKKOS_FORCEINLINE_FUNCTION Sink(detail::Sharing sharing, const Common& common,
                                   const detail::Replicas<Total>& replicas, int rank)
      : sharing_(sharing),
        common_(common),
        bins_(common.size()),
        replicas_(replicas),
        copy_(rank & (replicas.copies - 1)) {}

  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  ~Sink() = default;

  /// Combines `value` into the bin. A bin out of range is counted, and the call reports it.
  template <class Bin, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Bin& bin, const Value& value) {
    static_assert(!std::floating_point<Bin>, "winnow: a bin must be an integer");
    static_assert(std::floating_point<T> || !std::floating_point<Value>,
                  "winnow: an integer target cannot take floating-point values");
    // A sum keeps a value's precision until the end. The other operators pick one of the values.
    using Taken = std::conditional_t<std::same_as<Op, Sum>, Total, T>;
    add_total(static_cast<std::int64_t>(bin), static_cast<Taken>(value));
  }

  KOKKOS_FORCEINLINE_FUNCTION detail::Strays impl_close() {
    deliver_run();
    return strays_;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void add_total(std::int64_t bin, Total value) {
    if (static_cast<std::uint64_t>(bin) >= static_cast<std::uint64_t>(bins_)) {
      strays_ = {strays_.count + 1, bin};
    } else if (sharing_ == detail::Sharing::nobody) {
      // Taking the copies in turn lets the additions to one bin overlap in the pipeline.
      Total& total = replicas_.totals[bin * replicas_.copies + copy_];
      total = Op::combine(total, value);
      copy_ = (copy_ + 1) & (replicas_.copies - 1);
    } else if (bin == run_bin_) {
      run_total_ = Op::combine(run_total_, value);
    } else {
      deliver_run();
      run_bin_ = bin;
      run_total_ = value;
    }
  }

  /// Consecutive values for one bin cost one atomic together.
  KOKKOS_FORCEINLINE_FUNCTION void deliver_run() const {
    if (run_bin_ == no_index) return;
    if (sharing_ == detail::Sharing::everybody) return common_.add(run_bin_, run_total_);
    Total* total = replicas_.totals + (static_cast<int>(run_bin_) * replicas_.copies + copy_);
    if constexpr (std::same_as<Op, Sum>) {
      detail::shared_fetch_add(total, run_total_);
    } else {
      detail::combine_by_exchange<Op>(total, run_total_);
    }
  }

  detail::Sharing sharing_;
  const Common& common_;
  std::int64_t bins_;
  detail::Replicas<Total> replicas_;
  int copy_;
  std::int64_t run_bin_ = no_index;
  Total run_total_{};
  detail::Strays strays_;
};

}  // namespace winnow
