// Tells whether a user's function is costly, with no hint from the user. A call cannot time it
// beforehand without a wait, so each goes by what earlier calls have timed.
#pragma once

#include <winnow/detail/tuning/tuning.hpp>

#include <memory>
#include <string>
#include <typeindex>

namespace winnow::detail {

enum class Pace : std::uint32_t { untimed, quick, slow };

/// What the last launch that timed a function has found, in memory that the host reaches too.
struct Timings {
  static constexpr int count = 1 << tuned::timed_turn_bits;

  Pace paces[count];
};

enum class Evaluation {
  in_engine,  ///< the function is called where the engine would load an item
  apart,      ///< a launch of its own calls it and times it, and the engine reads stored values
  probed      ///< in the engine, after a launch that only times the first items
};

struct CostProblem {
  index_t bytes;  ///< that evaluation apart would store
  Timings last;
  bool is_due;  ///< it is time to look again at a function that was cheap
};

Evaluation plan(const CostProblem& problem, const DeviceInfo& device, const Tuning& tuning);

struct CostVerdict {
  Evaluation evaluation;
  Timings* timings = nullptr;  ///< for the launch to fill, unless null
  ScratchMemory memory{};      ///< keeps those alive, since any thread may release all scratch
};

/// Plans from the record of a function on a stream. A call that a graph captures repeats the last
/// evaluation of its size, whose scratch exists. `allocate(bytes)` gives the memory of the timings.
CostVerdict recall_cost(std::type_index site, Stream stream, index_t bytes,
                        const DeviceInfo& device, ScratchMemory (*allocate)(std::size_t bytes));

void forget_costs();

template <class Space>
ScratchMemory allocate_timings(std::size_t bytes) {
  auto memory = std::make_shared<Kokkos::View<std::byte*, Space>>(
      Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("winnow::scratch")), bytes);
  std::byte* data = memory->data();
  return {std::move(memory), data, bytes};
}

/// `Site` is a type that differs between the kinds of call, and between their functions.
template <class Site, class Exec>
CostVerdict cost_of(const Exec& exec, index_t bytes) {
  return recall_cost(typeid(Site), stream_of(exec), bytes, device_info(exec),
                     allocate_timings<readback_space_t<Exec>>);
}

}  // namespace winnow::detail
