// Launch patterns that the engines share.
#pragma once

#include <winnow/detail/backend/backend.hpp>

namespace winnow::detail {

/// The shared memory of a kernel that needs none.
struct NoSharedMemory {};

/// Enqueues `body(i)` for every i in [0, count).
template <class Exec, class Body>
void launch_range(const Exec& exec, const char* label, index_t count, const Body& body) {
  if (count <= 0) return;
  if constexpr (is_cpu<Exec>) {
    launch_on_cpu(exec, label, count, body);
  } else {
    enqueue(label, range_policy_t<Exec>(exec, 0, count), body);
  }
}

template <class T>
struct Fill {
  T* data;
  T value;
  KOKKOS_FUNCTION void operator()(index_t i) const { data[i] = value; }
};

struct alignas(vector_bytes) ZeroVector {
  std::uint32_t words[vector_bytes / sizeof(std::uint32_t)];
};

template <class Exec>
struct ClearWords {
  static constexpr int per_thread = is_cpu<Exec> ? 4096 : 4;
  std::uint32_t* words;
  index_t count;

  KOKKOS_FUNCTION void operator()(index_t part) const {
    std::uint32_t* first = words + part * per_thread;
    const index_t left = count - part * per_thread;
    if (!is_cpu<Exec> && left >= per_thread && is_vector_aligned<per_thread>(first)) {
      *reinterpret_cast<ZeroVector*>(first) = {};
    } else {
      for (index_t i = 0; i < min(left, per_thread); ++i) first[i] = 0;
    }
  }
};

/// Enqueues the zeroing of `count` words.
template <class Exec>
WINNOW_DO_NOT_INLINE void clear_words(const Exec& exec, std::uint32_t* words, index_t count) {
  launch_range(exec, "winnow::clear", ceil_div(count, ClearWords<Exec>::per_thread),
               ClearWords<Exec>{words, count});
}

/// The greatest of a group's values, which are as for its `least`.
template <class Group, std::unsigned_integral T>
KOKKOS_FORCEINLINE_FUNCTION T greatest(const Group& group, T value) {
  return ~group.least(static_cast<T>(~value));
}

/// True in the one team that gets here last, which then sees what all teams wrote before.
/// `*arrived` must be zero at the launch, and is zero again after it.
template <class Team>
KOKKOS_FUNCTION bool is_last_team(const Team& team, int* arrived) {
  team.barrier();
  if (team.count() == 1) return true;
  bool last = false;
  if (team.rank() == 0) {
    Kokkos::memory_fence();
    last = Kokkos::atomic_fetch_add(arrived, 1) == team.count() - 1;
    if (last) {
      store_relaxed(arrived, 0);
      Kokkos::memory_fence();
    }
  }
  return team.votes(last) != 0;
}

/// Zero at the launch of a kernel that shares its work by `for_claimed`, and again after it.
struct Claims {
  index_t taken;
  int arrived;
};

/// Calls `use(unit)` in one team for each unit in [0, count). Teams that finish early take more.
template <class Team, class Use>
KOKKOS_FORCEINLINE_FUNCTION void for_claimed(const Team& team, index_t count, Claims* claims,
                                             const Use& use) {
  const bool one_each = count <= team.count();
  for (index_t unit = team.index(); unit < count;) {
    use(unit);
    if (one_each) return;
    const index_t taken = team.rank() == 0 ? Kokkos::atomic_fetch_add(&claims->taken, 1) : 0;
    unit = team.count() + team.scan(taken).total;
  }
  if (!one_each && is_last_team(team, &claims->arrived) && team.rank() == 0) claims->taken = 0;
}

/// The teams to launch for `count` short units. A GPU hands those out faster than teams can claim.
template <class Team, class Exec>
int claiming_teams(const Exec& exec, index_t count) {
  constexpr int most_teams = 1 << 24;
  return static_cast<int>(min(count, Team::size == 1 ? Team::resident(exec) : most_teams));
}

/// Calls `store(i, sum)` with `carried` plus the sum of `count(j)` over the j in `range` before i.
/// Returns that sum for the end of the range. Each thread takes PerThread consecutive counts at
/// once.
template <int PerThread = 8, class Team, class T, class Count, class Store>
KOKKOS_FUNCTION T scan_counts(const Team& team, Range range, T carried, const Count& count,
                              const Store& store) {
  for (index_t done = range.first; done < range.last; done += PerThread * Team::size) {
    const index_t first = done + PerThread * team.rank();
    T own[PerThread];
    T sum = 0;
    WINNOW_UNROLL
    for (int j = 0; j < PerThread; ++j) {
      own[j] = first + j < range.last ? count(first + j) : 0;
      sum += own[j];
    }
    const Prefix<T> prefix = team.scan(sum);
    T before = carried + prefix.before;
    WINNOW_UNROLL
    for (int j = 0; j < PerThread; ++j) {
      if (first + j < range.last) store(first + j, before);
      before += own[j];
    }
    carried += prefix.total;
  }
  return carried;
}

/// Replaces `counts[0, size)` by the sums of the counts before each, and returns the sum of all.
/// Every sum starts from `earlier`.
template <class Team, class T>
KOKKOS_FUNCTION T scan_in_place(const Team& team, T* counts, index_t size, T earlier = 0) {
  return scan_counts(
      team, {0, size}, earlier, [&](index_t i) { return counts[i]; },
      [&](index_t i, T sum) { counts[i] = sum; });
}

/// As `scan_in_place`, and stores the sum of all at `counts[size]` too.
template <class Team, class T>
KOKKOS_FUNCTION T counts_to_offsets(const Team& team, T* counts, index_t size, T earlier = 0) {
  const T total = scan_in_place(team, counts, size, earlier);
  if (team.rank() == 0) counts[size] = total;
  return total;
}

}  // namespace winnow::detail
