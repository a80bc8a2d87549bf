#include <winnow/detail/source/costs.hpp>

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

namespace winnow::detail {

namespace {

constexpr std::size_t most_records = 1024;
constexpr std::size_t most_sizes = 64;

struct CostRecord {
  Timings* timings;
  index_t calls = 0;
  std::vector<std::pair<index_t, Evaluation>> latest{};  ///< by the bytes of the latest calls

  void note(index_t bytes, Evaluation evaluation) {
    std::erase_if(latest, [&](const auto& call) { return call.first == bytes; });
    if (latest.size() == most_sizes) latest.erase(latest.begin());
    latest.emplace_back(bytes, evaluation);
  }

  bool was_apart(index_t bytes) const {
    return std::ranges::count(latest, std::pair(bytes, Evaluation::apart)) != 0;
  }
};

/// The records of the CPU, or of the GPU.
struct CostRecords {
  ScratchMemory memory;
  std::map<std::pair<std::type_index, std::uint64_t>, CostRecord> by_site_and_stream;
};

struct AllRecords {
  std::mutex mutex;
  std::map<bool, CostRecords> by_is_cpu;
};

/// Never destroyed, since a program may finalise Kokkos from a static destructor.
AllRecords& all_records() {
  static AllRecords& instance = *new AllRecords;
  return instance;
}

CostRecord& record_of(CostRecords& records, std::pair<std::type_index, std::uint64_t> key) {
  auto& known = records.by_site_and_stream;
  if (const auto found = known.find(key); found != known.end()) return found->second;
  // A late timing may then reach the wrong record, which only costs some calls their speed.
  if (known.size() == most_records) known.clear();
  Timings* timings = reinterpret_cast<Timings*>(records.memory.data) + known.size();
  for (Pace& pace : timings->paces) store_relaxed(&pace, Pace::untimed);
  return known.insert({key, {timings}}).first->second;
}

}  // namespace

CostVerdict recall_cost(std::type_index site, Stream stream, index_t bytes,
                        const DeviceInfo& device, ScratchMemory (*allocate)(std::size_t bytes)) {
  AllRecords& all = all_records();
  const std::lock_guard<std::mutex> lock(all.mutex);
  CostRecords& records = all.by_is_cpu[device.is_cpu()];
  if (records.memory.data == nullptr) {
    if (stream.is_capturing) return {Evaluation::in_engine};
    records.memory = allocate(most_records * sizeof(Timings));
  }
  CostRecord& record = record_of(records, {site, stream.id});
  if (stream.is_capturing)
    return {record.was_apart(bytes) ? Evaluation::apart : Evaluation::in_engine};
  const Tuning tuning = current_tuning(device);
  CostProblem problem{bytes, {}, record.calls++ % tuning.costs.calls_between_timings == 0};
  // A launch that is still on its way leaves the timings of the one before.
  for (int at = 0; at < Timings::count; ++at)
    problem.last.paces[at] = load_relaxed(record.timings->paces + at);
  const Evaluation evaluation = plan(problem, device, tuning);
  record.note(bytes, evaluation);
  return {evaluation, record.timings, records.memory};
}

void forget_costs() {
  std::map<bool, CostRecords> freed;
  AllRecords& all = all_records();
  const std::lock_guard<std::mutex> lock(all.mutex);
  std::swap(freed, all.by_is_cpu);
}

}  // namespace winnow::detail
