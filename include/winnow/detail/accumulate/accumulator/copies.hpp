// The totals of an Accumulator: the target itself where that will do, or else copies of it.
#pragma once

#include <winnow/detail/accumulate/sections.hpp>
#include <winnow/detail/memory/allocate.hpp>

namespace winnow::detail {

/// Combines a group of copies of one slot into `sums`.
template <class Rule>
struct FoldCopies {
  using Total = typename Rule::Total;

  Total* totals;
  index_t stride;
  Range copies;
  int group;
  StridedArray<Total> sums;
  CommonTotals<Rule> common{sums, 0};

  index_t size() const { return sums.size * ceil_div(copies.last - copies.first, group); }

  KOKKOS_FUNCTION void operator()(index_t at) const {
    const index_t slot = at % sums.size;
    const index_t first = copies.first + at / sums.size * group;
    const index_t last = min(first + group, copies.last);
    Total sum = Rule::identity();
    for (index_t copy = first; copy < last; ++copy)
      sum = Rule::combine(sum, totals[copy * stride + slot]);
    for (index_t copy = first; copy < last; ++copy) totals[copy * stride + slot] = Rule::identity();
    if (Rule::is_identity(sum)) return;
    if (group >= copies.last) return Rule::add_to(sums[slot], sum);
    common.add(true, slot, sum);
  }
};

/// Reports an Accumulator's bad bins, and starts their count anew.
struct HandOverBadBins {
  BadBins* bad_bins;
  ErrorReport report;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const {
    report.write(*bad_bins);
    *bad_bins = {};
  }
};

/// Spares `hand_over` a launch of its own.
template <class Body>
struct ThenHandOver {
  Body body;
  index_t count;
  HandOverBadBins hand_over;

  KOKKOS_FUNCTION void operator()(index_t at) const { at < count ? body(at) : hand_over(at); }
};

template <class Real, class Op, class Exec>
class Copies {
 public:
  using Rule = rule_t<Real, Op>;
  using Total = typename Rule::Total;

  static index_t bytes_of_one(const Target<Real>& target) {
    return stride_of(target) * index_t{sizeof(Total)};
  }

  /// A `count` of zero asks for no copy unless the target's type or shape needs one.
  Copies(const Call<Exec>& call, const Exec& exec, const Target<Real>& target, int count)
      : target_(target), stride_(stride_of(target)), count_(max(count, 1)) {
    if constexpr (std::same_as<Total, Real>) {
      slots_ = target.places;
      if (count == 0 && target.is_one_row()) return;
    }
    owned_ = allocate<decltype(owned_)>(exec, call.label("totals"), stride_ * count_);
    slots_ = {owned_.data(), 1, stride_ * count_};
    launch_range(exec, "winnow::accumulate::start", slots_.size,
                 Fill<Total>{slots_.data, Rule::identity()});
  }

  KOKKOS_FORCEINLINE_FUNCTION const StridedArray<Total>& slots() const { return slots_; }
  KOKKOS_FORCEINLINE_FUNCTION const TargetLayout& layout() const { return target_.layout; }
  KOKKOS_FORCEINLINE_FUNCTION int count() const { return count_; }
  KOKKOS_FORCEINLINE_FUNCTION index_t slot_of(int copy, index_t place) const {
    return copy * stride_ + place;
  }

  /// The copies that are not the target itself.
  int owned_count() const { return owned_.data() == nullptr ? 0 : count_; }

  /// Enqueues the moving of all copies into the target.
  void finish(const Exec& exec, const HandOverBadBins& hand_over) const {
    const auto end_with = [&]<class Body>(const char* label, index_t count, const Body& body) {
      launch_range(exec, label, count + 1, ThenHandOver<Body>{body, count, hand_over});
    };
    const int group = is_cpu<Exec> ? count_ : tuned::folded_per_thread;
    if constexpr (std::same_as<Total, Real>) {
      if (target_.is_one_row()) {
        const Range copies{0, owned_count()};
        const FoldCopies<Rule> fold{slots_.data, stride_, copies, group, target_.places};
        return end_with("winnow::accumulate::fold", fold.size(), fold);
      }
    }
    const FoldCopies<Rule> fold{
        slots_.data, stride_, {1, count_}, group, {slots_.data, 1, target_.size()}};
    launch_range(exec, "winnow::accumulate::fold", fold.size(), fold);
    end_with("winnow::accumulate::narrow", target_.size(),
             NarrowTotals<Real, Op>{slots_.data, target_, 0});
  }

 private:
  /// Keeps copies out of each other's cache lines.
  static index_t stride_of(const Target<Real>& target) {
    constexpr index_t padding = (is_cpu<Exec> ? 128 : 32) / sizeof(Total);
    return ceil_div(target.size() + 1, padding) * padding;
  }

  Target<Real> target_;
  index_t stride_;
  int count_;
  vector_t<Total, Exec> owned_;
  StridedArray<Total> slots_;
};

}  // namespace winnow::detail
