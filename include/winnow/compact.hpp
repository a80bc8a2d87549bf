// Compaction: the few items that pass a test.
#pragma once

#include <winnow/compact/copy_if.hpp>
#include <winnow/compact/count_if.hpp>
#include <winnow/compact/find.hpp>
#include <winnow/compact/make_mask.hpp>
