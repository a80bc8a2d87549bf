// The threads that work together: a warp, a team, or either of them as a group. All threads of one
// call each of its functions together, except `fetch_add`.
#pragma once

#include <winnow/detail/backend/device_info.hpp>
#include <winnow/detail/backend/lane_mask.hpp>

namespace winnow::detail {

/// What a scan gives each thread: the sum over the threads before it, and over all of them.
template <class T>
struct Prefix {
  T before;
  T total;
};

/// Passes a value of any type through `exchange`, which takes a word.
template <class T, class Exchange>
KOKKOS_FORCEINLINE_FUNCTION T by_words(const T& value, const Exchange& exchange) {
  struct {
    std::uint32_t at[ceil_div(sizeof(T), sizeof(std::uint32_t))];
  } words{};
  memcpy(&words, &value, sizeof(T));
  WINNOW_UNROLL
  for (std::uint32_t& word : words.at) word = exchange(word);
  T other = value;
  memcpy(static_cast<void*>(&other), &words, sizeof(T));
  return other;
}

/// What warps and teams both do.
template <class G>
concept HasCollectives = requires(const G& group, int number, std::uint64_t key) {
  // Orders the threads' accesses to shared memory.
  group.barrier();
  { group.scan(number) } -> std::same_as<Prefix<int>>;
  { group.sum(number) } -> std::same_as<int>;
  // The least of the threads' values, which are unsigned and of 32 or 64 bits.
  { group.least(key) } -> std::same_as<std::uint64_t>;
  // Addition to shared memory that is atomic among the threads.
  { G::fetch_add(&number, number) } -> std::same_as<int>;
};

/// Only a warp's `barrier` orders its accesses to memory.
template <class W>
concept AnyWarp = HasCollectives<W> && requires(bool flag, int number, std::uint32_t word) {
  requires W::lanes >= 1;
  { W::lane() } -> std::same_as<int>;
  { W::any(flag) } -> std::same_as<bool>;
  // The lanes whose flag is set.
  { W::ballot(flag) } -> std::same_as<LaneMask>;
  // The lanes that pass the same word, which has the given number of bits, at most 8.
  { W::match(word, number) } -> std::same_as<LaneMask>;
  // The word of the given lane, which must be one of its own.
  { W::shuffle(word, number) } -> std::same_as<std::uint32_t>;
  // The same for a value of any type.
  { W::from_lane(flag, number) } -> std::same_as<bool>;
  // Takes the bits of items that the lanes read in turns of so many each, and gives lane l the bits
  // of items 32 l to 32 l + 31.
  { W::template to_item_order<1>(word) } -> std::same_as<std::uint32_t>;
};

/// A team, or one of its warps as a WarpGroup.
template <class G>
concept AnyGroup = HasCollectives<G> && requires(const G& group) {
  requires G::size >= 1;
  // Whether it is one thread alone, as on a CPU. Such a thread wants loops that vectorise, few
  // branches and consecutive memory.
  { G::is_serial } -> std::convertible_to<bool>;
  // This thread's place in the group.
  { group.rank() } -> std::same_as<int>;
};

/// Each collective of a team is also a barrier. `T::launch(exec, label, teams, kernel)` enqueues
/// `kernel(team, shared)` for so many teams, where `Kernel::Shared` starts uninitialised.
template <class T>
concept AnyTeam = AnyGroup<T> && AnyWarp<typename T::Warp> && requires(const T& team, bool flag) {
  { T::shape } -> std::convertible_to<TeamShape>;
  { T::has_warps } -> std::convertible_to<bool>;
  // Whether a team may spin until a team of lower index has written something.
  { T::has_forward_progress } -> std::convertible_to<bool>;
  // Whether it has a `launch_with_memory`, for shared memory whose size is chosen at run time.
  { T::has_dynamic_memory } -> std::convertible_to<bool>;
  // This team's place among the `count()` teams of the launch.
  { team.index() } -> std::same_as<int>;
  { team.count() } -> std::same_as<int>;
  // The number of threads whose flag is set.
  { team.votes(flag) } -> std::same_as<int>;
};

}  // namespace winnow::detail
