// The blocks of temporary memory that the library keeps between calls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <stdexcept>
#include <typeindex>

namespace winnow::detail {

/// Frees the blocks that neither a running call nor a graph uses. Returns whether there were any.
bool free_idle_scratch();

/// Frees the idle blocks of a stream that has ended, unless a graph uses them.
void free_scratch_of_stream(std::uint64_t id);

/// Returns `allocate()`, which gets a second try if it fails while scratch lies idle. A call that
/// allocates its result late is tried again as a whole, since its own small arrays may be holding a
/// large block.
template <class Allocate>
auto making_room(const Allocate& allocate) {
  for (bool is_last_try = false;; is_last_try = true) {
    try {
      return allocate();
    } catch (const std::logic_error&) {
      throw;
    } catch (const std::exception&) {  // the type of Kokkos's failure differs between its versions
      if (is_last_try || !free_idle_scratch()) throw;
    }
  }
}

/// The stream that an instance enqueues its kernels on.
struct Stream {
  std::uint64_t id = 0;
  int device = 0;
  bool is_capturing = false;  ///< kernels go into a graph, which may replay them at any later time
};

/// Memory that starts as zero saves a launch. Its user's kernels must leave it zero.
enum class Contents { undefined, zero };

enum class Lifetime {
  call,
  object  ///< any time, so the lease has a block to itself
};

struct ScratchMemory {
  std::shared_ptr<void> owner;
  std::byte* data = nullptr;
  std::size_t bytes = 0;
};

struct ScratchRequest {
  std::type_index spaces;  ///< stands for the execution space and the memory space
  Stream stream;
  std::size_t bytes;
  Contents contents;
  ScratchMemory (*allocate)(const void* exec, std::size_t bytes);
  const void* exec;  ///< must outlive the lease
  Lifetime lifetime = Lifetime::call;
};

struct ScratchBlock;

/// Exclusive use of scratch memory by one host thread. A block serves one stream only, so the next
/// call may take it while the last call's kernels still use it.
///
/// A small lease has a block to itself. The large leases of a thread are stacked in one block, so
/// that what stays held is the most that one call has needed. Blocks only grow: a call that has run
/// once allocates again only if another host thread holds its blocks, or memory has run out.
class ScratchLease {
 public:
  explicit ScratchLease(const ScratchRequest& request);
  ScratchLease(const ScratchLease&) = delete;
  ScratchLease& operator=(const ScratchLease&) = delete;
  ~ScratchLease();

  std::byte* data() const { return data_; }

  /// The bytes from `data()` on that the holder must clear first, to get `Contents::zero`.
  std::size_t bytes_to_clear() const { return bytes_to_clear_; }

 private:
  void place();
  void track_zeros();
  void leave() noexcept;

  ScratchRequest request_;
  ScratchBlock* block_;
  std::size_t first_;  ///< of its bytes in the block
  std::size_t last_;
  ScratchMemory
      beside_;  ///< holds it instead, if it outgrows a block that earlier leases are using
  std::byte* data_ = nullptr;
  std::size_t bytes_to_clear_ = 0;
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace winnow::detail
