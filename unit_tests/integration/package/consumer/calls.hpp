#pragma once

#include <winnow/winnow.hpp>

struct Digit {
  KOKKOS_FUNCTION int operator()(std::int64_t i) const { return static_cast<int>((i + 7) % 10); }
};

/// Each source file gets its own copy, and with it the library's templates.
static bool all_families_work() {
  const Kokkos::DefaultExecutionSpace exec;
  const auto digits = winnow::computed(1000, Digit{});
  const Kokkos::View<int*> totals("totals", 10);
  winnow::scatter_add(exec, digits, digits, totals);
  return winnow::find_indices(exec, digits, winnow::greater_than(8)).size() == 100 &&
         winnow::argmax(exec, totals).value == 900;
}
