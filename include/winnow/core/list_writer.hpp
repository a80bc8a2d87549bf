// What the body of make_lists writes to.
#pragma once

#include <winnow/detail/arguments/appender.hpp>

namespace winnow {

/// The list of one item.
template <class T>
class ListWriter {
 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit ListWriter(const detail::StridedArray<T>& room)
      : appender_(room) {}
  ListWriter(const ListWriter&) = delete;
  ListWriter& operator=(const ListWriter&) = delete;
  KOKKOS_FORCEINLINE_FUNCTION ~ListWriter() { appender_.flush(); }

  /// Appends a value. One that has no room is only counted.
  KOKKOS_FORCEINLINE_FUNCTION void push(const T& value) { appender_.push(value); }

  /// The number of pushes so far.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t size() const { return appender_.size(); }

 private:
  detail::Appender<T> appender_;
};

}  // namespace winnow
