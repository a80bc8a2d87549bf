#include "cub_call.hpp"
#include "cub_peers.hpp"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>

#if CUB_VERSION >= 300500
#include <cub/device/device_batched_topk.cuh>
#include <cuda/iterator>
#endif

#include <vector>

namespace perf::cub_peer {

#if CUB_VERSION >= 300500
/// CUB chooses its kernel by a bound on the row length, which must be known when it compiles.
template <int Longest, class T>
Contest::Run batched(const T* in, Index rows, int columns, int k, T* values, int* indices) {
  return with_storage([=](void* storage, std::size_t& bytes) {
    namespace ex = cuda::execution;
    const auto needs = ex::require(ex::determinism::not_guaranteed, ex::tie_break::unspecified,
                                   ex::output_ordering::unsorted);
    const auto lines = [](auto* first, Index step) {
      return cuda::make_strided_iterator(cuda::make_counting_iterator(first), step);
    };
    return cub::DeviceBatchedTopK::MinPairs(
        storage, bytes, lines(in, columns), lines(values, k),
        cuda::make_constant_iterator(cuda::make_counting_iterator(0)), lines(indices, k),
        cuda::args::immediate{columns, cuda::args::bounds<1, Longest>()},
        cuda::args::immediate{k, cuda::args::bounds<1, Longest>()}, rows,
        cuda::std::execution::env{cuda::stream_ref{stream()}, needs});
  });
}
#endif

template <class T>
Contest::Run smallest_k_per_row(const T* in, Index rows, Index columns, Index k, T* values,
                                int* indices) {
  constexpr int longest_batched = 1 << 21;
  if (columns <= longest_batched) {
#if CUB_VERSION >= 300500
    const auto call = columns <= 128     ? batched<128, T>
                      : columns <= 1024  ? batched<1024, T>
                      : columns <= 4096  ? batched<4096, T>
                      : columns <= 65536 ? batched<65536, T>
                                         : batched<longest_batched, T>;
    return call(in, rows, static_cast<int>(columns), static_cast<int>(k), values, indices);
#else
    return {};
#endif
  }
  std::vector<Contest::Run> runs;
  for (Index row = 0; row < rows; ++row) {
    runs.push_back(smallest_k(in + row * columns, columns, k, values + row * k, indices + row * k));
    if (!runs.back()) return {};
  }
  return [runs] {
    for (const auto& run : runs) run();
  };
}

Contest::Run sort_segments(const float* in, Index n, const int* offsets, Index segments,
                           float* sorted) {
  return with_storage([=](void* storage, std::size_t& bytes) {
    return cub::DeviceSegmentedSort::SortKeys(storage, bytes, in, sorted, n, segments, offsets,
                                              offsets + 1, stream());
  });
}

Contest::Run sort(const float* in, Index n, float* sorted) {
  return with_storage([=](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(storage, bytes, in, sorted, static_cast<int>(n), 0, 32,
                                          stream());
  });
}

Contest::Run argmin_per_segment(const float* in, const int* offsets, Index segments) {
  const Vector<cub::KeyValuePair<int, float>> least("least", segments);
  return with_storage([=](void* storage, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::ArgMin(storage, bytes, in, least.data(),
                                              static_cast<int>(segments), offsets, offsets + 1,
                                              stream());
  });
}

template Contest::Run smallest_k_per_row(const float*, Index, Index, Index, float*, int*);
template Contest::Run smallest_k_per_row(const double*, Index, Index, Index, double*, int*);

}  // namespace perf::cub_peer
