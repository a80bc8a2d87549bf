#include <winnow/detail/backend/native_sort.hpp>

#if defined(WINNOW_NATIVE_CUDA)

#include <winnow/detail/memory/scratch.hpp>

#include <cub/device/device_radix_sort.cuh>

namespace winnow::detail {

template <class Exec, class Key, class Value>
Pairs<Key, Value> native_sort(const Exec& exec, Pairs<Key, Value> pairs, Pairs<Key, Value> spare,
                              index_t count, int key_bits) {
  constexpr const char* label = "winnow::sort";
  cub::DoubleBuffer<Key> keys(pairs.keys, spare.keys);
  cub::DoubleBuffer<Value> values(pairs.values, spare.values);
  std::size_t bytes = 0;
  const auto sort = [&](void* temporary) {
    require_success(label, cub::DeviceRadixSort::SortPairs(temporary, bytes, keys, values, count, 0,
                                                           key_bits, exec.cuda_stream()));
  };
  require_success(label, cudaSetDevice(exec.cuda_device()));
  sort(nullptr);
  const Scratch<std::byte, Exec> temporary(exec, static_cast<index_t>(bytes));
  sort(temporary.data());
  return {keys.Current(), values.Current()};
}

#define WINNOW_INSTANTIATE(Key, Value)                                           \
  template Pairs<Key, Value> native_sort(const Kokkos::Cuda&, Pairs<Key, Value>, \
                                         Pairs<Key, Value>, index_t, int)
WINNOW_INSTANTIATE(std::uint32_t, std::uint32_t);
WINNOW_INSTANTIATE(std::uint64_t, std::uint32_t);
WINNOW_INSTANTIATE(std::uint32_t, index_t);
WINNOW_INSTANTIATE(std::uint64_t, index_t);
#undef WINNOW_INSTANTIATE

}  // namespace winnow::detail

#endif
