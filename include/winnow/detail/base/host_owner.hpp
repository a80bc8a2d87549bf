// Shared ownership of an object on the host, by something that kernels copy.
#pragma once

#include <winnow/detail/base/compiler.hpp>
#include <winnow/detail/base/numbers.hpp>

#include <atomic>
#include <utility>

namespace winnow::detail {

/// Copies on the host count as owners. Those on a device do nothing, and must not be dereferenced.
template <class T>
class HostOwner {
 public:
  HostOwner() = default;

  template <class... Arguments>
  static HostOwner make(Arguments&&... arguments) {
    HostOwner owner;
    owner.owned_ = new Owned{{1}, T(std::forward<Arguments>(arguments)...)};
    return owner;
  }

  KOKKOS_FUNCTION HostOwner(const HostOwner& other) : owned_(other.owned_) {
#if !defined(WINNOW_DEVICE_PASS)
    if (owned_ != nullptr) ++owned_->owners;
#endif
  }

  KOKKOS_FUNCTION HostOwner& operator=(HostOwner other) {
    Owned* const earlier = owned_;
    owned_ = other.owned_;
    other.owned_ = earlier;
    return *this;
  }

  KOKKOS_FUNCTION ~HostOwner() {
#if !defined(WINNOW_DEVICE_PASS)
    if (owned_ != nullptr && --owned_->owners == 0) delete owned_;
#endif
  }

  bool is_empty() const { return owned_ == nullptr; }
  T* operator->() const { return &owned_->object; }

 private:
  struct Owned {
    std::atomic<index_t> owners;
    T object;
  };

  Owned* owned_ = nullptr;
};

}  // namespace winnow::detail
