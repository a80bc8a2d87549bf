// Selection: the k best items.
#pragma once

#include <winnow/core.hpp>
#include <winnow/select/argmin.hpp>
#include <winnow/select/best_k.hpp>
#include <winnow/select/kth_smallest.hpp>
#include <winnow/select/per_row.hpp>
#include <winnow/select/per_segment.hpp>
#include <winnow/select/quantiles.hpp>
#include <winnow/select/smallest_k.hpp>
