#include <winnow/winnow.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const auto digits = winnow::computed(
      1000, KOKKOS_LAMBDA(std::int64_t i) { return static_cast<int>((i + 7) % 10); });
  const Kokkos::View<int*> totals("totals", 10);
  winnow::scatter_add(exec, digits, digits, totals);
  const bool right = winnow::find_indices(exec, digits, winnow::greater_than(8)).size() == 100 &&
                     winnow::argmin(exec, digits).index == 3 &&
                     winnow::argmax(exec, totals).value == 900;
  return right ? 0 : 1;
}
