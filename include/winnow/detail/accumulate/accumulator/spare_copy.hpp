// The totals of the CPU threads that an Accumulator has not planned for.
#pragma once

#include <winnow/detail/accumulate/common_totals.hpp>
#include <winnow/detail/backend/locks.hpp>
#include <winnow/detail/memory/allocate.hpp>

namespace winnow::detail {

/// Nothing touches its memory before the first `add`, so an unused one takes only addresses.
template <class Rule, class Exec>
class SpareCopy {
  using Total = typename Rule::Total;

 public:
  SpareCopy(const Call<Exec>& call, const Exec& exec, index_t places)
      : totals_(allocate<decltype(totals_)>(exec, call.label("spare_totals"), places)),
        state_(allocate<decltype(state_)>(exec, call.label("spare_state"))) {
    launch_range(exec, "winnow::accumulate::start", 1, Fill<State>{state_.data(), {}});
  }

  /// For any number of threads at once.
  WINNOW_DO_NOT_INLINE KOKKOS_FUNCTION void add(index_t place, Total value) const {
    State& state = *state_.data();
    if (load_relaxed(&state.is_in_use) == 0) {
      take_lock(&state.lock);
      if (state.is_in_use == 0) {
        for (std::size_t at = 0; at < totals_.size(); ++at) totals_.data()[at] = Rule::identity();
        release_word(&state.is_in_use, 1);
      }
      release_word(&state.lock, 0);
    }
    Kokkos::load_fence();
    combine_atomically<typename Rule::Operator>(totals_.data() + place, value);
  }

  /// Enqueues the combining of its totals into the first of `sums`.
  void empty_into(const Exec& exec, const StridedArray<Total>& sums) const {
    launch_range(exec, "winnow::accumulate::empty_spare", 1,
                 Empty{state_.data(), array_of(totals_), sums});
  }

 private:
  struct State {
    int is_in_use;
    int lock;
  };

  struct Empty {
    State* state;
    StridedArray<Total> totals;
    StridedArray<Total> sums;

    KOKKOS_FUNCTION void operator()(index_t /*i*/) const {
      if (state->is_in_use == 0) return;
      state->is_in_use = 0;
      for (index_t place = 0; place < totals.size; ++place) {
        // The gaps of a strided target are among its places, and must not be written.
        if (!Rule::is_identity(totals[place])) Rule::add_to(sums[place], totals[place]);
      }
    }
  };

  vector_t<Total, Exec> totals_;
  Kokkos::View<State, typename Exec::memory_space> state_;
};

}  // namespace winnow::detail
