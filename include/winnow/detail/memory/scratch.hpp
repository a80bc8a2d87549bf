// Typed temporary arrays from the scratch pool.
#pragma once

#include <winnow/detail/backend/backend.hpp>
#include <winnow/detail/base/kokkos_versions.hpp>
#include <winnow/detail/memory/fill.hpp>

#include <optional>

namespace winnow::detail {

/// An array for the kernels that are enqueued on one instance during this object's life.
template <class T, class Exec, Contents Start = Contents::undefined,
          class Space = typename Exec::memory_space>
class Scratch {
 public:
  Scratch(const Exec& exec, index_t count)
      : memory_(exec, static_cast<std::size_t>(count) * sizeof(T), Start) {
    if constexpr (Start == Contents::zero) {
      clear_words(exec, reinterpret_cast<std::uint32_t*>(memory_->data()),
                  static_cast<index_t>(memory_->bytes_to_clear() / sizeof(std::uint32_t)));
    }
  }

  T* data() const { return reinterpret_cast<T*>(memory_->data()); }

 private:
  ScratchBytes<Exec, Space> memory_;
};

template <class T, class Exec>
using ZeroedScratch = Scratch<T, Exec, Contents::zero>;

/// Scratch that a call can do without: empty if the memory is short.
template <class T, class Exec>
class SpareScratch {
 public:
  SpareScratch(const Exec& exec, index_t count) {
    try {
      if (count > 0) memory_.emplace(exec, count);
    } catch (const std::exception&) {
      memory_.reset();
    }
  }

  bool is_empty() const { return !memory_; }
  T* data() const { return memory_ ? memory_->data() : nullptr; }

 private:
  std::optional<Scratch<T, Exec>> memory_;
};

/// A zero from which the CPU threads of one launch claim their parts.
template <class Exec>
class PartCounter : public Scratch<index_t, Exec> {
 public:
  explicit PartCounter(const Exec& exec) : Scratch<index_t, Exec>(exec, 1) {
    if constexpr (runs_at_once<Exec>) {
      *this->data() = 0;
    } else {
      launch_range(exec, "winnow::start_parts", 1, Fill<index_t>{this->data(), 0});
    }
  }
};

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

template <class T, class Exec>
Kokkos::View<T, readback_space_t<Exec>> scalar_view_of(const Readback<T, Exec>& readback) {
  return Kokkos::View<T, readback_space_t<Exec>>(readback.data());
}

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
