// Compaction: the few items that pass a test.
#pragma once

#include <winnow/compact/append_queue.hpp>
#include <winnow/compact/backfill_plan.hpp>
#include <winnow/compact/bucket_by.hpp>
#include <winnow/compact/copy_if.hpp>
#include <winnow/compact/count_if.hpp>
#include <winnow/compact/filter_segments.hpp>
#include <winnow/compact/find.hpp>
#include <winnow/compact/for_each_hit.hpp>
#include <winnow/compact/make_lists.hpp>
#include <winnow/compact/make_mask.hpp>
#include <winnow/compact/mask_logic.hpp>
#include <winnow/compact/remove_if.hpp>
#include <winnow/compact/slot_counter.hpp>
#include <winnow/core.hpp>

namespace winnow {

WINNOW_REFUSE_DUAL_VIEWS(backfill_plan)
WINNOW_REFUSE_DUAL_VIEWS(bucket_by)
WINNOW_REFUSE_DUAL_VIEWS(copy_if)
WINNOW_REFUSE_DUAL_VIEWS(count_if)
WINNOW_REFUSE_DUAL_VIEWS(filter_segments)
WINNOW_REFUSE_DUAL_VIEWS(find_coordinates)
WINNOW_REFUSE_DUAL_VIEWS(find_indices)
WINNOW_REFUSE_DUAL_VIEWS(for_each_hit)
WINNOW_REFUSE_DUAL_VIEWS(make_lists, <Named>)
WINNOW_REFUSE_DUAL_VIEWS(make_mask)
WINNOW_REFUSE_DUAL_VIEWS(remove_if)

}  // namespace winnow
