// The frame of every collective call, and the host memory through which its data travels.
#pragma once

#include <winnow/detail/arguments/call.hpp>
#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/mpi/ranks.hpp>

namespace winnow::detail {

/// Returns `body(call, ranks)`. An exception that leaves the body on one rank is thrown on all.
template <class Exec, class Body>
auto collectively(const char* name, MPI_Comm comm, const Body& body) {
  const Call<Exec> call(name);
  Ranks ranks(name, comm);
  try {
    return body(call, ranks);
  } catch (...) {
    ranks.share_failure();
  }
}

/// Equal for types that hold the same numbers.
template <Number T>
inline constexpr std::uint64_t type_code = 2 * (Half<T> ? half_digits<T>
                                                        : std::numeric_limits<T>::digits) +
                                           (std::integral<T> ? 1 : 0);

/// The most numbers that are summed in one exchange.
inline constexpr index_t most_staged = index_t{1} << 20;

template <class T, class Items>
struct StageItems {
  Items items;
  T* staged;

  KOKKOS_FUNCTION void operator()(index_t i) const { staged[i] = items(i); }
};

/// An array that both MPI and the kernels on Exec can reach.
template <class T, class Exec>
class Stage {
 public:
  Stage(const Exec& exec, index_t capacity) : exec_(exec), memory_(exec, capacity) {}

  T* data() const { return memory_.data(); }

  /// Stores `items(i)` for i in [0, count), and waits. Only then may the host touch the array.
  template <class Items>
  void fill(index_t count, const Items& items) const {
    launch_range(exec_, "winnow::mpi::stage", count, StageItems<T, Items>{items, data()});
    wait_for(exec_);
  }

  /// After `fill`: agrees, and replaces the first `count` numbers by their sums over the ranks.
  void sum(Ranks& ranks, index_t count) const {
    using Summed = std::conditional_t<std::integral<T>, bits_t<T>, T>;
    static_assert(sizeof(Summed) == sizeof(T));
    ranks.agree();
    ranks.sum(reinterpret_cast<Summed*>(data()), static_cast<int>(count));
  }

 private:
  const Exec& exec_;
  Scratch<T, Exec, Contents::undefined, readback_space_t<Exec>> memory_;
};

}  // namespace winnow::detail
