#include "cub_peers.hpp"

#include "cub_call.hpp"
#include "data.hpp"

#include <thrust/iterator/counting_iterator.h>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>

#if CUB_VERSION >= 300200
#include <cub/device/device_topk.cuh>
#endif

#include <bit>

namespace perf::cub_peer {
namespace {

template <class Key, class T>
Contest::Run sort_pairs(const Key* keys, Key* sorted_keys, const T* values, T* sorted_values,
                        Index n, int n_bins) {
  const int bits = std::max<int>(std::bit_width(static_cast<unsigned>(n_bins - 1)), 1);
  return with_storage([=](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(storage, bytes, keys, sorted_keys, values, sorted_values,
                                           static_cast<int>(n), 0, bits, stream());
  });
}

}  // namespace

template <class T>
Contest::Run find_indices(const T* in, Index n, T limit, int* out, int* count) {
  return with_storage([=](void* storage, std::size_t& bytes) {
    return cub::DeviceSelect::FlaggedIf(storage, bytes, thrust::counting_iterator<int>(0), in, out,
                                        count, n, Below<T>{limit}, stream());
  });
}

template <class T>
Contest::Run copy_if(const T* in, Index n, T limit, T* out, int* count) {
  return with_storage([=](void* storage, std::size_t& bytes) {
    return cub::DeviceSelect::If(storage, bytes, in, out, count, n, Below<T>{limit}, stream());
  });
}

template <class T>
Contest::Run argmin(const T* in, Index n, T* value, int* index) {
  return with_storage([=](void* storage, std::size_t& bytes) {
    return cub::DeviceReduce::ArgMin(storage, bytes, in, value, index, n, stream());
  });
}

template <class T>
Contest::Run smallest_k([[maybe_unused]] const T* in, [[maybe_unused]] Index n,
                        [[maybe_unused]] Index k, [[maybe_unused]] T* values,
                        [[maybe_unused]] int* indices) {
#if CUB_VERSION >= 300200
  return with_storage([=](void* storage, std::size_t& bytes) {
    const auto needs = cuda::execution::require(cuda::execution::determinism::not_guaranteed,
                                                cuda::execution::output_ordering::unsorted);
    return cub::DeviceTopK::MinPairs(storage, bytes, in, values, thrust::counting_iterator<int>(0),
                                     indices, static_cast<int>(n), static_cast<int>(k),
                                     cuda::std::execution::env{cuda::stream_ref{stream()}, needs});
  });
#else
  return {};
#endif
}

template <class T>
Contest::Run scatter_add(const int* bins, const T* values, Index n, int n_bins, T* target) {
  const Vector<int> sorted_bins("sorted_bins", n);
  const Vector<T> sorted_values("sorted_values", n);
  const Vector<int> run_bins("run_bins", n_bins);
  const Vector<T> run_sums("run_sums", n_bins);
  const Kokkos::View<int> runs("runs");
  const auto sort = sort_pairs(bins, sorted_bins.data(), values, sorted_values.data(), n, n_bins);
  const auto reduce = with_storage([=](void* storage, std::size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(storage, bytes, sorted_bins.data(), run_bins.data(),
                                          sorted_values.data(), run_sums.data(), runs.data(),
                                          cuda::std::plus<>{}, static_cast<int>(n), stream());
  });
  const auto add = KOKKOS_LAMBDA(Index run) {
    if (run < runs()) target[run_bins(run)] += run_sums(run);
  };
  return [=] {
    sort();
    reduce();
    Kokkos::parallel_for(Range(0, n_bins), add);
  };
}

Contest::Run bincount(const int* bins, Index n, int n_bins, int* counts) {
  return with_storage([=](void* storage, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(storage, bytes, bins, counts, n_bins + 1, 0, n_bins,
                                               static_cast<int>(n), stream());
  });
}

template <class Key>
Contest::Run sort_indices(const Key* keys, Index n, int n_bins, int* indices) {
  const Vector<Key> sorted_keys("sorted_keys", n);
  const Vector<int> ascending("ascending", n);
  Kokkos::parallel_for(
      Range(0, n), KOKKOS_LAMBDA(Index i) { ascending(i) = static_cast<int>(i); });
  const auto sort = sort_pairs(keys, sorted_keys.data(), ascending.data(), indices, n, n_bins);
  return [sort, sorted_keys, ascending] { sort(); };
}

template Contest::Run find_indices(const std::uint8_t*, Index, std::uint8_t, int*, int*);
template Contest::Run find_indices(const std::int16_t*, Index, std::int16_t, int*, int*);
template Contest::Run find_indices(const float*, Index, float, int*, int*);
template Contest::Run find_indices(const double*, Index, double, int*, int*);
template Contest::Run copy_if(const std::uint8_t*, Index, std::uint8_t, std::uint8_t*, int*);
template Contest::Run copy_if(const float*, Index, float, float*, int*);
template Contest::Run copy_if(const double*, Index, double, double*, int*);
template Contest::Run argmin(const float*, Index, float*, int*);
template Contest::Run smallest_k(const float*, Index, Index, float*, int*);
template Contest::Run smallest_k(const double*, Index, Index, double*, int*);
template Contest::Run scatter_add(const int*, const double*, Index, int, double*);
template Contest::Run sort_indices(const int*, Index, int, int*);

}  // namespace perf::cub_peer
