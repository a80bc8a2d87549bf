// Accumulation: totals per bin.
#pragma once

#include <winnow/accumulate/accumulator.hpp>
#include <winnow/accumulate/bincount.hpp>
#include <winnow/accumulate/exact_sum.hpp>
#include <winnow/accumulate/histogram.hpp>
#include <winnow/accumulate/histogram2d.hpp>
#include <winnow/accumulate/scatter.hpp>
#include <winnow/accumulate/scatter_add.hpp>
#include <winnow/accumulate/scatter_argmin.hpp>
#include <winnow/core.hpp>
