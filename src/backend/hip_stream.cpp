#include <winnow/detail/backend/backend.hpp>

#if defined(KOKKOS_ENABLE_HIP)

#include <stdexcept>
#include <string>

namespace winnow::detail {

Stream stream_of(const Kokkos::HIP& exec) {
  const hipStream_t handle = exec.hip_stream();
  hipStreamCaptureStatus capture = hipStreamCaptureStatusNone;
  if (const hipError_t status = hipStreamIsCapturing(handle, &capture); status != hipSuccess) {
    throw std::runtime_error(std::string("winnow: the stream of the execution space: ") +
                             hipGetErrorString(status));
  }
  // This one handle stands for another stream in each host thread.
  thread_local char of_this_thread = 0;
  const void* name = handle == hipStreamPerThread ? static_cast<void*>(&of_this_thread) : handle;
  return {reinterpret_cast<std::uintptr_t>(name), exec.hip_device(),
          capture != hipStreamCaptureStatusNone};
}

}  // namespace winnow::detail

#endif
