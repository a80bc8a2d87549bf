#include <winnow/core/scratch.hpp>
#include <winnow/detail/base/scratch_pool.hpp>
#include <winnow/detail/source/costs.hpp>

#include "at_finalize.hpp"

#include <algorithm>
#include <list>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace winnow {
namespace detail {
namespace {

/// Leases above this size are stacked.
constexpr std::size_t most_small_bytes = 4 << 20;

/// Keeps each lease in a stack as aligned as an allocation of its own.
constexpr std::size_t granule = 256;

/// Kokkos does not say when an instance ends, so beyond this many blocks the stalest one is freed.
constexpr std::size_t most_blocks = 256;

std::size_t in_granules(std::size_t bytes) { return (bytes + granule - 1) / granule * granule; }

}  // namespace

struct BlockKey {
  enum class Use { small, small_zeroed, stack, object };

  std::type_index spaces;
  std::uint64_t stream;
  int device;
  Use use;

  explicit BlockKey(const ScratchRequest& request)
      : spaces(request.spaces),
        stream(request.stream.id),
        device(request.stream.device),
        use(request.lifetime == Lifetime::object ? Use::object
            : request.bytes > most_small_bytes   ? Use::stack
            : request.contents == Contents::zero ? Use::small_zeroed
                                                 : Use::small) {}

  friend bool operator==(const BlockKey&, const BlockKey&) = default;
};

struct ScratchBlock {
  explicit ScratchBlock(const BlockKey& served) : key(served) {}

  bool is_stack() const { return key.use == BlockKey::Use::stack; }

  // The pool's mutex guards these.
  BlockKey key;
  ScratchMemory memory;
  std::thread::id holder;
  int leases = 0;
  std::uint64_t last_use = 0;

  // Only the holder touches these.
  bool in_graph = false;
  std::size_t used = 0;
  std::size_t most_used = 0;
  std::size_t first_zero = 0;  ///< of the bytes that are zero once all enqueued kernels have run
  std::size_t last_zero = 0;
};

namespace {

/// Memory is freed only after unlocking, since freeing may wait for a device.
class Pool {
 public:
  /// The stack that this thread holds, or else the first idle block for `key`, or else a new one.
  ScratchBlock* enter(const BlockKey& key) {
    ScratchMemory evicted;
    const std::lock_guard<std::mutex> lock(mutex_);
    const auto own = std::this_thread::get_id();
    const auto held_by = [&](std::thread::id holder) {
      return std::find_if(blocks_.begin(), blocks_.end(), [&](const ScratchBlock& candidate) {
        return candidate.holder == holder && candidate.key == key;
      });
    };
    auto block = key.use == BlockKey::Use::stack ? held_by(own) : blocks_.end();
    if (block == blocks_.end()) block = held_by({});
    if (block == blocks_.end()) {
      if (blocks_.size() >= most_blocks) evicted = evict_stalest();
      block = blocks_.emplace(blocks_.end(), key);
    }
    block->holder = own;
    block->last_use = ++clock_;
    ++block->leases;
    return &*block;
  }

  void leave(ScratchBlock& block) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (--block.leases == 0) block.holder = {};
  }

  /// Frees the block's memory, unless a graph refers to it, and puts `memory` in its place.
  void replace(ScratchBlock& block, ScratchMemory memory) {
    ScratchMemory old;
    const std::lock_guard<std::mutex> lock(mutex_);
    old = take_memory(block);
    block.memory = std::move(memory);
  }

  /// Frees the idle blocks that are `chosen`, and returns whether any had memory.
  template <class Chosen>
  bool free_idle(const Chosen& chosen) {
    std::vector<ScratchMemory> freed;
    const std::lock_guard<std::mutex> lock(mutex_);
    blocks_.remove_if([&](ScratchBlock& block) {
      if (block.leases > 0 || !chosen(block)) return false;
      if (block.memory.bytes > 0) freed.push_back(std::move(block.memory));
      return true;
    });
    return !freed.empty();
  }

  void free_kept_for_graphs() {
    std::vector<ScratchMemory> freed;
    const std::lock_guard<std::mutex> lock(mutex_);
    freed.swap(kept_for_graphs_);
  }

  std::size_t bytes() {
    const std::lock_guard<std::mutex> lock(mutex_);
    std::size_t sum = 0;
    // What an object holds is its own until it ends.
    for (const auto& block : blocks_)
      sum += block.key.use == BlockKey::Use::object && block.leases > 0 ? 0 : block.memory.bytes;
    for (const auto& memory : kept_for_graphs_) sum += memory.bytes;
    return sum;
  }

 private:
  ScratchMemory take_memory(ScratchBlock& block) {
    if (std::exchange(block.in_graph, false)) kept_for_graphs_.push_back(block.memory);
    block.first_zero = block.last_zero = 0;
    return std::exchange(block.memory, {});
  }

  ScratchMemory evict_stalest() {
    const auto stalest = std::min_element(
        blocks_.begin(), blocks_.end(), [](const ScratchBlock& left, const ScratchBlock& right) {
          return std::pair(left.leases, left.last_use) < std::pair(right.leases, right.last_use);
        });
    if (stalest->leases > 0) return {};
    ScratchMemory memory = take_memory(*stalest);
    blocks_.erase(stalest);
    return memory;
  }

  std::mutex mutex_;
  std::list<ScratchBlock> blocks_;
  std::vector<ScratchMemory> kept_for_graphs_;
  std::uint64_t clock_ = 0;
};

/// Never destroyed, since a program may finalise Kokkos from a static destructor.
Pool& pool() {
  static Pool& instance = *new Pool;
  return instance;
}

[[maybe_unused]] const bool is_released_at_finalize = run_at_finalize(release_scratch);

ScratchMemory allocate(const ScratchRequest& request, std::size_t bytes) {
  return making_room([&] { return request.allocate(request.exec, bytes); });
}

/// The margin spares inputs that grow slowly an allocation at every call.
void regrow(ScratchBlock& block, const ScratchRequest& request, std::size_t bytes) {
  constexpr std::size_t least_margin = 1024;
  constexpr std::size_t margin_divisor = 16;
  pool().replace(block, {});
  try {
    pool().replace(block,
                   allocate(request, in_granules(bytes + bytes / margin_divisor + least_margin)));
  } catch (const std::exception&) {
    if (!block.is_stack()) throw;
    pool().replace(block, allocate(request, bytes));
  }
}

}  // namespace

ScratchLease::ScratchLease(const ScratchRequest& request)
    : request_(request),
      block_(pool().enter(BlockKey(request))),
      first_(block_->used),
      last_(first_ + in_granules(request.bytes)) {
  try {
    place();
  } catch (...) {
    leave();
    throw;
  }
  track_zeros();
}

ScratchLease::~ScratchLease() {
  // The kernel that would have zeroed the memory again may not have been enqueued.
  if (std::uncaught_exceptions() > exceptions_) block_->last_zero = block_->first_zero;
  leave();
}

void ScratchLease::place() {
  ScratchBlock& block = *block_;
  block.used = last_;
  if (block.leases == 1 && last_ > block.memory.bytes) regrow(block, request_, last_);
  block.most_used = std::max(block.most_used, last_);
  if (last_ > block.memory.bytes) beside_ = allocate(request_, last_ - first_);
  data_ = beside_.data != nullptr ? beside_.data : block.memory.data + first_;
  if (request_.stream.is_capturing) block.in_graph = true;
}

void ScratchLease::track_zeros() {
  ScratchBlock& block = *block_;
  const bool wants_zeros = request_.contents == Contents::zero;
  if (beside_.data != nullptr) {
    bytes_to_clear_ = wants_zeros ? beside_.bytes : 0;
  } else if (!wants_zeros) {
    if (first_ < block.last_zero && last_ > block.first_zero) block.last_zero = block.first_zero;
  } else if (block.is_stack() && block.in_graph) {
    // A replay may write to any part of the stack, at any time.
    bytes_to_clear_ = last_ - first_;
  } else if (first_ < block.first_zero || last_ > block.last_zero) {
    bytes_to_clear_ = block.is_stack() ? last_ - first_ : block.memory.bytes;
    if (request_.stream.is_capturing) return;
    block.first_zero = first_;
    block.last_zero = first_ + bytes_to_clear_;
  }
}

void ScratchLease::leave() noexcept {
  ScratchBlock& block = *block_;
  beside_ = {};
  if (block.used == last_) block.used = first_;
  if (block.leases == 1) {
    block.used = 0;
    // The stack takes its new size now, since the next call may be captured in a graph.
    try {
      if (block.most_used > block.memory.bytes) regrow(block, request_, block.most_used);
    } catch (const std::exception&) {
      block.most_used = 0;  // this call has its result, and the next will ask for what it needs
    }
  }
  pool().leave(block);
}

bool free_idle_scratch() {
  return pool().free_idle([](const ScratchBlock& block) { return !block.in_graph; });
}

void free_scratch_of_stream(std::uint64_t id) {
  pool().free_idle(
      [id](const ScratchBlock& block) { return block.key.stream == id && !block.in_graph; });
}

}  // namespace detail

void release_scratch() {
  detail::forget_costs();
  detail::pool().free_idle([](const detail::ScratchBlock& /*block*/) { return true; });
  detail::pool().free_kept_for_graphs();
}

std::size_t scratch_bytes() { return detail::pool().bytes(); }

}  // namespace winnow
