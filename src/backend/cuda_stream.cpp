#include <winnow/detail/backend/backend.hpp>

#if defined(KOKKOS_ENABLE_CUDA)

#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>

namespace winnow::detail {

void require_success(const char* label, cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // the exception takes its place
  throw std::runtime_error(std::string(label) + ": " + cudaGetErrorString(status));
}

namespace {

Stream ask_for_stream(const Kokkos::Cuda& exec) {
  constexpr const char* label = "winnow: the stream of the execution space";
  const cudaStream_t handle = exec.cuda_stream();
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  require_success(label, cudaStreamIsCapturing(handle, &status));
  const bool is_capturing = status != cudaStreamCaptureStatusNone;
  unsigned long long id = 0;
  if (!is_capturing) require_success(label, cudaStreamGetId(handle, &id));

  // CUDA does not tell the id during a capture, so the call that warmed up leaves it here.
  using Name = std::pair<cudaStream_t, std::thread::id>;
  static std::mutex mutex;
  static auto& ids = *new std::map<Name, std::uint64_t>;  // calls may follow static destructors
  std::unique_lock<std::mutex> lock(mutex);
  std::uint64_t& entry =
      ids[{handle, handle == cudaStreamPerThread ? std::this_thread::get_id() : std::thread::id()}];
  const std::uint64_t earlier = entry;
  const std::uint64_t known = entry = is_capturing ? earlier : id;
  lock.unlock();
  // CUDA soon gives the handle of an ended stream to a new one.
  if (earlier != known && earlier != 0) free_scratch_of_stream(earlier);
  return {known, exec.cuda_device(), is_capturing};
}

struct LastStream {
  int steady_scopes = 0;
  bool is_known = false;
  cudaStream_t handle = nullptr;
  Stream stream;
};

thread_local LastStream last_stream;

}  // namespace

SteadyStreams::SteadyStreams() { ++last_stream.steady_scopes; }

SteadyStreams::~SteadyStreams() {
  if (--last_stream.steady_scopes == 0) last_stream.is_known = false;
}

Stream stream_of(const Kokkos::Cuda& exec) {
  LastStream& last = last_stream;
  if (!last.is_known || last.handle != exec.cuda_stream())
    last = {last.steady_scopes, last.steady_scopes > 0, exec.cuda_stream(), ask_for_stream(exec)};
  return last.stream;
}

#if defined(WINNOW_NATIVE_CUDA)
void launch_natively(const Kokkos::Cuda& exec, const char* label, const void* function,
                     const void* parameter, const NativeLaunch& shape) {
  cudaGetLastError();  // as in `checked_launch`
  require_success(label, cudaSetDevice(exec.cuda_device()));
  constexpr index_t granted_unasked = 46 << 10;
  if (shape.bytes > granted_unasked) {
    require_success(label,
                    cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                         static_cast<int>(cuda_info(exec).largest_team_memory())));
  }
  std::uint64_t id = 0;
  const bool profiled = Kokkos::Profiling::profileLibraryLoaded();
  if (profiled)
    Kokkos::Profiling::beginParallelFor(label, Kokkos::Profiling::Experimental::device_id(exec),
                                        &id);
  void* parameters[] = {const_cast<void*>(parameter)};
  const cudaError_t status = cudaLaunchKernel(function, dim3(shape.teams), dim3(1, shape.team_size),
                                              parameters, shape.bytes, exec.cuda_stream());
  if (profiled) Kokkos::Profiling::endParallelFor(id);
  require_success(label, status);
}
#endif

}  // namespace winnow::detail

#endif
