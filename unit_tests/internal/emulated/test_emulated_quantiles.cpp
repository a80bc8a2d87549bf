#include "emulated_support.hpp"

#include "lists_support.hpp"
#include "quantiles_support.hpp"

#include <winnow/select.hpp>

namespace test {

Kernels check_quantiles(Way way, Kind kind, Index n, const Doubles& fractions) {
  CAPTURE(way, kind, n);
  const auto items = items_of(kind, n);
  const Doubles expected = serial_quantiles(items, fractions);
  Emulation emulation;
  emulation.tuning = going(way, emulation.tuning);
  return emulation.run([&] {
    CHECK(identical(winnow::quantiles(Host(), to_view<Host>(items), fractions), expected));
  });
}

TEST_CASE("quantiles take one launch for one team, and one per pass for more") {
  for (const Kind kind : {Kind::random, Kind::zeros_and_nans}) {
    const Kernels alone = check_quantiles(Way::searched, kind, 10'000, even_fractions(16));
    CHECK(alone.count("quantiles::count") == 1);
    const Kernels kernels = check_quantiles(Way::searched, kind, 40'001, {0.05, 0.5, 0.95});
    CHECK(kernels.first("quantiles::count").teams > 1);
    CHECK(kernels.count("quantiles::count") == 3);
  }
}

TEST_CASE("quantiles within brackets read their source once") {
  for (const Kind kind : {Kind::random, Kind::ascending, Kind::zeros_and_nans}) {
    const Kernels kernels = check_quantiles(Way::bracketed, kind, 70'001, {0, 0.3, 0.5, 0.95});
    CHECK(kernels.count("quantiles::sift") == 1);
    CHECK(kernels.first("quantiles::sift").teams > 1);
    // One team searches the sample, and one the survivors. Ties are only counted.
    CHECK(kernels.count("quantiles::count") == (kind == Kind::zeros_and_nans ? 1 : 2));
  }
}

TEST_CASE("quantiles whose brackets miss try once more, and those that overflow do not") {
  const Doubles fractions = even_fractions(16);
  CHECK(check_quantiles(Way::misled, Kind::random, 40'001, fractions).count("quantiles::sift") ==
        2);
  const Kernels kernels = check_quantiles(Way::overflowing, Kind::random, 40'001, {0.5});
  CHECK(kernels.count("quantiles::sift") == 1);
  CHECK(kernels.launches.back().teams > 1);
}

}  // namespace test
