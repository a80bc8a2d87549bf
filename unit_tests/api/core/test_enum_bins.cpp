#include "support.hpp"

#include <winnow/accumulate.hpp>
#include <winnow/compact.hpp>

namespace test {

enum class Species : int { none = -1, electron, ion, neutral };

SPACE_TEST("enums are bins, and skip_no_index leaves out those of -1") {
  const TestType exec;
  const auto species = to_view<TestType>(
      std::vector<Species>{Species::ion, Species::none, Species::electron, Species::ion});
  const auto values = to_view<TestType>(std::vector<double>{4, 8, 2, 1});
  CHECK(to_vector(winnow::bincount(exec, species, 3, winnow::skip_no_index)) == Indices{1, 2, 0});
  CHECK_THROWS_AS(winnow::bincount(exec, species, 1, winnow::skip_no_index), std::out_of_range);
  CHECK(to_vector(winnow::bucket_by(exec, species, 3, winnow::skip_no_index).indices) ==
        Indices{2, 0, 3, 1});

  const Vector<double, TestType> totals("totals", 3);
  const auto rejected = scalar<TestType>(77);
  winnow::scatter_add(exec, species, values, totals, rejected);
  CHECK(to_vector(totals) == std::vector<double>{2, 5, 0});
  CHECK(value_of(rejected) == 1);
}

template <class Accumulator>
struct AddToIons {
  Accumulator totals;
  KOKKOS_FUNCTION void operator()(Index /*i*/) const { totals.add(Species::ion, 2); }
};

SPACE_TEST("an enum is an index of add") {
  const TestType exec;
  const Vector<double, TestType> totals("totals", 3);
  using Accumulator = winnow::Accumulator<Vector<double, TestType>, winnow::Sum, TestType>;
  const Accumulator accumulator(exec, totals);
  Kokkos::parallel_for("add", Range<TestType>(exec, 0, 5), AddToIons<Accumulator>{accumulator});
  accumulator.finish(exec);
  CHECK(to_vector(totals) == std::vector<double>{0, 10, 0});
}

}  // namespace test
