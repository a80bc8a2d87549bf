// Launch patterns that the engines share.
#pragma once

#include <winnow/backend/backend.hpp>

namespace winnow::detail {

/// The shared memory of a kernel that needs none.
struct NoSharedMemory {};

/// Enqueues `body(i)` for every i in [0, count).
template <class Exec, class Body>
void launch_range(const Exec& exec, const char* label, index_t count, const Body& body) {
  using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<index_t>>;
  if (count > 0) enqueue(label, Policy(exec, 0, count), body);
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
void clear_words(const Exec& exec, std::uint32_t* words, index_t count) {
  launch_range(exec, "winnow::clear", ceil_div(count, ClearWords<Exec>::per_thread),
               ClearWords<Exec>{words, count});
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

/// Replaces `counts[0, size)` by the sums of the counts before each, and returns the sum of all.
template <class Team, class T>
KOKKOS_FUNCTION T scan_in_place(const Team& team, T* counts, index_t size) {
  constexpr int per_thread = 8;
  T carried = 0;
  for (index_t done = 0; done < size; done += per_thread * Team::size) {
    const index_t first = done + per_thread * team.rank();
    T own[per_thread];
    T sum = 0;
    WINNOW_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      own[j] = first + j < size ? counts[first + j] : 0;
      sum += own[j];
    }
    const Prefix<T> prefix = team.scan(sum);
    T before = carried + prefix.before;
    WINNOW_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (first + j < size) counts[first + j] = before;
      before += own[j];
    }
    carried += prefix.total;
  }
  return carried;
}

/// As `scan_in_place`, and stores the sum of all at `counts[size]` too.
template <class Team, class T>
KOKKOS_FUNCTION T counts_to_offsets(const Team& team, T* counts, index_t size) {
  const T total = scan_in_place(team, counts, size);
  if (team.rank() == 0) counts[size] = total;
  return total;
}

}  // namespace winnow::detail
