// The rows of winnow_perf_loops: applications' own kernels, which accumulate as they go.
#include "loops.hpp"

namespace perf {

void add_rows() {
  add_deposit_rows();
  add_force_rows();
  add_bin_rows();
}

}  // namespace perf
