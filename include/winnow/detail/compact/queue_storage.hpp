// The device side of AppendQueue.
#pragma once

#include <winnow/detail/backend/launch.hpp>
#include <winnow/detail/backend/locks.hpp>
#include <winnow/detail/compact/slot_claims.hpp>
#include <winnow/detail/primitives/across_teams.hpp>
#include <winnow/detail/tuning/compact.hpp>

namespace winnow::detail {

/// Padded so that shards share no cache line.
struct alignas(64) QueueShard {
  int held;
};

/// One counter serves about one request per nanosecond on a GPU, and far fewer on a CPU. So a warp
/// or thread collects its pushes in its own shard, and moves them to the queue many at a time.
template <class T>
struct QueueStorage : SlotClaims {
  static constexpr int busy = -1;

  T* items = nullptr;
  QueueShard* shards = nullptr;
  T* held_items = nullptr;
  unsigned shard_count = 0;
  int shard_capacity = 0;

  /// Shards take at most as much memory as the queue. A small queue gets none, since it sees too
  /// few pushes to need them.
  template <class Exec>
  void plan_shards(const Exec& exec, index_t queue_capacity) {
    const DeviceInfo device = device_info(exec);
    if (device.kind == DeviceKind::portable_gpu) return;  // its lanes cannot share a lock
    // Threads beyond those of `exec` get numbers too, so a CPU has spare shards.
    const int count = device.is_cpu() ? 2 * device.threads() : device.threads() / device.lanes;
    const index_t fitting =
        min(queue_capacity / count,
            max<int>(tuned::shard_bytes<Exec> / sizeof(T), tuned::least_shard_items));
    if (fitting < tuned::least_shard_items) return;
    shard_count = count;
    shard_capacity = static_cast<int>(fitting);
  }

  /// Moves a shard's first `held` items to the queue, and returns the first of `more` further
  /// slots.
  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION index_t drain(const Lanes& lanes, const T* from, int held,
                                            int more) const {
    const index_t first = claim(lanes, held + more);
    const auto fitting = static_cast<int>(clamp(capacity - first, 0, held));
    for (int i = lanes.rank(); i < fitting; i += lanes.size()) items[first + i] = from[i];
    return first + held;
  }

  KOKKOS_FORCEINLINE_FUNCTION void push(const T& item) const {
    const ActiveLanes lanes(counts);
    unsigned shard = 0;
    int held = busy;
    if (shard_count != 0) {
      shard = lanes.from_first(ActiveLanes::warp_id());
      if (shard >= shard_count) shard %= shard_count;
      held = lanes.from_first(lanes.rank() == 0 ? take_word(&shards[shard].held, busy) : busy);
    }
    T* own = held_items + index_t{shard} * shard_capacity;
    const bool stays = held != busy && held + lanes.size() <= shard_capacity;
    if (stays) {
      own[held + lanes.rank()] = item;
    } else {
      // No thread waits for a busy shard. It writes straight to the queue instead.
      if (held > 0) acquire_taken();
      const index_t slot = drain(lanes, own, max(held, 0), lanes.size()) + lanes.rank();
      if (slot < capacity) items[slot] = item;
    }
    if (held == busy) return;
    lanes.barrier();
    if (lanes.rank() == 0) release_word(&shards[shard].held, stays ? held + lanes.size() : 0);
  }
};

/// A warp in the place of ActiveLanes, where all its lanes are known to take part.
template <AnyWarp Warp>
struct AllLanes {
  KOKKOS_FORCEINLINE_FUNCTION static int rank() { return Warp::lane(); }
  KOKKOS_FORCEINLINE_FUNCTION static int size() { return Warp::lanes; }
  KOKKOS_FORCEINLINE_FUNCTION static index_t from_first(index_t value) {
    return Warp::shuffle(value, 0);
  }
};

/// Empties all shards into the queue, a warp per shard, and copies the counts out.
template <AnyTeam Team, class T>
struct SettleKernel {
  using Shared = NoSharedMemory;
  using Warp = typename Team::Warp;

  QueueStorage<T> queue;
  int* arrived;
  IndexArray attempted;
  index_t most_attempted;  ///< what that can hold
  IndexArray unused;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const index_t shard = (index_t{team.index()} * Team::size + team.rank()) / Warp::lanes;
    const int held = shard < queue.shard_count ? queue.shards[shard].held : 0;
    Warp::barrier();
    if (held > 0) {
      queue.drain(AllLanes<Warp>{}, queue.held_items + shard * queue.shard_capacity, held, 0);
      queue.shards[shard].held = 0;
    }
    if (is_last_team(team, arrived) && team.rank() == 0) {
      attempted.store(0, min(load_relaxed(&queue.counts->attempted), most_attempted));
      unused.store(0, queue.counts->unused);
    }
  }
};

}  // namespace winnow::detail
