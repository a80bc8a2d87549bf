// What a Kokkos tool sees of the calls.
#include "job.hpp"

namespace test {

namespace tools = Kokkos::Tools::Experimental;

struct Event {
  enum Kind { kernel, allocation, fence } kind;
  std::string label;
  std::uint32_t instance;
};

/// Records what happens inside Winnow's profiling regions, for as long as it lives.
class Recorder {
 public:
  Recorder() {
    events.clear();
    tools::set_push_region_callback([](const char* name) { regions.emplace_back(name); });
    tools::set_pop_region_callback([] { regions.pop_back(); });
    tools::set_begin_parallel_for_callback(begin<Event::kernel>);
    tools::set_begin_parallel_reduce_callback(begin<Event::kernel>);
    tools::set_begin_parallel_scan_callback(begin<Event::kernel>);
    tools::set_begin_fence_callback(begin<Event::fence>);
    tools::set_allocate_data_callback(
        [](Kokkos_Profiling_SpaceHandle, const char* label, const void*, std::uint64_t bytes) {
          // Kokkos asks for zero bytes at each launch of CUDA teams.
          if (bytes > 0) begin<Event::allocation>(label, 0, nullptr);
        });
  }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() { tools::set_callbacks({}); }

  static inline std::vector<Event> events;

 private:
  template <Event::Kind Kind>
  static void begin(const char* label, std::uint32_t instance, std::uint64_t* /*id*/) {
    const bool is_for_tools = std::string_view(label).starts_with("Kokkos::Tools");
    if (!regions.empty() && regions.front().starts_with("winnow::") && !is_for_tools)
      events.push_back({Kind, label, instance});
  }

  static inline std::vector<std::string> regions;
};

template <class Exec>
Exec new_instance() {
#if KOKKOS_VERSION >= 40000
  return Kokkos::Experimental::partition_space(Exec(), std::vector{1})[0];
#else
  return Exec();
#endif
}

SPACE_TEST("kernels and allocations have labels, and kernels run on the caller's instance") {
  const auto exec = new_instance<TestType>();
  for (const auto& job : mixed_jobs<TestType>()) {
    Kokkos::fence();
    winnow::release_scratch();
    const Recorder recorder;
    job.enqueue(exec);
    const Indices hits = job.count_hits(exec);
    CHECK(hits == Indices(hits.size(), hits[0]));
    CHECK(job.is_right());
    CHECK(Recorder::events.size() > 20);
    for (const Event& event : Recorder::events) {
      CAPTURE(event.label);
      const bool is_ours = event.label.find("winnow::") != std::string::npos;
      CHECK((is_ours || event.kind == Event::fence));
      if (is_ours && event.kind != Event::allocation)
        CHECK(event.instance == tools::device_id(exec));
    }
  }
}

SPACE_TEST("a warmed-up output form neither waits nor allocates") {
  const auto exec = new_instance<TestType>();
  for (const auto& job : mixed_jobs<TestType>()) {
    Kokkos::fence();
    job.enqueue(exec);
    const Recorder recorder;
    job.enqueue(exec);
    exec.fence();
    CHECK(Recorder::events.size() > 10);
    for (const Event& event : Recorder::events) {
      CAPTURE(event.label);
      CHECK(event.kind == Event::kernel);
    }
  }
}

}  // namespace test
