// Typed temporary arrays from the scratch pool.
#pragma once

#include <winnow/core/launch.hpp>
#include <winnow/core/scratch_pool.hpp>

#include <exception>

namespace winnow::detail {

enum class Contents { undefined, zero };

/// An array for the kernels that are enqueued on one instance during this object's life.
template <class T, class Exec, Contents Start = Contents::undefined,
          class Space = typename Exec::memory_space>
class Scratch {
 public:
  Scratch(const Exec& exec, index_t count)
      : lease_({typeid(Kind), instance_id(exec), device_of(exec)}) {
    const std::size_t bytes = static_cast<std::size_t>(count) * sizeof(T);
    if (lease_.memory().bytes < bytes) grow(exec, bytes);
    if (is_capturing(exec)) lease_.keep_for_graph();
  }

  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  ~Scratch() {
    // The kernel that would have zeroed the array again may not have been enqueued.
    if (Start == Contents::zero && std::uncaught_exceptions() > exceptions_) lease_.replace({});
  }

  T* data() const { return static_cast<T*>(lease_.memory().data); }

 private:
  using Kind = Scratch<std::byte, Exec, Start, Space>*;
  using Words = Kokkos::View<std::uint32_t*, Space>;

  void grow(const Exec& exec, std::size_t bytes) {
    // The margin spares inputs that grow slowly an allocation at every call.
    constexpr std::size_t least_margin = 1024;
    constexpr std::size_t margin_divisor = 16;
    const std::size_t count =
        (bytes + bytes / margin_divisor + least_margin) / sizeof(std::uint32_t);
    lease_.replace({});
    auto words = std::make_shared<Words>(
        Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string("winnow::scratch")),
        count);
    std::uint32_t* data = words->data();
    if constexpr (Start == Contents::zero) clear_words(exec, data, static_cast<index_t>(count));
    lease_.replace({std::move(words), data, count * sizeof(std::uint32_t)});
  }

  ScratchLease lease_;
  int exceptions_ = std::uncaught_exceptions();
};

/// Scratch that starts as zero bytes, which saves a launch. Its user's kernels must leave it zero.
template <class T, class Exec>
using ZeroedScratch = Scratch<T, Exec, Contents::zero>;

/// One value that a kernel writes straight into host memory, so that reading it needs no copy.
template <class T, class Exec>
class Readback {
 public:
  explicit Readback(const Exec& exec) : exec_(exec), memory_(exec, 1) {}

  T* data() const { return memory_.data(); }

  T wait() const {
    wait_for(exec_);
    return *data();
  }

 private:
  const Exec& exec_;
  Scratch<T, Exec, Contents::undefined, readback_space_t<Exec>> memory_;
};

/// A Readback that kernels may leave as it starts. Earlier kernels may still be using its memory,
/// so the host must not write that start.
template <class T, class Exec>
class PresetReadback : public Readback<T, Exec> {
 public:
  PresetReadback(const Exec& exec, T start) : Readback<T, Exec>(exec) {
    launch_range(exec, "winnow::preset", 1, Fill<T>{this->data(), start});
  }
};

}  // namespace winnow::detail
