// Untyped memory from the scratch pool, which a launch needs for a functor that is too large to
// pass.
#pragma once

#include <winnow/detail/backend/stream.hpp>
#include <winnow/detail/base/compiler.hpp>

#include <memory>
#include <string>

namespace winnow::detail {

/// Memory in Space for the kernels that are enqueued on one instance during this object's life.
template <class Exec, class Space = typename Exec::memory_space>
class ScratchBytes {
 public:
  WINNOW_DO_NOT_INLINE ScratchBytes(const Exec& exec, std::size_t bytes,
                                    Contents contents = Contents::undefined,
                                    Lifetime lifetime = Lifetime::call)
      : exec_(exec),
        lease_({typeid(ScratchBytes*), stream_of(exec), bytes, contents, allocate, &exec_,
                lifetime}) {}

  ScratchBytes(const ScratchBytes&) = delete;
  ScratchBytes& operator=(const ScratchBytes&) = delete;
  WINNOW_DO_NOT_INLINE ~ScratchBytes() {}

  const ScratchLease* operator->() const { return &lease_; }

 private:
  static ScratchMemory allocate(const void* exec, std::size_t bytes) {
    auto words = std::make_shared<Kokkos::View<std::uint32_t*, Space>>(
        Kokkos::view_alloc(*static_cast<const Exec*>(exec), Kokkos::WithoutInitializing,
                           std::string("winnow::scratch")),
        bytes / sizeof(std::uint32_t));
    auto* data = reinterpret_cast<std::byte*>(words->data());
    return {std::move(words), data, bytes};
  }

  Exec exec_;
  ScratchLease lease_;
};

}  // namespace winnow::detail
