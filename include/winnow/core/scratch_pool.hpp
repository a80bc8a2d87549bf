// The blocks of temporary memory that the library keeps between calls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <typeindex>

namespace winnow {

/// Frees the scratch memory that no running call holds. Later calls allocate it again.
/// A CUDA graph that captured a Winnow call must not be replayed afterwards.
void release_scratch();

/// The bytes of scratch memory held now, over all memory spaces and instances.
std::size_t scratch_bytes();

namespace detail {

/// A block serves one execution-space instance only. Kernels on one instance run in order, so the
/// next call may take a block while the last call's kernels still use it.
struct ScratchKey {
  std::type_index kind;
  std::uint32_t instance;
  int device;  ///< a new instance may get the id of an ended one on another device

  friend bool operator==(const ScratchKey&, const ScratchKey&) = default;
};

struct ScratchMemory {
  std::shared_ptr<void> owner;
  void* data = nullptr;
  std::size_t bytes = 0;
};

struct ScratchBlock;

/// Exclusive use of the first free block of a kind. Blocks only grow, so a call that has run once
/// allocates again only if another host thread holds its blocks.
class ScratchLease {
 public:
  explicit ScratchLease(const ScratchKey& key);
  ScratchLease(const ScratchLease&) = delete;
  ScratchLease& operator=(const ScratchLease&) = delete;
  ~ScratchLease();

  const ScratchMemory& memory() const;

  /// Frees the block's memory, unless a graph refers to it, and puts `memory` in its place.
  void replace(ScratchMemory memory);

  /// Keeps the present memory until `release_scratch` or `Kokkos::finalize`.
  void keep_for_graph();

 private:
  ScratchBlock* block_;
};

}  // namespace detail
}  // namespace winnow
