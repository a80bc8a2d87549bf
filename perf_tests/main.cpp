// Times Winnow beside the memory floor, the Kokkos idioms and CUB, and checks every result.
// Takes Google Benchmark's options, such as --benchmark_filter=find- and --benchmark_out=file.json.
#include "contest.hpp"

#include <cstdio>
#include <vector>

namespace {

class RatioReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override {
    std::printf("%s, median microseconds; in brackets, the time over Winnow's\n",
                perf::Exec::name());
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      std::printf("%-26s", run.run_name.function_name.c_str());
      const double winnow = run.counters.at("winnow");
      std::printf(" winnow %7.1f", winnow);
      for (const auto& [name, time] : run.counters) {
        if (name == "winnow") continue;
        std::printf(" | %s %.1f", name.c_str(), time.value);
        if (!name.ends_with("MiB")) std::printf(" (%.2f)", time / winnow);
      }
      std::printf("%s\n", run.report_label.c_str());
      failed_ = failed_ || !run.report_label.empty();
      std::fflush(stdout);
    }
  }

  bool failed() const { return failed_; }

 private:
  bool failed_ = false;
};

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  perf::add_rows();
  RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::Shutdown();
  return reporter.failed() ? 1 : 0;
}
