#include <winnow/core/operators.hpp>
#include <winnow/detail/base/errors.hpp>
#include <winnow/detail/exact/fixed_sum.hpp>

#include <sstream>

namespace winnow {

FixedPoint fixed_point(double resolution) {
  // Within these, neither the resolution's inverse nor any sum is infinite or subnormal.
  constexpr std::uint64_t least = std::uint64_t{1023 - 960} << 52U;
  constexpr std::uint64_t most = std::uint64_t{1023 + 960} << 52U;
  const std::uint64_t bits = detail::to_bits(resolution);
  if (bits < least || bits > most || bits % (std::uint64_t{1} << 52U) != 0) {
    std::ostringstream problem;
    problem << "the resolution is " << resolution
            << ", but must be a power of two from 2^-960 to 2^960, such as 0x1p-32";
    detail::throw_invalid_argument("winnow::fixed_point", problem.str());
  }
  return {resolution};
}

double detail::resolution_of(const char* call, FixedPoint op) {
  if (op.resolution == 0)
    throw_invalid_argument(call,
                           "a FixedPoint needs a resolution; make it with winnow::fixed_point");
  return fixed_point(op.resolution).resolution;
}

}  // namespace winnow
