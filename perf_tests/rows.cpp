// The rows of winnow_perf.
#include "contest.hpp"

namespace perf {

void add_rows() {
  add_compact_rows();
  add_grouping_rows();
  add_kernel_rows();
  add_select_rows();
  add_quantile_rows();
  add_list_rows();
  add_strategy_rows();
  add_accumulate_rows();
  add_count_rows();
  add_data_rows();
}

}  // namespace perf
