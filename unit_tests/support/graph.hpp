// Captures calls in a CUDA graph.
#pragma once

#include "support.hpp"

namespace test {

#if defined(KOKKOS_ENABLE_CUDA)
/// Catch2's macros in a constructor can make nvcc 13.0 hang.
inline void require_success(cudaError_t status) { REQUIRE(status == cudaSuccess); }

class Graph {
 public:
  template <class Enqueue>
  Graph(cudaStream_t stream, const Enqueue& enqueue) : stream_(stream) {
    require_success(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    enqueue();
    require_success(cudaStreamEndCapture(stream, &graph_));
    require_success(cudaGraphInstantiate(&executable_, graph_, 0));
  }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() {
    cudaGraphExecDestroy(executable_);
    cudaGraphDestroy(graph_);
  }

  void replay() const { require_success(cudaGraphLaunch(executable_, stream_)); }

 private:
  cudaStream_t stream_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
};
#endif

}  // namespace test
