// CUB's counterparts of Winnow's calls. Each function prepares a call, with its temporary storage,
// and returns what runs it; or nothing, where this build or this CUB has no such call.
#pragma once

#include "contest.hpp"

namespace perf::cub_peer {

#if defined(KOKKOS_ENABLE_CUDA)
inline constexpr bool available = true;
#else
inline constexpr bool available = false;
#endif

/// The calls are compiled for the built-in types alone.
template <class T>
inline constexpr bool available_for = available&& std::is_arithmetic_v<T>;

template <class T>
Contest::Run find_indices(const T* in, Index n, T limit, int* out, int* count);

template <class T>
Contest::Run copy_if(const T* in, Index n, T limit, T* out, int* count);

template <class T>
Contest::Run argmin(const T* in, Index n, T* value, int* index);

/// The results are in no order.
template <class T>
Contest::Run smallest_k(const T* in, Index n, Index k, T* values, int* indices);

/// The results are in no order. Rows that are too long for one batched call get a call each.
template <class T>
Contest::Run smallest_k_per_row(const T* in, Index rows, Index columns, Index k, T* values,
                                int* indices);

/// Sorts the values alone.
Contest::Run sort_segments(const float* in, Index n, const int* offsets, Index segments,
                           float* sorted);

Contest::Run sort(const float* in, Index n, float* sorted);

/// Keeps its results to itself.
Contest::Run argmin_per_segment(const float* in, const int* offsets, Index segments);

/// A radix sort by bin, then a reduction by key, then the addition of the sums into the target.
template <class T>
Contest::Run scatter_add(const int* bins, const T* values, Index n, int n_bins, T* target);

/// Overwrites the counts.
Contest::Run bincount(const int* bins, Index n, int n_bins, int* counts);

/// A radix sort of the indices, by as many bits as the keys need.
template <class Key>
Contest::Run sort_indices(const Key* keys, Index n, int n_bins, int* indices);

}  // namespace perf::cub_peer
