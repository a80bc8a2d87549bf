#include <winnow/core/scratch_pool.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <list>
#include <mutex>
#include <utility>
#include <vector>

namespace winnow {
namespace detail {

struct ScratchBlock {
  ScratchKey key;
  ScratchMemory memory;
  std::uint64_t last_use = 0;
  bool leased = false;
  bool in_graph = false;
};

namespace {

/// Kokkos does not say when an instance ends, so beyond this many blocks the stalest one is freed.
constexpr std::size_t most_blocks = 256;

struct Pool {
  std::mutex mutex;
  std::list<ScratchBlock> blocks;
  std::vector<ScratchMemory> kept_for_graphs;
  std::uint64_t clock = 0;

  Pool() { Kokkos::push_finalize_hook(release_scratch); }

  /// Empties the block. The caller frees the result after unlocking: freeing may wait for a device.
  ScratchMemory take_memory(ScratchBlock& block) {
    if (std::exchange(block.in_graph, false)) kept_for_graphs.push_back(block.memory);
    return std::exchange(block.memory, {});
  }

  ScratchMemory evict_stalest() {
    const auto stalest = std::min_element(
        blocks.begin(), blocks.end(), [](const ScratchBlock& left, const ScratchBlock& right) {
          return std::pair(left.leased, left.last_use) < std::pair(right.leased, right.last_use);
        });
    if (stalest->leased) return {};
    ScratchMemory memory = take_memory(*stalest);
    blocks.erase(stalest);
    return memory;
  }
};

/// Never destroyed, since a program may finalise Kokkos from a static destructor.
Pool& pool() {
  static Pool& instance = *new Pool;
  return instance;
}

}  // namespace

ScratchLease::ScratchLease(const ScratchKey& key) {
  ScratchMemory evicted;
  const std::lock_guard<std::mutex> lock(pool().mutex);
  auto& blocks = pool().blocks;
  auto block = std::find_if(blocks.begin(), blocks.end(), [&](const ScratchBlock& candidate) {
    return !candidate.leased && candidate.key == key;
  });
  if (block == blocks.end()) {
    if (blocks.size() >= most_blocks) evicted = pool().evict_stalest();
    block = blocks.insert(blocks.end(), ScratchBlock{key, {}});
  }
  block->leased = true;
  block->last_use = ++pool().clock;
  block_ = &*block;
}

ScratchLease::~ScratchLease() {
  const std::lock_guard<std::mutex> lock(pool().mutex);
  block_->leased = false;
}

const ScratchMemory& ScratchLease::memory() const { return block_->memory; }

void ScratchLease::replace(ScratchMemory memory) {
  ScratchMemory old;
  const std::lock_guard<std::mutex> lock(pool().mutex);
  old = pool().take_memory(*block_);
  block_->memory = std::move(memory);
}

void ScratchLease::keep_for_graph() {
  const std::lock_guard<std::mutex> lock(pool().mutex);
  block_->in_graph = true;
}

}  // namespace detail

void release_scratch() {
  auto& pool = detail::pool();
  std::vector<detail::ScratchMemory> freed;
  const std::lock_guard<std::mutex> lock(pool.mutex);
  freed.swap(pool.kept_for_graphs);
  for (auto& block : pool.blocks) {
    if (!block.leased) freed.push_back(std::move(block.memory));
  }
  pool.blocks.remove_if([](const detail::ScratchBlock& block) { return !block.leased; });
}

std::size_t scratch_bytes() {
  auto& pool = detail::pool();
  const std::lock_guard<std::mutex> lock(pool.mutex);
  std::size_t bytes = 0;
  for (const auto& block : pool.blocks) bytes += block.memory.bytes;
  for (const auto& memory : pool.kept_for_graphs) bytes += memory.bytes;
  return bytes;
}

}  // namespace winnow
