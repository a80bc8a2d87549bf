// Accumulator: accumulation inside kernels that the user launches.
#pragma once

#include <winnow/accumulate/engine/accumulate.hpp>

namespace winnow {
namespace detail {

/// Which copy of the totals a thread adds to: its own on a CPU, and one that few other warps use on
/// a GPU.
template <class Exec, bool = is_cpu<Exec>>
struct CopyChooser {
  explicit CopyChooser(const Exec& /*exec*/) {}

  static int threads() { return 0; }

  /// The copies stay in a GPU's cache.
  static int copies(index_t bytes) { return items_within(8 << 20, bytes, 4096); }
  KOKKOS_FORCEINLINE_FUNCTION static int own(int copies) {
    return static_cast<int>(ActiveLanes::seat() * golden_word >> 16U) & (copies - 1);
  }
};

template <class Exec>
struct CopyChooser<Exec, true> {
  Kokkos::Experimental::UniqueToken<Exec, Kokkos::Experimental::UniqueTokenScope::Global> token;

  explicit CopyChooser(const Exec& exec) : token(exec) {}

  int threads() const { return token.size(); }

  /// Zero if copies for all threads would outgrow the caches.
  int copies(index_t bytes) const {
    return bytes * token.size() <= cpu_team_bytes ? token.size() : 0;
  }

  /// A CPU thread's token is its number, and needs no release.
  KOKKOS_FORCEINLINE_FUNCTION int own(int /*copies*/) const { return token.acquire(); }
};

/// Combines a group of copies of one slot into copy 0.
template <class Rule>
struct FoldCopies {
  using Total = typename Rule::Total;

  Total* totals;
  CommonTotals<Rule> common;
  index_t slots;
  index_t stride;
  int copies;
  int group;

  KOKKOS_FUNCTION void operator()(index_t at) const {
    const index_t slot = at % slots;
    const index_t first = 1 + at / slots * group;
    Total sum = Rule::identity();
    for (index_t copy = first; copy < min(first + group, copies); ++copy)
      sum = Rule::combine(sum, totals[copy * stride + slot]);
    for (index_t copy = first; copy < min(first + group, copies); ++copy)
      totals[copy * stride + slot] = Rule::identity();
    if (group >= copies) return Rule::add_to(totals[slot], sum);
    common.add(!Rule::is_identity(sum), slot, sum);
  }
};

/// Where a CPU has no room for copies, each thread gathers the values for its latest slots, so that
/// threads do not queue for the hot ones.
template <class Rule>
struct Gathered {
  static constexpr int per_thread_bits = 12;

  index_t slot;
  typename Rule::Total total;

  KOKKOS_FORCEINLINE_FUNCTION static index_t place_of(int thread, index_t slot) {
    return index_t{thread} << per_thread_bits |
           static_cast<std::uint32_t>(slot) * golden_word >> (word_bits - per_thread_bits);
  }

  KOKKOS_FORCEINLINE_FUNCTION void pass_on(const CommonTotals<Rule>& common) {
    common.add(!Rule::is_identity(total), slot, total);
    total = Rule::identity();
  }
};

template <class Rule>
struct PassOnGathered {
  Gathered<Rule>* gathered;
  CommonTotals<Rule> common;

  KOKKOS_FUNCTION void operator()(index_t at) const { gathered[at].pass_on(common); }
};

struct HandOverStrays {
  Strays* strays;
  StrayReport report;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const {
    report.write(*strays);
    *strays = {};
  }
};

}  // namespace detail

/// Takes the place of a `ScatterView` over `target`, a View of rank 1 or 2. Capture it by value,
/// call `add` in any number of kernels on Exec, and then `finish`. Copies share their state. The
/// target must be left alone from the first `add` until `finish` has run.
template <AnyView View, Operator Op = Sum, ExecutionSpace Exec = typename View::execution_space>
class Accumulator {
  using T = item_t<View>;
  using Real = detail::real_t<T>;
  using Rule = detail::rule_t<T, Op>;
  using Total = typename Rule::Total;
  using Gathered = detail::Gathered<Rule>;
  using index_t = std::int64_t;

 public:
  /// Allocates, and enqueues the initialisation on `exec`.
  Accumulator(const Exec& exec, const View& target, Op /*op*/ = {})
      : view_(target),
        target_(detail::target_of(target)),
        chooser_(exec),
        stride_(detail::ceil_div(target_.size() + 1, padding) * padding),
        copies_(chooser_.copies(stride_ * static_cast<index_t>(sizeof(Total)))),
        common_({}, 0) {
    const detail::Call<Exec> call("winnow::Accumulator");
    detail::check_target<Op>(call, target);
    if constexpr (std::same_as<Total, Real>) slots_ = target_.places;
    if (!std::same_as<Total, Real> || !target_.is_one_row() || copies_ > 1 || has_own_copies()) {
      const index_t count = stride_ * detail::max(copies_, 1);
      totals_ = detail::allocate<decltype(totals_)>(exec, call.label("totals"), count);
      slots_ = {totals_.data(), 1, count};
      detail::launch_range(exec, "winnow::accumulate::start", count,
                           detail::Fill<Total>{slots_.data, Rule::identity()});
    }
    common_ = {slots_, 0};
    if (detail::is_cpu<Exec> && !has_own_copies()) {
      const index_t count = index_t{chooser_.threads()} << Gathered::per_thread_bits;
      gathered_ = detail::allocate<decltype(gathered_)>(exec, call.label("gathered"), count);
      detail::launch_range(exec, "winnow::accumulate::start", count,
                           detail::Fill<Gathered>{gathered_.data(), {0, Rule::identity()}});
    }
    strays_ = detail::allocate<decltype(strays_)>(exec, call.label("strays"));
    detail::launch_range(exec, "winnow::accumulate::start", 1,
                         detail::Fill<detail::Strays>{strays_.data(), {}});
  }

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
    intake.strays().add_to(strays_.data());
  }

  /// Completes the target, waits for `exec`, and is then ready for more. Throws `std::out_of_range`
  /// if an entry did not exist; all other values have arrived. With the rank-0 View `rejected` it
  /// only enqueues, and writes their number there, or the largest that the View can hold.
  template <AnyView... Rejected>
  requires(sizeof...(Rejected) <= 1) void finish(const Exec& exec,
                                                 const Rejected&... rejected) const {
    const detail::Call<Exec> call("winnow::Accumulator::finish");
    (call.template check_index_output<0>(rejected, 0, view_), ...);
    detail::report_strays(
        call, exec, view_,
        [&](const detail::StrayReport& report) {
          detail::launch_range(exec, "winnow::accumulate::pass_on",
                               static_cast<index_t>(gathered_.size()),
                               detail::PassOnGathered<Rule>{gathered_.data(), common_});
          if (totals_.data() != nullptr) fold(exec);
          detail::launch_range(exec, "winnow::accumulate::strays", 1,
                               detail::HandOverStrays{strays_.data(), report});
        },
        rejected...);
  }

 private:
  /// Keeps copies out of each other's cache lines.
  static constexpr index_t padding = (detail::is_cpu<Exec> ? 128 : 32) / sizeof(Total);

  enum FirstColumn { first_column };

  class Intake : public detail::BinChecks<Intake> {
   public:
    KOKKOS_FORCEINLINE_FUNCTION explicit Intake(const Accumulator& owner)
        : detail::BinChecks<Intake>(owner.target_.layout), owner_(owner) {}

    template <class Number>
    KOKKOS_FORCEINLINE_FUNCTION void put(bool holds, index_t place, Number number) const {
      auto value = static_cast<Total>(number);
      if (owner_.has_own_copies()) [[likely]] {
        const int copy = owner_.chooser_.own(owner_.copies_);
        if (holds) Rule::add_to(owner_.slots_.data[copy * owner_.stride_ + place], value);
        return;
      }
      if (detail::is_cpu<Exec>) {
        if (!holds) return;
        Gathered& gathered =
            owner_.gathered_.data()[Gathered::place_of(owner_.chooser_.own(0), place)];
        if (gathered.slot != place) gathered.pass_on(owner_.common_);
        gathered = {place, Rule::combine(gathered.total, value)};
        return;
      }
      const index_t first = owner_.chooser_.own(owner_.copies_) * owner_.stride_;
      // Neighbouring lanes may be adding to different accumulators.
      const auto address =
          reinterpret_cast<std::intptr_t>(&owner_.slots_[holds ? first + place : 0]);
      if (detail::compare_neighbours(holds, address).have_runs) {
        holds = detail::merge_lane_runs(holds, address, value, [](Total left, Total right) {
          return Rule::combine(left, right);
        });
      }
      owner_.common_.add(holds, first + place, value);
    }

   private:
    const Accumulator& owner_;
  };

  KOKKOS_FORCEINLINE_FUNCTION bool has_own_copies() const {
    return detail::is_cpu<Exec> && copies_ > 0;
  }

  void fold(const Exec& exec) const {
    const int group = detail::is_cpu<Exec> ? copies_ : 32;
    const index_t slots = target_.size();
    if (copies_ > 1) {
      detail::launch_range(
          exec, "winnow::accumulate::fold", slots * detail::ceil_div(copies_ - 1, group),
          detail::FoldCopies<Rule>{totals_.data(), common_, slots, stride_, copies_, group});
    }
    detail::launch_range(exec, "winnow::accumulate::narrow", slots,
                         detail::NarrowTotals<Real, Op>{totals_.data(), target_, 0});
  }

  View view_;
  detail::Target<Real> target_;
  detail::CopyChooser<Exec> chooser_;
  index_t stride_;
  int copies_;
  detail::vector_t<Total, Exec> totals_;  ///< empty if values go straight into the target
  detail::vector_t<Gathered, Exec> gathered_;
  detail::Slots<Total> slots_;
  detail::CommonTotals<Rule> common_;
  Kokkos::View<detail::Strays, typename Exec::memory_space> strays_;
};

}  // namespace winnow
