// The caller's output Views as kernels write them, without their View types.
#pragma once

#include <winnow/detail/source/source.hpp>

namespace winnow::detail {

/// A View of rank 1, or of rank 0 as a single slot.
template <class T>
struct StridedArray {
  T* data = nullptr;
  index_t stride = 1;
  index_t size = 0;

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](index_t slot) const { return data[slot * stride]; }
};

/// `Call::check_output` has the sentence for a const View, so the cast keeps that the only error.
template <AnyView View>
StridedArray<item_t<View>> array_of(const View& view) {
  auto* data = const_cast<item_t<View>*>(view.data());
  if constexpr (view_rank<View> == 0) {
    return {data, 1, 1};
  } else {
    return {data, static_cast<index_t>(view.stride(0)), size_of(view)};
  }
}

/// A View of rank 2, or of rank 1 as a single column.
template <class T>
struct StridedRows {
  T* data = nullptr;
  index_t row_stride = 0;
  index_t column_stride = 0;
  index_t columns = 0;

  KOKKOS_FORCEINLINE_FUNCTION StridedArray<T> row(index_t number) const {
    return {columns == 0 ? nullptr : data + number * row_stride, column_stride, columns};
  }
};

template <AnyView View>
StridedRows<item_t<View>> strided_rows(const View& view) {
  const StridedArray<item_t<View>> first = array_of(view);
  if constexpr (view_rank<View> == 2) {
    return {first.data, first.stride, static_cast<index_t>(view.stride(1)),
            static_cast<index_t>(view.extent(1))};
  } else {
    return {first.data, first.stride, 0, 1};
  }
}

/// An array of any integer type, for the few writes that do not deserve a kernel per type.
class IndexArray {
 public:
  IndexArray() = default;

  /// `Call::check_index_output` has the sentence for another type, which must stay the only error.
  template <class T>
  explicit IndexArray(const StridedArray<T>& slots)
      : data_(slots.data), stride_(slots.stride), bytes_(sizeof(T)) {}

  explicit IndexArray(index_t* array) : IndexArray(StridedArray<index_t>{array}) {}

  template <AnyView View>
  explicit IndexArray(const View& view) : IndexArray(array_of(view)) {}

  bool is_empty() const { return bytes_ == 0; }

  /// The same slots, `distance` elements further on in memory.
  KOKKOS_FORCEINLINE_FUNCTION IndexArray shifted(index_t distance) const {
    IndexArray moved = *this;
    moved.data_ = static_cast<std::byte*>(data_) + distance * bytes_;
    return moved;
  }

  /// Does nothing for slots that were default-constructed.
  KOKKOS_FORCEINLINE_FUNCTION void store(index_t slot, index_t number) const {
    if (bytes_ == sizeof(std::int32_t)) return store_as<std::int32_t>(slot, number);
    if (bytes_ == sizeof(std::int64_t)) return store_as<std::int64_t>(slot, number);
    if (bytes_ == sizeof(std::int16_t)) store_as<std::int16_t>(slot, number);
    if (bytes_ == sizeof(std::int8_t)) store_as<std::int8_t>(slot, number);
  }

  /// The number in a slot, which must not be negative.
  KOKKOS_FORCEINLINE_FUNCTION index_t load(index_t slot) const {
    if (bytes_ == sizeof(std::int64_t)) return at<std::int64_t>(slot);
    if (bytes_ == sizeof(std::int32_t)) return at<std::uint32_t>(slot);
    return bytes_ == sizeof(std::int16_t) ? at<std::uint16_t>(slot) : at<std::uint8_t>(slot);
  }

 private:
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T& at(index_t slot) const {
    return static_cast<T*>(data_)[slot * stride_];
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void store_as(index_t slot, index_t number) const {
    at<T>(slot) = static_cast<T>(number);
  }

  void* data_ = nullptr;
  index_t stride_ = 0;
  unsigned bytes_ = 0;
};

/// The largest count that a View of integers holds.
template <AnyView View>
inline constexpr auto most_countable =
    static_cast<index_t>(min<std::uint64_t>(highest<item_t<View>>, highest<index_t>));

/// The Views that the returning forms allocate.
template <class T, class Exec>
using vector_t = Kokkos::View<T*, typename Exec::memory_space>;
template <class T, class Exec>
using matrix_t = Kokkos::View<T**, typename Exec::memory_space>;

}  // namespace winnow::detail
