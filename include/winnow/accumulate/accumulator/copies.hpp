// The totals of an Accumulator: the target itself where that will do, or else copies of it.
#pragma once

#include <winnow/accumulate/engine/accumulate.hpp>

namespace winnow::detail {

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

  KOKKOS_FORCEINLINE_FUNCTION const Slots<Total>& slots() const { return slots_; }
  KOKKOS_FORCEINLINE_FUNCTION int count() const { return count_; }
  KOKKOS_FORCEINLINE_FUNCTION index_t slot_of(int copy, index_t place) const {
    return copy * stride_ + place;
  }

  /// Enqueues the moving of all copies into the target.
  void finish(const Exec& exec) const {
    if (owned_.data() == nullptr) return;
    constexpr int gpu_group = 32;
    const int group = is_cpu<Exec> ? count_ : gpu_group;
    const index_t places = target_.size();
    launch_range(exec, "winnow::accumulate::fold", places * ceil_div(count_ - 1, group),
                 FoldCopies<Rule>{slots_.data, {slots_, 0}, places, stride_, count_, group});
    launch_range(exec, "winnow::accumulate::narrow", places,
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
  Slots<Total> slots_;
};

}  // namespace winnow::detail
