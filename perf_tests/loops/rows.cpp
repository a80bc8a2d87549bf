// The rows of winnow_perf_loops: applications' own kernels.
#include "loops.hpp"

namespace perf {

void add_rows() {
  add_deposit_rows();
  add_force_rows();
  add_bin_rows();
  add_costly_rows();
  add_few_rows();
  add_particle_rows();
  add_cell_rows();
  add_nearest_rows();
}

}  // namespace perf
