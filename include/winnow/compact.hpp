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
