#include <winnow/detail/backend/thread_id.hpp>

#include <algorithm>
#include <array>
#include <mutex>

namespace winnow::detail {

constinit thread_local int thread_id = 0;

namespace {

// The mutex also orders all that an ended thread did before what the next owner of its id does.
std::mutex mutex;
std::array<bool, thread_id_count> is_taken{true};

/// Holds a thread's id until the thread ends.
class OwnId {
 public:
  OwnId() {
    const std::lock_guard<std::mutex> lock(mutex);
    const auto first_free = std::find(is_taken.begin(), is_taken.end(), false) - is_taken.begin();
    if (first_free == thread_id_count) return;
    is_taken[first_free] = true;
    thread_id = static_cast<int>(first_free);
  }

  OwnId(const OwnId&) = delete;
  OwnId& operator=(const OwnId&) = delete;

  ~OwnId() {
    const std::lock_guard<std::mutex> lock(mutex);
    if (thread_id != 0) is_taken[thread_id] = false;
    thread_id = 0;
  }
};

}  // namespace

int take_thread_id() {
  thread_local const OwnId own;
  return thread_id;
}

}  // namespace winnow::detail
