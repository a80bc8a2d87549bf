// Accumulation: totals per bin.
#pragma once

#include <winnow/accumulate/scatter.hpp>
#include <winnow/accumulate/scatter_add.hpp>
