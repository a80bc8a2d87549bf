// A program whose only calls of Winnow are in finalize hooks. Each hook must run once, and no
// scratch may outlive Kokkos.
#include <winnow/compact/count_if.hpp>
#include <winnow/core.hpp>

#include <cstdio>

namespace {

int runs = 0;
std::int64_t hits = 0;

void count_hits() {
  const Kokkos::View<int*> zeros("zeros", 100);
  ++runs;
  hits += winnow::count_if(Kokkos::DefaultExecutionSpace(), zeros, winnow::less_than(1));
}

}  // namespace

int main(int argc, char** argv) {
  Kokkos::push_finalize_hook(count_hits);
  Kokkos::initialize(argc, argv);
  Kokkos::push_finalize_hook(count_hits);
  Kokkos::finalize();
  std::printf("%d runs, %d hits, %zu bytes held\n", runs, static_cast<int>(hits),
              winnow::scratch_bytes());
  return runs == 2 && hits == 200 && winnow::scratch_bytes() == 0 ? 0 : 1;
}
