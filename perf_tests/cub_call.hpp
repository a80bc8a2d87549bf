// Turns a call of CUB into something that a contest can run.
#pragma once

#include "contest.hpp"

#include <stdexcept>

namespace perf::cub_peer {

inline cudaStream_t stream() { return Exec().cuda_stream(); }

/// Asks `call(storage, bytes)` for its temporary storage, and binds that to it.
template <class Call>
Contest::Run with_storage(const Call& call) {
  const auto checked = [call](void* storage, std::size_t& bytes) {
    if (call(storage, bytes) != cudaSuccess) throw std::runtime_error("a CUB call failed");
  };
  std::size_t bytes = 0;
  checked(nullptr, bytes);
  const Vector<char> storage("storage", bytes);
  return [=]() mutable { checked(storage.data(), bytes); };
}

}  // namespace perf::cub_peer
