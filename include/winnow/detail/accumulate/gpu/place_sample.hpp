// Looks at where a few items would go, so that the device can choose a strategy by the data.
#pragma once

#include <winnow/detail/accumulate/intake.hpp>

namespace winnow::detail {

/// An intake that only keeps the last place.
struct PlaceSample : BinChecks<PlaceSample> {
  using BinChecks::BinChecks;
  Slot place = 0;

  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION void put(bool is_valid, index_t at, Real /*value*/) {
    place = is_valid ? static_cast<Slot>(at) : 0;
  }
};

template <class Producer>
KOKKOS_FORCEINLINE_FUNCTION Slot place_of(const Producer& producer, const TargetLayout& layout,
                                          index_t index) {
  PlaceSample sample(layout);
  producer.template feed_part<BatchShape<1, 1, 1>>({index, 1}, sample);
  return sample.place;
}

/// Tells whether many items go far from those that follow them, as opposed to the particles of a
/// mesh, whose totals stay in the cache however many there are.
template <AnyTeam Team, class Producer>
struct IsScatteredKernel {
  using Shared = NoSharedMemory;
  static constexpr int samples = tuned::scatter_samples;
  static constexpr int followers = tuned::sampled_followers;
  static constexpr Slot near = tuned::near_slots;

  Producer producer;
  TargetLayout layout;
  bool* is_scattered;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    int lone = 0;
    for (int sample = team.rank(); sample < samples; sample += Team::size) {
      const Range items = share_of(producer.size(), sample, samples);
      Slot first = 0;
      bool has_neighbour = false;
      WINNOW_DO_NOT_UNROLL
      for (int at = 0; at <= min(followers, items.last - items.first - 1) && !has_neighbour; ++at) {
        const Slot place = place_of(producer, layout, items.first + at);
        if (at == 0) first = place;
        has_neighbour = at > 0 && place - first + near < 2 * near;
      }
      lone += has_neighbour ? 0 : 1;
    }
    lone = team.sum(lone);
    if (team.rank() == 0) *is_scattered = tuned::samples_per_lone_one * lone > samples;
  }
};

/// Lets a kernel run only if an earlier one has found `wanted`, or always if none has looked.
struct Condition {
  const bool* found = nullptr;
  bool wanted = true;

  KOKKOS_FORCEINLINE_FUNCTION bool is_met() const { return found == nullptr || *found == wanted; }
};

}  // namespace winnow::detail
