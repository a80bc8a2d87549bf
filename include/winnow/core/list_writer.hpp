// What the body of make_lists writes to.
#pragma once

#include <winnow/detail/arguments/outputs.hpp>

namespace winnow {

/// The list of one item.
template <class T>
class ListWriter {
 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit ListWriter(const detail::StridedArray<T>& room)
      : room_(room) {}
  ListWriter(const ListWriter&) = delete;
  ListWriter& operator=(const ListWriter&) = delete;

  /// Appends a value. One that has no room is only counted.
  KOKKOS_FORCEINLINE_FUNCTION void push(const T& value) {
    if (size_ < room_.size) room_[size_] = value;
    ++size_;
  }

  /// The number of pushes so far.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t size() const { return size_; }

 private:
  detail::StridedArray<T> room_;
  std::int64_t size_ = 0;
};

}  // namespace winnow
